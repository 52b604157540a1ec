//! Stops the bodies that the solver has sent through something that stands still.

use rayon::prelude::*;

use super::broad_phase::BroadPhase;
use super::least_per_task;
use super::pages::COLLIDERS_PER_PAGE;
use crate::physics::{self, Collider, Course, Placed, STIRRING};
use crate::simd::{Lanes, Scalar, each_lane, first_lanes, gather, load_run, vectorized};
use crate::state::{Row, Scene};

pub fn stop_tunnellers<L: Lanes>(scene: &mut Scene, geometry: &[Row], broad_phase: &mut BroadPhase<L>, threaded: bool) {
    broad_phase.refresh_trees(threaded);
    let colliders = broad_phase.colliders(scene, geometry);
    let pages = colliders.activities.par_chunks(COLLIDERS_PER_PAGE).enumerate().with_min_len(least_per_task(threaded));
    let stirs = |activities: &[u8]| u32::from(activities.iter().fold(0, |any, each| any | each)) & STIRRING != 0;
    let of_page = |(page, activities): (usize, &[u8])| {
        let mut far = Vec::new();
        vectorized!(L, {
            for (first, run) in (page * COLLIDERS_PER_PAGE..).step_by(L::WIDTH).zip(activities.chunks(L::WIDTH)) {
                if stirs(run) {
                    let collider = load_run::<L, Collider>(&scene.colliders[first..]);
                    let (start, pose) = (
                        load_run::<L, Placed>(&colliders.placed[first..]),
                        gather::<L, _>(&scene.poses, &collider.body),
                    );
                    let lanes = physics::has_gone_far(
                        &start,
                        physics::center_of(&collider, &pose),
                        load_run::<L, Course>(&colliders.courses[first..]).core,
                    );
                    far.extend(
                        each_lane(L::bits(lanes) & first_lanes::<L>(run.len())).map(|lane| (first + lane) as u32),
                    );
                }
            }
        });
        far.into_iter().filter_map(|slot| stopping_time(scene, geometry, broad_phase, slot))
    };
    let mut stops: Vec<(u32, [f32; 2])> =
        pages.filter(|(_, activities)| stirs(activities)).flat_map_iter(of_page).collect();
    stops.sort_unstable_by_key(|(body, _)| *body);
    for of_body in stops.chunk_by(|a, b| a.0 == b.0) {
        let (body, times) = (
            of_body[0].0 as usize,
            [0, 1].map(|part| of_body.iter().map(|(_, times)| times[part]).fold(1.0, f32::min)),
        );
        physics::stop_body(
            &scene.previous_poses[body],
            &mut scene.poses[body],
            &mut scene.velocities[body],
            &scene.properties[body],
            times,
        );
    }
}

/// With its body, if that must stop.
fn stopping_time<L: Lanes>(
    scene: &Scene,
    geometry: &[Row],
    broad_phase: &BroadPhase<L>,
    slot: u32,
) -> Option<(u32, [f32; 2])> {
    let (placed, traits) = (broad_phase.placements(), &scene.traits[slot as usize]);
    let start = &placed[slot as usize];
    let pose = &scene.poses[start.body as usize];
    let end = physics::center_of(&scene.colliders[slot as usize], pose);
    physics::may_tunnel(start, end, traits, pose).then_some(())?;
    let path = physics::path_of(start, end, traits);
    let (mut hit, mut budget) = (physics::no_hit(&path), u32::MAX);
    broad_phase.sweep(&physics::ray_sweep::<Scalar>(path.origin, path.direction, path.reach), |other| {
        let at = other as usize;
        if physics::stands_still(&broad_phase.bounds()[at], &broad_phase.courses()[at])
            && physics::ray_sees(&path, placed[at].body, &scene.traits[at])
            && scene.may_collide(slot, other)
        {
            physics::try_ray(geometry, &mut hit, &path, other, &placed[at], true, &mut budget);
        }
    });
    Some((start.body, physics::stopping_time(start, &path, &hit, traits.core))).filter(|(_, times)| times[0] < 1.0)
}
