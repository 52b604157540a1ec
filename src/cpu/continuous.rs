//! Continuous collision after the solver: stops bodies that would tunnel through a collider that stands still.

use rayon::prelude::*;

use super::broad_phase::{BroadPhase, Colliders};
use super::hooks::ColliderSearch;
use super::pages::COLLIDERS_PER_PAGE;
use super::threads::least_per_task;
use crate::physics::{self, Activity, Collider, Quadword, Scene, Trajectory, WorldCollider};
use crate::simd::{Lanes, Scalar, each_lane, first_lanes, gather, load_run, vectorized};

pub fn stop_tunnellers<L: Lanes>(
    scene: &mut Scene,
    geometry: &[Quadword],
    broad_phase: &mut BroadPhase<L>,
    threaded: bool,
) {
    broad_phase.prepare(threaded);
    let colliders = broad_phase.colliders(scene, geometry);
    let pages = colliders.activities.par_chunks(COLLIDERS_PER_PAGE).enumerate().with_min_len(least_per_task(threaded));
    let any_awake = |activities: &[Activity]| {
        activities.iter().fold(Activity::empty(), |any, each| any | *each).contains(Activity::AWAKE)
    };
    let of_page = |(page, activities): (usize, &[Activity])| {
        let mut fast_slots = Vec::new();
        vectorized!(L, {
            for (first, run) in (page * COLLIDERS_PER_PAGE..).step_by(L::WIDTH).zip(activities.chunks(L::WIDTH)) {
                if any_awake(run) {
                    let collider = load_run::<L, Collider>(&scene.colliders[first..]);
                    let start = load_run::<L, WorldCollider>(&colliders.world[first..]);
                    let pose = gather::<L, _>(&scene.poses, &collider.body);
                    let lanes = physics::has_moved_fast(
                        &start,
                        physics::center_of(&collider, &pose),
                        load_run::<L, Trajectory>(&colliders.trajectories[first..]).core_radius,
                    );
                    fast_slots.extend(
                        each_lane(L::bits(lanes) & first_lanes::<L>(run.len())).map(|lane| (first + lane) as u32),
                    );
                }
            }
        });
        fast_slots.into_iter().filter_map(|slot| stopping_fractions(scene, &colliders, broad_phase, slot))
    };
    let mut stops: Vec<(u32, [f32; 2])> =
        pages.filter(|(_, activities)| any_awake(activities)).flat_map_iter(of_page).collect();
    stops.sort_unstable_by_key(|(body, _)| *body);
    for of_body in stops.chunk_by(|a, b| a.0 == b.0) {
        let body = of_body[0].0 as usize;
        let fractions = [0, 1].map(|part| of_body.iter().map(|(_, fractions)| fractions[part]).fold(1.0, f32::min));
        physics::stop_body(
            &scene.previous_poses[body],
            &mut scene.poses[body],
            &mut scene.velocities[body],
            &scene.body_properties[body],
            fractions,
        );
    }
}

/// If a collider's centre would tunnel, returns its body and the fractions of translation and rotation to keep.
fn stopping_fractions(
    scene: &Scene,
    colliders: &Colliders,
    trees: &impl ColliderSearch,
    slot: u32,
) -> Option<(u32, [f32; 2])> {
    let start = &colliders.world[slot as usize];
    let filter = &scene.collider_filters[slot as usize];
    let pose = &scene.poses[start.body as usize];
    let end = physics::center_of(&scene.colliders[slot as usize], pose);
    if !physics::may_tunnel(start, end, filter, pose) {
        return None;
    }
    let Scene { body_properties, collider_filters, joint_frames, joint_settings, joint_states, .. } = scene;
    let Colliders { fat_aabbs: next_fat_aabbs, trajectories, geometry, .. } = *colliders;
    let tables = physics::BlocksTunnellingTables {
        body_properties,
        collider_filters,
        joint_frames,
        joint_settings,
        joint_states,
        next_fat_aabbs,
        trajectories,
    };
    let path = physics::path_of(start, end, filter);
    let mut hit = physics::no_hit(&path);
    trees.search_along(&physics::ray_aabb::<Scalar>(path.origin, path.direction, path.reach), &mut |other| {
        if physics::blocks_tunnelling(&tables, &path, other, scene.has_joints()) {
            physics::cast_ray_at_collider(
                geometry,
                &mut hit,
                &path,
                other,
                &colliders.world[other as usize],
                true,
                &mut { u32::MAX },
            );
        }
    });
    let fractions = physics::stopping_fractions(start, &path, &hit, filter.core_radius);
    (fractions[0] < 1.0).then_some((start.body, fractions))
}
