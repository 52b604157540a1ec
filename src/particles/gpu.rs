//! Particles on the device: their edits and their step.

use std::collections::BTreeMap;

use super::batch::Batch;
use crate::Result;
use crate::gpu::kernels::{self, groups, items};
use crate::gpu::{self, Storage};
use crate::physics::{Particle, ParticlePass, Per, Table};
use crate::vulkan::{KernelCall, Recorder, SharedBuffer, Size};

/// Keeps one dispatch's spawns within any device's largest buffer.
const SPAWNS_PER_DISPATCH: usize = 1 << 20;

/// Records the particles' step. The kernel is far smaller without `full_variant`, which emitters, extras, growth
/// and collisions need.
pub fn step(recorder: &mut Recorder, storage: &Storage, full_variant: bool) -> Result<()> {
    bind_spawns(recorder, storage.placeholder(), storage.placeholder());
    run_pass(recorder, storage, ParticlePass::Step, full_variant)
}

pub fn apply(recorder: &mut Recorder, storage: &Storage, batch: &Batch) -> Result<()> {
    gpu::write_records(recorder, storage, batch.writes.iter())?;
    for drain in batch.drains.values() {
        let (staged, count) = (recorder.stage(&drain.pages)?, drain.pages.len() as u32);
        recorder.bind(Table::DrainedPages, &staged);
        for_each_chunk(recorder, storage, |first_page, pages| {
            (kernels::DrainParticles { first_page, pages, count }.into(), groups(count))
        })?;
        sum_totals(recorder, storage)?;
    }
    let mut waiting: BTreeMap<u32, &[Particle]> =
        batch.spawns.iter().map(|(slot, spawns)| (*slot, &spawns.particles[..])).collect();
    while !waiting.is_empty() {
        let mut spawns = Vec::new();
        let mut starts = vec![0];
        for slot in 0..storage.lengths[Per::ParticleSystem] {
            if let Some(left) = waiting.get_mut(&slot) {
                let (now, later) = left.split_at(left.len().min(SPAWNS_PER_DISPATCH - spawns.len()));
                spawns.extend_from_slice(now);
                *left = later;
            }
            starts.push(spawns.len() as u32);
        }
        waiting.retain(|_, left| !left.is_empty());
        let (spawns, starts) = (recorder.stage(&spawns)?, recorder.stage(&starts)?);
        bind_spawns(recorder, &spawns, &starts);
        run_pass(recorder, storage, ParticlePass::Spawn, true)?;
    }
    Ok(())
}

fn bind_spawns(recorder: &mut Recorder, spawns: &SharedBuffer, starts: &SharedBuffer) {
    recorder.bind(Table::Spawns, spawns);
    recorder.bind(Table::SpawnStarts, starts);
}

fn run_pass(recorder: &mut Recorder, storage: &Storage, pass: ParticlePass, full_variant: bool) -> Result<()> {
    let systems = storage.lengths[Per::ParticleSystem];
    recorder.dispatch(kernels::PlanParticles { systems, pass }, items(systems))?;
    let node_budget = recorder.device().tuning().path_nodes;
    for_each_page(recorder, storage, |first_page, pages| {
        kernels::StepParticles { first_page, pages, node_budget, full_variant, pass }.into()
    })?;
    sum_totals(recorder, storage)
}

fn sum_totals(recorder: &mut Recorder, storage: &Storage) -> Result<()> {
    for (per, of_systems) in [(Per::ParticleSegment, false), (Per::ParticleSystem, true)] {
        let count = storage.lengths[per];
        recorder.dispatch(kernels::TotalParticles { groups: count, of_systems }, groups(count))?;
    }
    Ok(())
}

/// Dispatches a workgroup for each page, chunk by chunk. `kernel` is given a chunk's first page, and its pages.
pub fn for_each_page(
    recorder: &mut Recorder,
    storage: &Storage,
    kernel: impl Fn(u32, u32) -> KernelCall,
) -> Result<()> {
    for_each_chunk(recorder, storage, |first_page, pages| (kernel(first_page, pages), groups(pages)))
}

/// The same, with a dispatch of any size for each chunk.
pub fn for_each_chunk(
    recorder: &mut Recorder,
    storage: &Storage,
    dispatch: impl Fn(u32, u32) -> (KernelCall, Size<'static>),
) -> Result<()> {
    for chunk in storage.chunks(Table::ParticleColumns, 0..storage.lengths[Per::ParticlePage]) {
        recorder.bind(Table::ParticleColumns, chunk.buffer);
        let (kernel, size) = dispatch(chunk.first, chunk.records.end);
        recorder.dispatch(kernel, size)?;
    }
    Ok(())
}
