//! The part of a snapshot that only makes its replay exact: fat AABBs, pairs, and contacts with their warm-start
//! impulses. A release whose caches differ leaves it unread.

use glam::Vec3;

use super::layouts::{self, CACHE_VERSION};
use super::saved::Saved;
use crate::Result;
use crate::common::limits;
use crate::physics::{
    self, Aabb, BodyType, COLOURS, CONTACT_BURIED, CONTACT_IDLE, CONTACT_LANDING, ColliderFlags, Contact, ContactCache,
    OVERFLOW_COLOUR, Pair, PairState, Pose, ProxyFlags, RESTITUTION_BITS, Scene, ShapeType, Status,
};
use crate::simd::Scalar;
use crate::state::sections::{Sections, are_finite, are_within, is_blank, require};

/// Writes the caches. Those that are scene tables are written with the scene.
pub fn write(sections: &mut Sections, Saved { clock, contacts, .. }: &Saved) {
    sections.put_words(layouts::CACHE_VERSION_TAG, &[CACHE_VERSION]);
    let [x, y, z] = clock.last_gravity;
    sections.put_words(layouts::CLOCK, &[[x, y, z, clock.reference_substep, clock.since_sleep_check]]);
    sections.put(&layouts::FAT_AABBS, &contacts.fat_aabbs);
    sections.put(&layouts::PAIRS, &contacts.apart().collect::<Vec<_>>());
    sections.put(&layouts::POINT_CONTACTS, &contacts.points().collect::<Vec<_>>());
    sections.put(&layouts::MANIFOLD_CONTACTS, &contacts.manifolds().collect::<Vec<_>>());
}

/// Whether the caches are this release's.
pub fn are_current(sections: &Sections) -> bool {
    sections.get_words::<u32>(layouts::CACHE_VERSION_TAG).is_ok_and(|version| version == [CACHE_VERSION])
}

/// Prepares a saved world to rebuild its contacts and sleep state, with no event for a pair that still touches.
pub fn go_without(saved: &mut Saved) {
    saved.scene.forget_steps();
    saved.touching.iter_mut().for_each(|pair| pair.parts = 0);
}

/// Has the meshes that move find their pairs anew. Version 1 lacks those with triangles that are on their way.
pub fn refresh_moving_meshes(scene: &mut Scene) {
    for collider in scene.colliders.iter().filter(|collider| collider.shape_type() == ShapeType::Mesh) {
        let pose = &mut scene.poses[collider.body as usize];
        if physics::is_awake(pose) {
            pose.mark(Status::FRESH);
        }
    }
}

pub fn read(sections: &Sections, saved: &mut Saved) -> Result<()> {
    let times: [f32; 5] = sections.get_column(layouts::CLOCK, 1)?[0];
    let [x, y, z, reference_substep, since_sleep_check] = times;
    saved.clock.last_gravity = [x, y, z];
    saved.clock.reference_substep = reference_substep;
    saved.clock.since_sleep_check = since_sleep_check;

    let fat_aabbs = sections.get(&layouts::FAT_AABBS)?;
    let apart = sections.get(&layouts::PAIRS)?;
    let points = sections.get(&layouts::POINT_CONTACTS)?;
    let manifolds = sections.get(&layouts::MANIFOLD_CONTACTS)?;
    let is_finite = are_within(&times, 1e6)
        && (reference_substep == 0.0 || reference_substep > 1e-9)
        && are_finite(&fat_aabbs)
        && are_finite(&points)
        && are_finite(&manifolds);
    require(is_finite, "its caches hold something that is not a number")?;
    let states = [PairState::Apart, PairState::SensorClear, PairState::SensorOverlap].map(PairState::word);
    let most = physics::packed_clearance::<Scalar>(physics::HUGE);
    let is_state = |pair: &Pair| states.contains(&pair.state_and_contact) || (1..=most).contains(&pair.clearance());
    require(apart.iter().all(is_state), "a pair is not valid")?;
    saved.contacts = ContactCache::new(fat_aabbs, apart, points, &manifolds);
    saved.contacts.clear_missing_points();

    let Saved { scene, contacts, .. } = &*saved;
    require(are_islands(scene, saved.config.sleeping), "its islands do not match its bodies")?;
    require(are_fat_aabbs(scene, contacts), "its fat AABBs do not match its colliders")?;
    require(are_pairs(saved), "its contacts do not match its colliders")?;
    require(are_sleepers_reported(scene, contacts), "a sleeping contact owes an event")?;
    require(are_coloured(scene, contacts), "two of its contacts have one colour on one body")
}

fn are_islands(scene: &Scene, allows_sleep: bool) -> bool {
    let is_sleeper = |pose: &Pose| pose.status() & (Status::ASLEEP | Status::ASIDE) == Status::ASLEEP;
    // A fixed body is in an island only from the edit that fixed it until the next step.
    let can_have_slept = |pose: &Pose| pose.body_type() != BodyType::Fixed || pose.status().contains(Status::FRESH);
    let is_sound = |(island, pose): (&u32, &Pose)| match island.checked_sub(1) {
        // An island's root is a member of it.
        Some(root) => allows_sleep && can_have_slept(pose) && scene.islands.get(root as usize) == Some(island),
        None => !is_sleeper(pose),
    };
    scene.islands.iter().zip(&scene.poses).all(is_sound)
}

/// Whether the next step will drop a collider's pairs unseen.
fn is_void(scene: &Scene, slot: u32) -> bool {
    let collider = &scene.colliders[slot as usize];
    collider.shape_type() == ShapeType::None
        || scene.poses[collider.body as usize].status().intersects(Status::FRESH | Status::ASIDE)
}

fn are_fat_aabbs(scene: &Scene, contacts: &ContactCache) -> bool {
    let matches = |(slot, collider): (u32, &physics::Collider)| {
        let sensor =
            ProxyFlags::SENSOR.when(scene.collider_filters[slot as usize].flags().contains(ColliderFlags::SENSOR));
        let kind = scene.poses[collider.body as usize].body_type().word() | sensor.word();
        is_void(scene, slot)
            || contacts.fat_aabbs.get(slot as usize).is_some_and(|aabb| (aabb.body, aabb.kind) == (collider.body, kind))
    };
    let is_aabb = |aabb: &Aabb| match aabb.body_type() {
        BodyType::None => is_blank(aabb),
        _ => {
            ProxyFlags::try_from_word(aabb.kind).is_some()
                && (aabb.body as usize) < scene.poses.len()
                && Vec3::from(aabb.low).cmple(aabb.high.into()).all()
                && are_within([aabb.low, aabb.high].as_flattened(), limits::REACH)
        }
    };
    contacts.fat_aabbs.len() <= scene.colliders.len()
        && contacts.fat_aabbs.iter().all(is_aabb)
        && (0..).zip(&scene.colliders).all(matches)
}

/// Whether a contact has no mark that lasts only for a step, and bounces only if one of its colliders does. A GPU has
/// no room for impacts otherwise.
fn has_sound_bits(scene: &Scene, contact: &Contact) -> bool {
    let may_bounce = |slot: u32| is_void(scene, slot) || scene.colliders[slot as usize].restitution > 0.0;
    contact.bits & (CONTACT_BURIED | CONTACT_LANDING | CONTACT_IDLE) == 0
        && (contact.bits & RESTITUTION_BITS == 0 || may_bounce(contact.collider_a) || may_bounce(contact.collider_b))
}

fn are_pairs(Saved { scene, contacts, geometries, .. }: &Saved) -> bool {
    // `is_point` is known for a contact alone.
    let is_pair = |pair: Pair, is_point: Option<bool>| {
        let aabbs =
            [pair.a, pair.b].map(|slot| contacts.fat_aabbs.get(slot as usize).filter(|aabb| !aabb.kind().is_empty()));
        let [Some(of_a), Some(of_b)] = aabbs else { return false };
        if is_void(scene, pair.a) || is_void(scene, pair.b) {
            return true;
        }
        let a = scene.world_collider(pair.a);
        let b = scene.world_collider(pair.b);
        let senses = (of_a.kind() | of_b.kind()).contains(ProxyFlags::SENSOR);
        let triangles =
            geometries.of(&scene.colliders[pair.b as usize]).map_or(0, |prepared| prepared.triangle_count());
        let caches_axis = !senses && !physics::is_whole_mesh(&b, 0) && !physics::is_sphere_pair(&a, &b);
        let is_free_axis = is_point.is_none() && caches_axis;
        physics::is_pair(of_a, of_b)
            && !physics::is_whole_mesh(&a, 0)
            && (pair.axis <= triangles || is_free_axis)
            && (pair.clearance() == 0 || !physics::is_whole_mesh(&b, pair.axis))
            && senses == physics::is_sensing(&pair)
            && is_point.is_none_or(|is_point| {
                is_point == physics::is_sphere_pair(&a, &b) && !physics::is_whole_mesh(&b, pair.axis)
            })
    };
    let is_contact = |contact: &Contact, axis: u32, is_point: bool| {
        let (a, b, bodies) = (contact.collider_a, contact.collider_b, [contact.body_a, contact.body_b]);
        is_pair(Pair::apart(a, b, axis), Some(is_point))
            && [a, b].map(|slot| contacts.fat_aabbs[slot as usize].body) == bodies
            && bodies.iter().all(|body| (*body as usize) < scene.poses.len())
            && contact.colour <= OVERFLOW_COLOUR
            && has_sound_bits(scene, contact)
    };
    contacts.apart().all(|pair| is_pair(pair, None))
        && contacts.point_contacts.iter().all(|contact| is_contact(contact, 0, true))
        && contacts.manifolds().all(|each| {
            (1..=4).contains(&physics::point_count(&each.manifold.origin))
                && is_contact(&each.contact, each.pair().axis, false)
        })
}

/// Whether no sleeping contact owes an event. The CPU does not look at those, and a GPU does.
fn are_sleepers_reported(scene: &Scene, contacts: &ContactCache) -> bool {
    let is_reported = |contact: &Contact, separation: f32| {
        [contact.collider_a, contact.collider_b].into_iter().any(|slot| is_void(scene, slot))
            || contact.bodies().into_iter().any(|body| physics::is_awake(&scene.poses[body as usize]))
            || !physics::needs_event(&scene.collider_filters, contact, separation)
    };
    contacts.points().all(|point| is_reported(&point.contact, point.manifold.separation))
        && contacts.manifolds().all(|each| is_reported(&each.contact, each.manifold.origin.separation))
}

/// Whether no dynamic body has two constraints of one colour. Threads rely on that to keep their writes apart.
fn are_coloured(scene: &Scene, contacts: &ContactCache) -> bool {
    if !scene.joint_states.iter().all(|state| state.colour <= OVERFLOW_COLOUR || state.colour == physics::COLOUR_IDLE) {
        return false;
    }
    let joints = scene.joint_frames.iter().enumerate();
    let joints =
        joints.map(|(slot, frames)| physics::joint_as_contact(slot as u32, frames, scene.joint_entry_colour(slot)));
    let mut taken = vec![0u32; scene.poses.len()];
    for contact in contacts.contacts().chain(joints).filter(|contact| contact.colour < COLOURS) {
        for body in contact.bodies().map(|body| body as usize) {
            let pose = &scene.poses[body];
            if pose.body_type() != BodyType::Dynamic || pose.status().contains(Status::FRESH) {
                continue;
            }
            if taken[body] & 1 << contact.colour != 0 {
                return false;
            }
            taken[body] |= 1 << contact.colour;
        }
    }
    true
}
