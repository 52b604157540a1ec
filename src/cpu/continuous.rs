//! Continuous collision after the solver: sweeps what it has moved fast. See `shaders/shared/collision/sweep.glsl`.

use rayon::prelude::*;

use super::broad_phase::{BroadPhase, Colliders};
use super::hooks::ColliderSearch;
use super::pages::COLLIDERS_PER_PAGE;
use super::threads::least_per_task;
use crate::physics::{
    self, Activity, Collider, NONE, Quadword, Scene, Step, Sweep, SweepScope, Trajectory, WorldCollider,
};
use crate::simd::{Lanes, Scalar, each_lane, extract, first_lanes, gather, load_run, vectorized, words_from};

const SWEEPS_PER_TASK: usize = 16;

/// A body, and the fractions of its translation and of its rotation that it keeps.
type Stop = (u32, [f32; 2]);

/// `is_supported` says whether a body has a contact or a joint.
pub fn stop_tunnellers<L: Lanes>(
    scene: &mut Scene,
    geometry: &[Quadword],
    step: &Step,
    broad_phase: &mut BroadPhase<L>,
    is_supported: &(dyn Fn(u32) -> bool + Sync),
    threaded: bool,
) {
    broad_phase.prepare(&scene.collider_filters, threaded);
    let colliders = broad_phase.colliders(scene, geometry);
    let pages = broad_phase.awake_pages().par_iter().with_min_len(least_per_task(threaded));
    let any_awake = |activities: &[Activity]| {
        activities.iter().fold(Activity::empty(), |any, each| any | *each).contains(Activity::AWAKE)
    };
    let has_meshes = broad_phase.has_seen_mesh();
    let of_page = |&page: &usize| {
        let activities = &colliders.activities[page * COLLIDERS_PER_PAGE..];
        let activities = &activities[..activities.len().min(COLLIDERS_PER_PAGE)];
        let mut fast_slots = Vec::new();
        vectorized!(L, {
            for (first, run) in (page * COLLIDERS_PER_PAGE..).step_by(L::WIDTH).zip(activities.chunks(L::WIDTH)) {
                if any_awake(run) {
                    let collider = load_run::<L, Collider>(&scene.colliders[first..]);
                    let lanes = physics::may_need_sweep(
                        &load_run::<L, WorldCollider>(&colliders.world[first..]),
                        &collider,
                        &gather::<L, _>(&scene.poses, &collider.body),
                        load_run::<L, Trajectory>(&colliders.trajectories[first..]).core_radius,
                    );
                    fast_slots.extend(
                        each_lane(L::bits(lanes) & first_lanes::<L>(run.len())).map(|lane| (first + lane) as u32),
                    );
                }
            }
        });
        sweeps_of::<L>(scene, &fast_slots).into_iter().zip(fast_slots)
    };
    let swept: Vec<(Sweep, u32)> = pages.flat_map_iter(of_page).collect();
    let swept = swept.par_iter().with_min_len(least_per_task(threaded).max(SWEEPS_PER_TASK));
    let stops_of =
        |(own, slot): &(Sweep, u32)| sweep(scene, &colliders, broad_phase, is_supported, has_meshes, own, *slot);
    let mut stops: Vec<Stop> = swept.filter_map(stops_of).flatten_iter().collect();
    stops.retain(|(_, fractions)| physics::is_stopped::<Scalar>(*fractions));
    stops.sort_unstable_by_key(|(body, _)| *body);
    for of_body in stops.chunk_by(|a, b| a.0 == b.0) {
        let body = of_body[0].0 as usize;
        let fractions = [0, 1].map(|part| of_body.iter().map(|(_, fractions)| fractions[part]).fold(1.0, f32::min));
        physics::stop_body(
            step,
            &scene.previous_poses[body],
            &mut scene.poses[body],
            &mut scene.velocities[body],
            &scene.body_properties[body],
            fractions,
        );
    }
}

/// What `physics::collider_sweep` gives for each of some awake colliders.
fn sweeps_of<L: Lanes>(scene: &Scene, slots: &[u32]) -> Vec<Sweep> {
    let mut sweeps = Vec::with_capacity(slots.len());
    vectorized!(L, {
        for chunk in slots.chunks(L::WIDTH) {
            let slot = |lane: usize| chunk[lane.min(chunk.len() - 1)];
            let collider = gather::<L, _>(&scene.colliders, &words_from::<L>(slot));
            let wide = physics::sweep_of(
                &collider,
                L::from_bits(words_from::<L>(|lane| scene.collider_filters[slot(lane) as usize].core_radius.to_bits())),
                &gather::<L, _>(&scene.previous_poses, &collider.body),
                &gather::<L, _>(&scene.poses, &collider.body),
                &gather::<L, _>(&scene.body_properties, &collider.body),
            );
            sweeps.extend((0..chunk.len()).map(|lane| extract::<L, Sweep>(&wide, lane)));
        }
    });
    sweeps
}

/// If a collider needs a sweep and that hits something, where its body and the one that it hits first must stop.
fn sweep(
    scene: &Scene,
    found: &Colliders,
    trees: &dyn ColliderSearch,
    is_supported: &dyn Fn(u32) -> bool,
    has_meshes: bool,
    own: &Sweep,
    slot: u32,
) -> Option<[Stop; 2]> {
    let Scene { body_properties, collider_filters, colliders, poses, previous_poses, .. } = scene;
    let Scene { joint_frames, joint_settings, joint_states, .. } = scene;
    let Colliders { trajectories, geometry, world: world_colliders, .. } = *found;
    let body_of = |slot: u32| colliders[slot as usize].body;

    // Each function has a type of its own for the tables that it reads, and most of these read the same ones.
    macro_rules! sweep_tables {
        ($name:ident $(, $more:ident)?) => {
            physics::$name {
                body_properties, collider_filters, colliders, poses, previous_poses, world_colliders, $($more)?
            }
        };
    }
    let (foreseen, filter) = (&trajectories[slot as usize], &collider_filters[slot as usize]);
    let scope = physics::sweep_scope::<Scalar>(own, foreseen, filter, is_supported(body_of(slot)), has_meshes);
    if scope == SweepScope::Nothing.word() {
        return None;
    }
    let filters = physics::MayStopTables {
        body_properties,
        collider_filters,
        colliders,
        joint_frames,
        joint_settings,
        joint_states,
        collider_materials: &scene.collider_materials,
        world_colliders,
    };
    let (shapes, tables) = (sweep_tables!(SweepTimeTables, geometry), sweep_tables!(NoteSweepTimeTables));
    let motions = physics::ClosesOnTables { collider_filters, colliders, poses, world_colliders };
    let mut hit = physics::no_sweep_hit::<Scalar>();
    trees.search_along(&physics::sweep_aabb(own), &mut |other| {
        if physics::may_stop(&filters, slot, other, scope, scene.has_joints())
            && physics::closes_on(&motions, own, other)
        {
            physics::note_sweep_time(&tables, &mut hit, own, other, physics::sweep_time(&shapes, own, slot, other));
        }
    });
    let tables = sweep_tables!(StruckFractionsTables);
    (hit.collider != NONE).then(|| {
        [(body_of(slot), hit.fractions), (body_of(hit.collider), physics::struck_fractions(&tables, &hit, own))]
    })
}
