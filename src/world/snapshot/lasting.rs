//! The part of a snapshot that every later release must read: what the user described, and its motion.
//! The records are written as they lie in memory, so a change to one needs a new version and a migration.

use bytemuck::{Pod, Zeroable};

use super::checks::{self, are_finite, is_blank};
use super::format::{Reader, Writer, present, require};
use super::{Saved, geometry, particles};
use crate::physics::{self, JointState, NONE};
use crate::simd::Scalar;
use crate::state::{self, Caches, Clock, Scene};
use crate::world::ids::Slots;
use crate::world::joints::Joints;
use crate::world::limits;
use crate::world::registry::Registry;
use crate::{BodyId, Joint, Result, WorldConfig};

const SLEEPING: u32 = 1;
const CONTINUOUS: u32 = 2;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Settings {
    gravity: [f32; 3],
    substeps: u32,
    flags: u32,
    max_pairs: u32,
    steps: [u32; 2],
}

pub fn write_slots(writer: &mut Writer, slots: &Slots) {
    slots.parts().into_iter().for_each(|part| writer.table(part));
}

pub fn read_slots(reader: &mut Reader, most: u32) -> Result<Slots> {
    let slots = Slots::from_parts(reader.table()?, reader.table()?);
    present(slots.filter(|slots| slots.total() <= most), "its lists of free slots are wrong")
}

pub fn write(writer: &mut Writer, saved: &Saved) {
    let Saved { config, clock, scene, registry, joints, .. } = saved;
    writer.table(&[Settings {
        gravity: config.gravity.to_array(),
        substeps: config.substeps,
        flags: state::flags([(config.sleeping, SLEEPING), (config.continuous, CONTINUOUS)]),
        max_pairs: config.max_pairs.unwrap_or(NONE),
        steps: [clock.steps as u32, (clock.steps >> 32) as u32],
    }]);

    write_slots(writer, &registry.bodies);
    writer.table(&scene.poses);
    writer.table(&scene.velocities);
    writer.table(&scene.properties);
    writer.table(&scene.loads);
    writer.table(&scene.identities);
    writer.table(&registry.masses.iter().map(|mass| mass.unwrap_or(0.0)).collect::<Vec<_>>());

    write_slots(writer, &registry.colliders);
    writer.table(&scene.colliders);
    writer.table(&scene.traits);
    writer.table(&registry.densities);
    writer.table(&(0..registry.bodies.total()).flat_map(|body| registry.colliders_of(body)).collect::<Vec<_>>());
    geometry::write(writer, &saved.geometries);

    write_slots(writer, &joints.slots);
    writer.table(&scene.joint_frames);
    writer.table(&scene.joint_settings);
    writer.table(
        &joints
            .descriptions
            .iter()
            .zip(&scene.joint_states)
            .map(|(joint, state)| [joint.given(), state.broken])
            .collect::<Vec<_>>(),
    );

    particles::write(writer, saved);
    writer.table(&saved.touches);
}

/// The result has no caches.
pub fn read(reader: &mut Reader) -> Result<Saved> {
    let Settings { gravity, substeps, flags, max_pairs, steps: [low, high] } = reader.single()?;
    let config = WorldConfig::default()
        .gravity(gravity.into())
        .substeps(substeps)
        .sleeping(flags & SLEEPING != 0)
        .continuous(flags & CONTINUOUS != 0);
    let config = WorldConfig { max_pairs: Some(max_pairs).filter(|pairs| *pairs != NONE), ..config }.checked();
    let config = present(config.ok().filter(|_| high < 1 << 30), "its settings are out of range")?;
    let clock = Clock { steps: u64::from(high) << 32 | u64::from(low), ..Clock::default() };

    let mut scene = Scene::default();
    let (bodies, masses) = read_bodies(reader, &mut scene)?;
    let registry = read_colliders(reader, &mut scene, bodies, masses)?;
    let geometries = geometry::read(reader, &scene.colliders)?;
    let joints = read_joints(reader, &mut scene, &registry)?;
    let (catalogue, particles, living) = particles::read(reader, registry.bodies.total())?;
    let touches = reader.table()?;
    Ok(Saved {
        config,
        clock,
        scene,
        caches: Caches::default(),
        registry,
        geometries,
        joints,
        catalogue,
        particles,
        living,
        touches,
    })
}

fn read_bodies(reader: &mut Reader, scene: &mut Scene) -> Result<(Slots, Vec<Option<f32>>)> {
    let slots = read_slots(reader, limits::SLOTS)?;
    let count = slots.total() as usize;
    (scene.poses, scene.velocities) = (reader.column(count)?, reader.column(count)?);
    (scene.properties, scene.loads, scene.identities) =
        (reader.column(count)?, reader.column(count)?, reader.column(count)?);
    let masses: Vec<Option<f32>> =
        reader.column::<f32>(count)?.into_iter().map(|mass| (mass != 0.0).then_some(mass)).collect();
    scene.resize_bodies(count);
    let is_sound = |at: usize| match slots.occupant(at as u32) {
        None => is_blank(&scene.poses[at]) && is_blank(&scene.velocities[at]) && scene.properties[at].first_joint == 0,
        Some(generation) => {
            scene.identities[at].generation == generation
                && physics::kind_of::<Scalar>(&scene.poses[at]) != physics::KIND_NONE
                && masses[at].is_none_or(|mass| limits::MASS.contains(&mass))
                && checks::is_body(&scene.poses[at], &scene.velocities[at], &scene.properties[at], &scene.loads[at])
        }
    };
    require(
        are_finite(&scene.properties) && are_finite(&scene.loads) && (0..count).all(is_sound),
        "a body is not valid",
    )?;
    Ok((slots, masses))
}

fn read_colliders(reader: &mut Reader, scene: &mut Scene, bodies: Slots, masses: Vec<Option<f32>>) -> Result<Registry> {
    let slots = read_slots(reader, limits::SLOTS)?;
    let count = slots.total() as usize;
    (scene.colliders, scene.traits) = (reader.column(count)?, reader.column(count)?);
    let (densities, order): (Vec<f32>, Vec<u32>) = (reader.column(count)?, reader.table()?);
    let is_sound = |(at, collider): (usize, &physics::Collider)| match slots.occupant(at as u32) {
        None => is_blank(collider) && is_blank(&scene.traits[at]) && bodies.total() > 0,
        Some(generation) => {
            collider.generation == generation
                && bodies.occupant(collider.body).is_some()
                && checks::is_collider(collider, &scene.traits[at], densities[at], &scene.poses[collider.body as usize])
        }
    };
    require(scene.colliders.iter().enumerate().all(is_sound), "a collider is not valid")?;
    let mut sorted = order.clone();
    sorted.sort_unstable();
    require(
        (0..slots.total()).filter(|slot| slots.occupant(*slot).is_some()).eq(sorted),
        "its order of colliders is wrong",
    )?;
    Ok(Registry::of_scene(scene, [bodies, slots], &order, masses, densities))
}

fn read_joints(reader: &mut Reader, scene: &mut Scene, registry: &Registry) -> Result<Joints> {
    let slots = read_slots(reader, limits::SLOTS)?;
    let count = slots.total() as usize;
    (scene.joint_frames, scene.joint_settings) = (reader.column(count)?, reader.column(count)?);
    let extras: Vec<[u32; 2]> = reader.column(count)?;
    scene.joint_states =
        extras.iter().map(|[_, broken]| JointState { broken: *broken, ..physics::new_joint_state() }).collect();
    let describe = |at: usize| {
        let (frames, settings) = (&scene.joint_frames[at], &scene.joint_settings[at]);
        let Some(generation) = slots.occupant(at as u32) else {
            let nobody = BodyId::from_bits(0);
            return (is_blank(frames) && is_blank(settings) && registry.bodies.total() > 0)
                .then(|| Joint::fixed(nobody, nobody));
        };
        let [a, b] = [frames.body_a, frames.body_b]
            .map(|slot| Some(BodyId { slot, generation: registry.bodies.occupant(slot)? }));
        let is_sound = a != b
            && settings.generation == generation
            && checks::is_unit(frames.rotation_a)
            && checks::is_unit(frames.rotation_b)
            && checks::are_within([frames.anchor_a, frames.anchor_b].as_flattened(), 4.0 * physics::MAX_COORDINATE)
            && checks::are_within(&[settings.rest], 20.0 * physics::MAX_COORDINATE);
        Joint::of_record(settings, extras[at][0], [a?, b?]).filter(|_| is_sound)
    };
    let descriptions = present((0..count).map(describe).collect(), "a joint is not valid")?;

    // Each joint must be in the lists of just its two bodies.
    let mut links = 2 * slots.live();
    for (body, properties) in (0..).zip(&scene.properties) {
        let mut link = properties.first_joint;
        while let Some(slot) = link.checked_sub(1) {
            let frames = slots.occupant(slot).map(|_| &scene.joint_frames[slot as usize]);
            require(
                links > 0 && frames.is_some_and(|frames| frames.body_a == body || frames.body_b == body),
                "its lists of joints are wrong",
            )?;
            (link, links) = (scene.joint_after(slot, body), links - 1);
        }
    }
    require(links == 0, "its lists of joints are wrong")?;
    Ok(Joints { slots, descriptions })
}
