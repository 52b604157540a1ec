//! The part of a snapshot that every later release must read: what the user described, and its motion.

use super::layouts::{self, Settings};
use super::saved::Saved;
use super::{checks, controllers, geometry, given};
use crate::common::{Slots, limits};
use crate::kinds::Kinds;
use crate::physics::{self, BodyType, ContactCache, HostTables, NONE, Per, Scene};
use crate::rigid::{Fittings, Given, Joint, Joints, Registry, Timetable, WorldConfig};
use crate::state::sections::{Sections, Tag, are_finite_words, is_blank, present, require};
use crate::state::{Clock, SORTS};
use crate::{BodyId, Result};

pub fn write(sections: &mut Sections, saved: &Saved) {
    let Saved { config, clock, scene, registry, joints, .. } = saved;
    let settings = Settings {
        gravity: config.gravity.to_array(),
        substeps: config.substeps,
        sleeping: config.sleeping.into(),
        continuous: config.continuous.into(),
        max_pairs: config.max_pairs.unwrap_or(NONE),
        steps: [clock.steps as u32, (clock.steps >> 32) as u32],
    };
    sections.put_words(layouts::SETTINGS, &[settings]);
    let lengths = scene.lengths();
    sections.put_slots(layouts::BODY_SLOTS, &registry.bodies, lengths[Per::Body]);
    sections.put_slots(layouts::COLLIDER_SLOTS, &registry.colliders, lengths[Per::Collider]);
    sections.put_slots(layouts::JOINT_SLOTS, &joints.slots, lengths[Per::Joint]);
    sections.put_slots(layouts::CONTROLLER_SLOTS, &saved.controllers.slots, lengths[Per::Controller]);
    layouts::put_scene(sections, scene);
    if !scene.took_long_step() {
        sections.0.remove(&layouts::LONG_STEP_POSES);
    }

    let is_blank =
        |tag: &Tag, words: &[u32]| layouts::OPTIONAL.contains(&&tag.0) && words.iter().all(|word| *word == 0);
    sections.0.retain(|tag, section| !is_blank(tag, &section.words));
    sections.put_words(layouts::BOUNCE_THRESHOLD, config.bounce_threshold.as_slice());
    if config.fine_steps != WorldConfig::USUAL_FINE_STEPS {
        sections.put_words(layouts::FINE_STEPS, &[config.fine_steps]);
    }
    sections.put_words(layouts::TIMETABLE, &saved.timetable.to_words());
    given::write(sections, registry);
    let masses: Vec<f32> = registry.masses.iter().map(|mass| mass.unwrap_or(0.0)).collect();
    let order: Vec<u32> = (0..registry.bodies.total()).flat_map(|body| registry.colliders_of(body)).collect();
    let given: Vec<u32> = joints.descriptions.iter().map(|joint| joint.given().bits()).collect();
    sections.put_words(layouts::GIVEN_MASSES, &masses);
    sections.put_words(layouts::DENSITIES, &registry.densities.iter().copied().collect::<Vec<_>>());
    sections.put_words(layouts::COLLIDER_ORDER, &order);
    sections.put_words(layouts::JOINTS_GIVEN, &given);
    geometry::write(sections, &saved.geometries);
    sections.put(&layouts::TOUCHING, &saved.touching);
}

/// Reads the persistent sections. The result has no contacts, and nothing of the other kinds.
pub fn read(sections: &Sections) -> Result<Saved> {
    let (config, clock) = read_settings(sections)?;
    let (bodies, body_rows) = sections.get_slots(layouts::BODY_SLOTS, limits::SLOTS)?;
    let (colliders, collider_rows) = sections.get_slots(layouts::COLLIDER_SLOTS, limits::SLOTS)?;
    let (joints, joint_rows) = sections.get_slots(layouts::JOINT_SLOTS, limits::SLOTS)?;
    let (controllers, controller_rows) = sections.get_slots(layouts::CONTROLLER_SLOTS, limits::SLOTS)?;
    let mut scene = Scene::default();
    for (per, rows) in SORTS.into_iter().zip([body_rows, collider_rows, joint_rows, controller_rows]) {
        layouts::require_slots(sections, per, rows)?;
        scene.resize(per, rows as usize);
    }
    let fitting_rows = sections.count(layouts::DRIVES.0, layouts::DRIVES.1)?;
    require(fitting_rows <= joint_rows as usize, "it has more drives than joints")?;
    scene.resize(Per::Fitting, fitting_rows);
    layouts::fill_scene(sections, &mut scene)?;
    for (table, words) in scene.columns() {
        require(
            are_finite_words(words, table.info().words),
            &format!("its {} hold something that is not a number", table.info().name),
        )?;
    }

    let masses = read_masses(sections, &scene, &bodies)?;
    let mut registry = read_colliders(sections, &scene, [bodies, colliders], masses)?;
    given::read(sections, &mut registry)?;
    let timetable = Timetable::from_words(&sections.get_words(layouts::TIMETABLE)?);
    Ok(Saved {
        config,
        clock,
        geometries: geometry::read(sections, &scene)?.into(),
        joints: read_joints(sections, &scene, joints, &registry.bodies)?,
        controllers: controllers::read(&scene, controllers, &registry)?,
        scene,
        contacts: ContactCache::default(),
        frozen: None,
        timetable: present(timetable, "an edit for a later step is not valid")?.into(),
        registry,
        touching: sections.get(&layouts::TOUCHING)?,
        kinds: Kinds::default(),
        kind_sections: Sections::default(),
    })
}

fn read_settings(sections: &Sections) -> Result<(WorldConfig, Clock)> {
    let Settings { gravity, substeps, sleeping, continuous, max_pairs, steps: [low, high] } =
        sections.get_column(layouts::SETTINGS, 1)?[0];
    let config = WorldConfig::default()
        .gravity(gravity.into())
        .substeps(substeps)
        .sleeping(sleeping != 0)
        .continuous(continuous != 0);
    let thresholds: Vec<f32> = sections.get_words(layouts::BOUNCE_THRESHOLD)?;
    let fine_steps: Vec<u32> = sections.get_words(layouts::FINE_STEPS)?;
    let config = WorldConfig {
        fine_steps: fine_steps.first().copied().unwrap_or(WorldConfig::USUAL_FINE_STEPS),
        bounce_threshold: thresholds.first().copied(),
        max_pairs: Some(max_pairs).filter(|pairs| *pairs != NONE),
        ..config
    }
    .checked();
    let is_sound = high < 1 << 30 && thresholds.len() <= 1 && fine_steps.len() <= 1;
    let config = present(config.ok().filter(|_| is_sound), "its settings are out of range")?;
    Ok((config, Clock { steps: u64::from(high) << 32 | u64::from(low), ..Clock::default() }))
}

/// Checks the bodies, and returns the masses that were set outright.
fn read_masses(sections: &Sections, scene: &Scene, slots: &Slots) -> Result<Vec<Option<f32>>> {
    let masses = sections.get_column::<f32>(layouts::GIVEN_MASSES, scene.poses.len())?;
    let masses: Vec<Option<f32>> = masses.into_iter().map(|mass| (mass != 0.0).then_some(mass)).collect();
    let is_sound = |at: usize| match slots.occupant(at as u32) {
        None => {
            is_blank(&scene.poses[at])
                && is_blank(&scene.velocities[at])
                && scene.body_properties[at].first_joint == 0
                && is_blank(&scene.constant_loads[at])
        }
        Some(generation) => {
            scene.identities[at].generation == generation
                && scene.poses[at].body_type() != BodyType::None
                && masses[at].is_none_or(|mass| limits::MASS.contains(&mass))
                && checks::is_constant_load(&scene.poses[at], &scene.constant_loads[at])
                && checks::is_body(
                    &scene.poses[at],
                    &scene.velocities[at],
                    &scene.body_properties[at],
                    &scene.loads[at],
                )
        }
    };
    require((0..scene.poses.len()).all(is_sound), "a body is not valid")?;
    Ok(masses)
}

fn read_colliders(
    sections: &Sections,
    scene: &Scene,
    [bodies, slots]: [Slots; 2],
    masses: Vec<Option<f32>>,
) -> Result<Registry> {
    let densities: Vec<f32> = sections.get_column(layouts::DENSITIES, scene.colliders.len())?;
    let is_sound = |(at, collider): (usize, &physics::Collider)| match slots.occupant(at as u32) {
        None => {
            is_blank(collider)
                && is_blank(&scene.collider_filters[at])
                && is_blank(&scene.collider_materials[at])
                && bodies.total() > 0
        }
        Some(generation) => {
            collider.generation == generation
                && bodies.occupant(collider.body).is_some()
                && checks::is_material(collider, &scene.collider_filters[at], &scene.collider_materials[at])
                && checks::is_collider(
                    collider,
                    &scene.collider_filters[at],
                    densities[at],
                    &scene.poses[collider.body as usize],
                )
        }
    };
    require(scene.colliders.iter().enumerate().all(is_sound), "a collider is not valid")?;
    let order: Vec<u32> = sections.get_words(layouts::COLLIDER_ORDER)?;
    let mut sorted = order.clone();
    sorted.sort_unstable();
    require(slots.occupants().map(|(slot, _)| slot).eq(sorted), "its order of colliders is wrong")?;
    Ok(Registry::of_scene(scene, [bodies, slots], &order, masses, densities))
}

fn read_joints(sections: &Sections, scene: &Scene, slots: Slots, bodies: &Slots) -> Result<Joints> {
    let given: Vec<u32> = sections.get_column(layouts::JOINTS_GIVEN, scene.joint_frames.len())?;
    let describe = |at: usize| {
        let (frames, settings) = (&scene.joint_frames[at], &scene.joint_settings[at]);
        let fittings = Fittings::of(scene, at);
        let Some(generation) = slots.occupant(at as u32) else {
            let nobody = BodyId::from_bits(0);
            return (is_blank(frames)
                && is_blank(settings)
                && is_blank(&fittings.fitting)
                && is_blank(&fittings.axes)
                && bodies.total() > 0)
                .then(|| Joint::fixed(nobody, nobody));
        };
        let [a, b] =
            [frames.body_a, frames.body_b].map(|slot| Some(BodyId { slot, generation: bodies.occupant(slot)? }));
        let has_room = at < scene.joint_fittings.len() || !settings.flags().contains(physics::JointFlags::FITTED);
        let is_sound = a != b && has_room && settings.generation == generation && checks::is_joint(frames, settings);
        Joint::of_record(settings, &fittings, Given::from_bits_truncate(given[at]), [a?, b?]).filter(|_| is_sound)
    };
    let descriptions = present((0..given.len()).map(describe).collect(), "a joint is not valid")?;
    require(checks::are_axes_idle(scene), "a joint has impulses on axes that it lacks")?;
    require(checks::are_joints_linked(scene, &slots), "its lists of joints are wrong")?;
    Ok(Joints::of_scene(scene, slots, descriptions))
}
