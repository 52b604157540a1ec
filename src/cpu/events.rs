//! Gathering the raw events of a step.

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::broad_phase::Colliders;
use super::pages::Pages;
use super::stored::Stored;
use super::threads::least_per_task;
use crate::physics::{self, Contact, EventType, RawEvent, Scene, Status, Step};
use crate::simd::Scalar;

/// Reports the bodies that were set aside. Must run before the step clears `Status::RAN_AWAY`.
pub fn report_set_aside(scene: &Scene, step: &Step, events: &mut Vec<RawEvent>) {
    for slot in scene.dirty_bodies.iter().filter(|slot| scene.poses[*slot].status().contains(Status::RAN_AWAY)) {
        events.push(physics::raw_event(
            step,
            EventType::SetAside.word(),
            slot as u32,
            scene.identities[slot].generation,
        ));
    }
}

/// Reports the touches whose pair or contact has ended. Must run before graph colouring drains those contacts.
pub fn report_ends(pages: &mut Pages, step: &Step, events: &mut Vec<RawEvent>) {
    pages.busy.iter_mut().for_each(|page| events.append(&mut page.events));
    let begun = pages.ended_contacts().filter(|contact| physics::has_begun::<Scalar>(contact));
    events.extend(begun.map(|contact| physics::touch_ended(step, contact.collider_a, contact.collider_b)));
}

/// Breaks these joints and reports each. Their bodies may then collide again.
pub fn break_joints(joints: &[usize], scene: &mut Scene, step: &Step, events: &mut Vec<RawEvent>) {
    for &slot in joints {
        scene.joint_states[slot].broken = true.into();
        let frames = &scene.joint_frames[slot];
        let body = if scene.is_dynamic(frames.body_b) { frames.body_b } else { frames.body_a };
        scene.poses[body as usize].mark(Status::FRESH);
        events.push(physics::raw_event(
            step,
            EventType::JointBroke.word(),
            slot as u32,
            scene.joint_settings[slot].generation,
        ));
    }
}

/// Reports sensors and contacts that began or ceased to touch. Must run once the bodies have their new poses.
pub fn report_touches(pages: &mut Pages, scene: &Scene, found: &Colliders, step: &Step, events: &mut Vec<RawEvent>) {
    let Scene { body_properties, collider_filters, colliders, identities, poses, .. } = scene;
    let Colliders { geometry, trajectories, world: world_colliders, .. } = *found;
    let of_sensors =
        physics::IsSensedTables { body_properties, collider_filters, colliders, geometry, poses, world_colliders };
    let of_overlaps = physics::UpdateSensorTables { collider_filters, colliders, identities };
    let of_points = physics::PointEventTables { colliders, identities, trajectories, world_colliders };
    let of_manifolds = physics::ManifoldEventTables { colliders, geometry, identities, trajectories, world_colliders };
    pages.busy.par_iter_mut().with_min_len(least_per_task(pages.threaded)).for_each(|page| {
        for pair in page.sensors.iter_mut().filter(|pair| found.is_awake(pair)) {
            let mut event = RawEvent::zeroed();
            let overlaps = physics::is_sensed(&of_sensors, step, pair);
            let has_changed = physics::update_sensor(&of_overlaps, step, overlaps, pair, &mut event);
            page.events.extend(has_changed.then_some(event));
        }
        report_contacts(&mut page.points.contacts, scene, &mut page.events, |point| {
            physics::point_event(&of_points, step, point)
        });
        report_contacts(&mut page.manifolds.contacts, scene, &mut page.events, |each| {
            physics::manifold_event(&of_manifolds, step, &each.contact, &each.manifold)
        });
    });
    pages.busy.iter_mut().for_each(|page| events.append(&mut page.events));
}

fn report_contacts<T: Stored>(
    contacts: &mut [T],
    scene: &Scene,
    events: &mut Vec<RawEvent>,
    event_of: impl Fn(&T) -> RawEvent,
) {
    for stored in contacts {
        if physics::needs_event(&scene.collider_filters, stored.contact(), stored.separation()) {
            events.push(event_of(stored));
            physics::toggle_begun::<Scalar>(stored.contact_mut());
        }
    }
}

/// Reports the contacts that have taken a blow. Must run once the bodies have their new velocities.
pub fn report_blows(pages: &Pages, scene: &Scene, found: &Colliders, step: &Step, events: &mut Vec<RawEvent>) {
    let Scene { collider_filters, collider_materials, colliders, identities, velocities, .. } = scene;
    let Colliders { geometry, trajectories, world: world_colliders, .. } = *found;
    macro_rules! tables {
        ($name:ident $(, $more:ident)?) => {
            physics::$name {
                collider_filters, collider_materials, colliders, identities, trajectories, velocities, world_colliders,
                $($more)?
            }
        };
    }
    let may_be_blow = |contact: &Contact| {
        physics::may_be_blow(&physics::MayBeBlowTables { collider_filters, collider_materials }, contact)
    };
    let busy = pages.busy.par_iter().with_min_len(least_per_task(pages.threaded));
    events.par_extend(busy.flat_map_iter(|page| {
        let points = page.points.contacts.iter().filter(|point| may_be_blow(&point.contact));
        let manifolds = page.manifolds.contacts.iter().filter(|each| may_be_blow(&each.contact));
        let of_points = points.map(|point| physics::point_blow(&tables!(PointBlowTables), step, point));
        let of_manifolds = manifolds.map(|each| {
            physics::manifold_blow(&tables!(ManifoldBlowTables, geometry), step, &each.contact, &each.manifold)
        });
        of_points.chain(of_manifolds).filter(|event| event.speed > 0.0)
    }));
}
