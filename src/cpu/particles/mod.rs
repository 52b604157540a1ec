//! Particles: one fused pass over each page, in tasks that take no notice of where systems end.

mod births;
mod flight;
mod pass;
mod totals;

use rayon::prelude::*;

use super::broad_phase::BroadPhase;
use super::least_per_task;
use crate::physics::{self, NO_SYSTEM, Step, TRAIT_COLLIDES};
use crate::simd::{Lanes, Scalar};
use crate::state::{Living, ParticleEdits, Particles, Row, Scene, within};
use births::Nursery;
use flight::Obstacles;
use pass::Rules;

/// Even, so that a flake's two pages stay together.
const PAGES_PER_TASK: usize = 16;
/// With fewer pages than this, waking another thread costs more than it saves.
const PAGES_FOR_THREADS: usize = 32;

pub fn wants_threads(particles: &Particles) -> bool {
    particles.pages.len() >= PAGES_FOR_THREADS && rayon::current_num_threads() > 1
}

pub fn apply(particles: &mut Particles, edits: &ParticleEdits) {
    particles.overwrite(edits);
    *particles = std::mem::take(particles).furnished();
    for (&slot, (spawns, _)) in &edits.spawns {
        let (system, state) = (particles.systems[slot as usize], &mut particles.states[slot as usize]);
        physics::plan_spawns::<Scalar>(&system, state, 0, spawns.len() as u32);
        let mut spawns = spawns[..state.births as usize].iter().copied();
        for index in system.pages().step_by(system.stride() as usize).map(|index| index as usize) {
            let (pages, group) =
                (&mut particles.columns[index..][..system.stride() as usize], &mut particles.pages[index]);
            if spawns.len() > 0 && group.total.alive < physics::PAGE_SLOTS {
                births::fill(pages, group, |_| spawns.next());
                group.total = pass::total::<Scalar>(&pages[0]);
            }
        }
        totals::sum_system(particles, slot as usize);
    }
}

/// Puts saved particles, in the order of their slots, back into an empty system.
pub fn revive(particles: &mut Particles, slot: usize, living: &[Living]) {
    let system = particles.systems[slot];
    for of_page in living.chunk_by(|a, b| a.0 / physics::PAGE_SLOTS == b.0 / physics::PAGE_SLOTS) {
        let index = (system.first_page + of_page[0].0 / physics::PAGE_SLOTS * system.stride()) as usize;
        let pages = &mut particles.columns[index..][..system.stride() as usize];
        of_page.iter().for_each(|(at, particle, lifetime)| {
            births::put(pages, (at % physics::PAGE_SLOTS) as usize, particle, *lifetime)
        });
        particles.pages[index].total = pass::total::<Scalar>(&pages[0]);
    }
    totals::sum_system(particles, slot);
}

/// Call it after the bodies' step.
pub fn step<L: Lanes>(
    particles: &mut Particles,
    scene: &Scene,
    geometry: &[Row],
    broad_phase: &mut BroadPhase<L>,
    step: &Step,
    threaded: bool,
) {
    if particles.systems.iter().any(|system| system.has(TRAIT_COLLIDES)) {
        broad_phase.refresh_trees(threaded);
    }
    births::plan(particles, scene, step);

    let Particles { columns, pages, segments, systems, states, fields, emitters, emitter_states } = particles;
    let nursery = Nursery { scene, step, segments, emitters, emitter_states };
    let obstacles = Obstacles { scene, geometry, step, broad_phase };
    let tasks = columns.par_chunks_mut(PAGES_PER_TASK).zip(pages.par_chunks_mut(PAGES_PER_TASK)).enumerate();
    let tasks = tasks.with_min_len(least_per_task(threaded));
    tasks.for_each_init(Rules::<L>::new, |rules, (task, (columns, groups))| {
        for (index, group) in groups.iter_mut().enumerate().filter(|(_, group)| group.system != NO_SYSTEM) {
            let (system, state) = (&systems[group.system as usize - 1], &states[group.system as usize - 1]);
            let pages = &mut columns[index..][..system.stride() as usize];
            let times = nursery.deliver(system, state, (task * PAGES_PER_TASK + index) as u32, pages, group);
            if times.is_some() || group.total.alive > 0 {
                rules.adopt(group.system, system, state.phase, within(fields, &system.field_range()), step);
                group.total = rules.advance(system, pages, times.as_ref(), &obstacles);
            }
        }
    });
    (0..particles.systems.len()).for_each(|slot| totals::sum_system(particles, slot));
}
