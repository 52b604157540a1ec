//! The part of a snapshot that only makes its replay exact: what the solver had learnt. A release whose
//! caches differ leaves it unread.

use super::Saved;
use super::checks::{self, are_finite};
use super::format::{Reader, Writer, require};
use crate::Result;
use crate::physics::{
    self, COLOURS, CROWDED, Contact, KIND_DYNAMIC, KIND_NONE, NONE, Pair, STATUS_ASIDE, STATUS_FRESH,
};
use crate::simd::Scalar;
use crate::state::{Caches, Scene};
use crate::world::events::Ledger;

/// To be raised with any change to these records or to their meaning.
const CACHE_VERSION: u32 = 1;

pub fn write(writer: &mut Writer, Saved { clock, scene, caches, .. }: &Saved) {
    writer.table(&[CACHE_VERSION]);
    let [x, y, z] = clock.last_gravity;
    writer.table(&[[x, y, z, clock.last_substep, clock.since_rest_check]]);
    writer.table(&scene.previous_poses);
    writer.table(&scene.rests);
    writer.table(&scene.islands);
    writer.table(&scene.joint_states);
    writer.table(&caches.bounds);
    writer.table(&caches.apart);
    writer.table(&caches.points);
    writer.table(&caches.patches);
}

pub fn read(reader: &mut Reader, saved: &mut Saved) -> Result<()> {
    let Saved { clock, scene, caches, touches, .. } = saved;
    if reader.single::<u32>()? != CACHE_VERSION {
        scene.forget_steps();
        let mut ledger = Ledger::new(touches, clock.steps);
        ledger.doubt(clock.steps);
        *touches = ledger.touches();
        return Ok(());
    }
    let times @ [x, y, z, last_substep, since_rest_check]: [f32; 5] = reader.single()?;
    (clock.last_gravity, clock.last_substep, clock.since_rest_check) = ([x, y, z], last_substep, since_rest_check);
    let bodies = scene.poses.len();
    (scene.previous_poses, scene.rests, scene.islands) =
        (reader.column(bodies)?, reader.column(bodies)?, reader.column(bodies)?);
    scene.joint_states = reader.column(scene.joint_frames.len())?;
    *caches =
        Caches { bounds: reader.table()?, apart: reader.table()?, points: reader.table()?, patches: reader.table()? };

    let is_finite = checks::are_within(&times, 1e6)
        && (last_substep == 0.0 || last_substep > 1e-9)
        && are_finite(&scene.previous_poses)
        && are_finite(&scene.rests)
        && are_finite(&scene.joint_states)
        && are_finite(&caches.bounds)
        && are_finite(&caches.points)
        && are_finite(&caches.patches);
    require(is_finite && reader.is_done(), "its caches hold something that is not a number")?;
    require(are_islands(scene) && are_bounds(scene, caches), "its islands or bounds do not match its bodies")?;
    require(are_pairs(saved), "its contacts do not match its colliders")?;
    require(are_coloured(&saved.scene, &saved.caches), "two of its contacts have one colour on one body")
}

fn are_islands(scene: &Scene) -> bool {
    let is_sleeper =
        |pose: &physics::Pose| pose.status & (physics::STATUS_ASLEEP | STATUS_ASIDE) == physics::STATUS_ASLEEP;
    scene
        .islands
        .iter()
        .zip(&scene.poses)
        .all(|(island, pose)| *island as usize <= scene.poses.len() && (*island != 0 || !is_sleeper(pose)))
}

/// Whether the next step will drop a collider's pairs unseen.
fn is_void(scene: &Scene, slot: u32) -> bool {
    let collider = &scene.colliders[slot as usize];
    collider.shape == physics::SHAPE_NONE
        || scene.poses[collider.body as usize].status & (STATUS_FRESH | STATUS_ASIDE) != 0
}

fn are_bounds(scene: &Scene, caches: &Caches) -> bool {
    let matches = |(slot, collider): (u32, &physics::Collider)| {
        let sensor =
            if scene.traits[slot as usize].flags & physics::COLLIDER_SENSOR != 0 { physics::SENSOR_BOUNDS } else { 0 };
        let kind = physics::kind_of::<Scalar>(&scene.poses[collider.body as usize]) | sensor;
        is_void(scene, slot)
            || caches
                .bounds
                .get(slot as usize)
                .is_some_and(|bounds| (bounds.body, bounds.kind) == (collider.body, kind))
    };
    caches.bounds.len() <= scene.colliders.len() && (0..).zip(&scene.colliders).all(matches)
}

fn are_pairs(Saved { scene, caches, geometries, .. }: &Saved) -> bool {
    // `is_point` is known for a contact alone.
    let is_pair = |pair: Pair, is_point: Option<bool>| {
        let bounds =
            [pair.a, pair.b].map(|slot| caches.bounds.get(slot as usize).filter(|bounds| bounds.kind != KIND_NONE));
        let [Some(of_a), Some(of_b)] = bounds else { return false };
        if is_void(scene, pair.a) || is_void(scene, pair.b) {
            return true;
        }
        let (a, b, senses) =
            (scene.placed(pair.a), scene.placed(pair.b), (of_a.kind | of_b.kind) & physics::SENSOR_BOUNDS != 0);
        let triangles =
            geometries.of(&scene.colliders[pair.b as usize]).map_or(0, |prepared| prepared.triangle_count());
        let is_free_axis = is_point.is_none() && !senses && physics::are_cuboids(&a, &b);
        physics::is_pair(of_a, of_b)
            && !physics::is_whole_mesh(&a, 0)
            && (pair.axis <= triangles || is_free_axis)
            && senses == physics::is_sensing(&pair)
            && is_point.is_none_or(|is_point| {
                is_point == physics::meet_in_a_point(&a, &b) && !physics::is_whole_mesh(&b, pair.axis)
            })
    };
    let is_contact = |contact: &Contact, axis: u32, is_point: bool| {
        let (a, b, bodies) = (contact.collider_a, contact.collider_b, [contact.body_a, contact.body_b]);
        is_pair(Pair { a, b, contact: NONE, axis }, Some(is_point))
            && [a, b].map(|slot| caches.bounds[slot as usize].body) == bodies
            && bodies.iter().all(|body| (*body as usize) < scene.poses.len())
            && contact.colour <= CROWDED
    };
    caches.apart.iter().all(|pair| !physics::has_contact(pair) && is_pair(*pair, None))
        && caches.points.iter().all(|point| is_contact(&point.contact, 0, true))
        && caches.patches.iter().all(|patch| {
            let origin = &patch.manifold.origin;
            (1..=4).contains(&physics::point_count(origin))
                && is_contact(&patch.contact, physics::patch_triangle(origin), false)
        })
}

/// Threads rely on this to keep their writes apart.
fn are_coloured(scene: &Scene, caches: &Caches) -> bool {
    let joints = scene.joint_frames.iter().enumerate().map(|(slot, frames)| {
        let (a, b) = (&scene.poses[frames.body_a as usize], &scene.poses[frames.body_b as usize]);
        physics::joint_as_contact(
            slot as u32,
            frames,
            physics::entry_colour(&scene.joint_settings[slot], &scene.joint_states[slot], a, b),
        )
    });
    let contacts =
        caches.points.iter().map(|point| point.contact).chain(caches.patches.iter().map(|patch| patch.contact));
    let mut taken = vec![0u32; scene.poses.len()];
    let mut takes = |body: u32, colour: u32| {
        let counts =
            scene.poses[body as usize].status & (physics::KIND_BITS | STATUS_FRESH) == KIND_DYNAMIC && colour < COLOURS;
        let (taken, bit) = (&mut taken[body as usize], if counts { 1 << colour } else { 0 });
        std::mem::replace(taken, *taken | bit) & bit == 0
    };
    scene.joint_states.iter().all(|state| state.colour <= CROWDED || state.colour == physics::IDLE)
        && contacts
            .chain(joints)
            .all(|contact| takes(contact.body_a, contact.colour) && takes(contact.body_b, contact.colour))
}
