//! Particles on the CPU: one fused pass over each page, in tasks that take no notice of where systems end.

mod ageing;
mod births;
mod flight;
mod pass;
mod totals;

use births::Spawner;
use flight::Obstacles;
use pass::Rules;
use rayon::prelude::*;

use super::batch::Batch;
use super::pages::{Living, within};
use crate::cpu::{StepContext, least_per_task};
use crate::physics::{self, KindTables, NO_SYSTEM, PAGE_SLOTS, ParticleFlags};
use crate::simd::{Lanes, Scalar, WithLanes};

/// Even, so that a particle's two pages stay together.
const PAGES_PER_TASK: usize = 16;
/// With fewer pages than this, waking another thread costs more than it saves.
const PAGES_FOR_THREADS: usize = 32;

pub fn apply(tables: &mut KindTables, batch: &Batch) {
    batch.writes.apply_to(tables);
    for (&slot, drain) in &batch.drains {
        let system = tables.particle_systems[slot as usize];
        for drained in &drain.pages {
            let index = system.page_of(drained.page * PAGE_SLOTS);
            let page = &mut tables.particle_columns[index];
            for (slot, life) in page.columns_mut()[physics::COLUMN_LIFE as usize].iter_mut().enumerate() {
                if drained.slots[slot / 32] >> (slot % 32) & 1 != 0 {
                    *life = 0.0;
                }
            }
            tables.particle_pages[index].total = pass::total::<Scalar>(page);
        }
        totals::sum_system(tables, slot as usize);
    }
    for (&slot, spawns) in &batch.spawns {
        let system = tables.particle_systems[slot as usize];
        let state = &mut tables.system_states[slot as usize];
        physics::plan_spawns::<Scalar>(&system, state, 0, spawns.particles.len() as u32);
        let mut spawns = spawns.particles[..state.births as usize].iter().copied();
        for index in system.pages().step_by(system.stride() as usize).map(|index| index as usize) {
            let pages = &mut tables.particle_columns[index..][..system.stride() as usize];
            let group = &mut tables.particle_pages[index];
            if spawns.len() > 0 && group.total.alive < PAGE_SLOTS {
                births::fill(&system, pages, group, |_| spawns.next());
                group.total = pass::total::<Scalar>(&pages[0]);
            }
        }
        totals::sum_system(tables, slot as usize);
    }
}

/// Puts saved particles, in the order of their slots, back into an empty system.
pub fn revive(tables: &mut KindTables, slot: usize, living: &[Living]) {
    let system = tables.particle_systems[slot];
    for of_page in living.chunk_by(|a, b| a.slot / PAGE_SLOTS == b.slot / PAGE_SLOTS) {
        let index = system.page_of(of_page[0].slot);
        let pages = &mut tables.particle_columns[index..][..system.stride() as usize];
        for each in of_page {
            births::put(pages, (each.slot % PAGE_SLOTS) as usize, &each.particle, each.lifetime, each.extras);
        }
        tables.particle_pages[index].total = pass::total::<Scalar>(&pages[0]);
    }
    totals::sum_system(tables, slot);
}

pub fn step(tables: &mut KindTables, context: &mut StepContext) {
    let threaded = tables.particle_pages.len() >= PAGES_FOR_THREADS && rayon::current_num_threads() > 1;
    if tables.particle_systems.iter().any(|system| system.flags().contains(ParticleFlags::COLLIDE)) {
        context.colliders.prepare(&context.scene.collider_filters, threaded);
    }
    births::plan(tables, context.scene, context.step);
    context.simd_width.dispatch(PageTasks { tables, context, threaded });
    (0..tables.particle_systems.len()).for_each(|slot| totals::sum_system(tables, slot));
}

struct PageTasks<'a, 'b> {
    tables: &'a mut KindTables,
    context: &'a StepContext<'b>,
    threaded: bool,
}

impl WithLanes for PageTasks<'_, '_> {
    type Output = ();

    fn run<L: Lanes>(self) {
        let KindTables {
            particle_columns,
            particle_pages,
            particle_segments,
            particle_systems,
            system_states,
            fields,
            emitters,
            emitter_states,
            ..
        } = self.tables;
        let StepContext { scene, step, .. } = *self.context;
        let spawner = Spawner { scene, step, segments: particle_segments, emitters, emitter_states };
        let obstacles = Obstacles::new(self.context);
        let tasks = particle_columns
            .par_chunks_mut(PAGES_PER_TASK)
            .zip(particle_pages.par_chunks_mut(PAGES_PER_TASK))
            .enumerate();
        let tasks = tasks.with_min_len(least_per_task(self.threaded));
        tasks.for_each_init(Rules::<L>::new, |rules, (task, (columns, groups))| {
            for (index, group) in groups.iter_mut().enumerate().filter(|(_, group)| group.system != NO_SYSTEM) {
                let slot = group.system as usize - 1;
                let (system, state) = (&particle_systems[slot], &system_states[slot]);
                let pages = &mut columns[index..][..system.stride() as usize];
                let times = spawner.deliver(system, state, (task * PAGES_PER_TASK + index) as u32, pages, group);
                if times.is_none() && group.total.alive == 0 {
                    continue;
                }
                if system.has(ParticleFlags::MATTER) {
                    let fields = within(fields, &system.field_range());
                    let newborn = ageing::Newborn { step, system, fields, phase: state.phase, obstacles: &obstacles };
                    group.total = ageing::age_matter::<L>(pages, times.as_ref(), &newborn);
                } else {
                    rules.adopt(group.system, system, state.phase, within(fields, &system.field_range()), step);
                    group.total = rules.advance(system, pages, times.as_ref(), &obstacles);
                }
            }
        });
    }
}
