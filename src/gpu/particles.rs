//! Particles: their edits, their step, and their way to and from the device.

use std::collections::BTreeMap;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::kernels::{Kernel, Slot, Variant};
use super::memory::SharedBuffer;
use super::recorder::{Recorder, Size};
use super::storage::{Name, PAGES_PER_CHUNK, Storage};
use crate::Result;
use crate::physics::{GROUP_SIZE, PASS_FLY, PASS_SPAWN, Particle};
use crate::state::{Page, ParticleEdits, Particles};

/// Keeps what one dispatch is given within any device's largest buffer.
const RECORDS_PER_DISPATCH: usize = 1 << 20;

pub fn step(recorder: &mut Recorder, storage: &Storage) -> Result<()> {
    // A step reads neither of these, and any buffer will do.
    let unread = storage.get(Slot::Loads);
    pass(recorder, storage, PASS_FLY, unread, unread)
}

fn pass(
    recorder: &mut Recorder,
    storage: &Storage,
    pass: u32,
    spawns: &SharedBuffer,
    starts: &SharedBuffer,
) -> Result<()> {
    let sizes = recorder.push.sizes;
    recorder.bind(Slot::Spawns, spawns);
    recorder.bind(Slot::Indices, starts);
    recorder.dispatch(Kernel::PlanParticles, Size::Items(sizes.system_slots), [sizes.system_slots, pass])?;
    let elaborate = pass == PASS_SPAWN || storage.capacities.particles.elaborate;
    for_each_page(recorder, storage, Variant { pass, elaborate, ..Kernel::StepParticles.into() })?;
    for (groups, of_systems) in [(sizes.particle_segments, false), (sizes.system_slots, true)] {
        recorder.dispatch(Kernel::TotalParticles, Size::Items(groups * GROUP_SIZE), [groups, of_systems.into()])?;
    }
    Ok(())
}

/// Dispatches a workgroup for each page, chunk by chunk.
pub fn for_each_page(recorder: &mut Recorder, storage: &Storage, variant: Variant) -> Result<()> {
    for (chunk, pages) in chunks(0..recorder.push.sizes.particle_pages) {
        recorder.bind(Slot::ParticleColumns, storage.named(Name::Chunk(chunk)));
        recorder.dispatch(variant, Size::Items(pages.end * GROUP_SIZE), [chunk * PAGES_PER_CHUNK, pages.end])?;
    }
    Ok(())
}

/// Each chunk that holds some of `pages`, and which of its own pages those are.
fn chunks(pages: Range<u32>) -> impl Iterator<Item = (u32, Range<u32>)> {
    (pages.start / PAGES_PER_CHUNK..pages.end.div_ceil(PAGES_PER_CHUNK)).map(move |chunk| {
        let first = chunk * PAGES_PER_CHUNK;
        (chunk, pages.start.saturating_sub(first)..PAGES_PER_CHUNK.min(pages.end - first))
    })
}

pub fn apply(recorder: &mut Recorder, storage: &Storage, edits: &ParticleEdits) -> Result<()> {
    overwrite(recorder, storage.get(Slot::ParticlePages), &edits.pages)?;
    overwrite(recorder, storage.get(Slot::ParticleSegments), &edits.segments)?;
    overwrite(recorder, storage.get(Slot::ParticleSystems), &edits.systems)?;
    overwrite(recorder, storage.get(Slot::SystemStates), &edits.states)?;
    overwrite(recorder, storage.get(Slot::Fields), &edits.fields)?;
    overwrite(recorder, storage.get(Slot::Emitters), &edits.emitters)?;
    overwrite(recorder, storage.get(Slot::EmitterStates), &edits.emitter_states)?;

    let mut waiting: BTreeMap<u32, &[Particle]> =
        edits.spawns.iter().map(|(slot, (spawns, _))| (*slot, &spawns[..])).collect();
    while !waiting.is_empty() {
        let (mut spawns, mut starts) = (Vec::new(), vec![0]);
        for slot in 0..recorder.push.sizes.system_slots {
            if let Some(left) = waiting.get_mut(&slot) {
                let (now, later) = left.split_at(left.len().min(RECORDS_PER_DISPATCH - spawns.len()));
                spawns.extend_from_slice(now);
                *left = later;
            }
            starts.push(spawns.len() as u32);
        }
        waiting.retain(|_, left| !left.is_empty());
        let (spawns, starts) = (recorder.stage(&spawns)?, recorder.stage(&starts)?);
        pass(recorder, storage, PASS_SPAWN, &spawns, &starts)?;
    }
    Ok(())
}

pub fn overwrite<T: Pod>(recorder: &mut Recorder, table: &SharedBuffer, records: &BTreeMap<u32, T>) -> Result<()> {
    let words = |(index, record)| {
        (index * (size_of::<T>() / 4) as u32..).zip(bytemuck::cast_slice::<T, u32>(std::slice::from_ref(record)))
    };
    let writes: Vec<[u32; 2]> = records.iter().flat_map(words).map(|(place, value)| [place, *value]).collect();
    for writes in writes.chunks(RECORDS_PER_DISPATCH) {
        let staged = recorder.stage(writes)?;
        recorder.bind(Slot::Indices, &staged);
        recorder.bind(Slot::Words, table);
        recorder.dispatch(Kernel::WriteWords, Size::Items(writes.len() as u32), [writes.len() as u32])?;
    }
    Ok(())
}

pub fn upload(recorder: &mut Recorder, storage: &Storage, particles: &Particles) -> Result<()> {
    for (chunk, pages) in (0..).zip(particles.columns.chunks(PAGES_PER_CHUNK as usize)) {
        recorder.upload(pages, storage.named(Name::Chunk(chunk)))?;
    }
    recorder.upload(&particles.pages, storage.get(Slot::ParticlePages))?;
    recorder.upload(&particles.segments, storage.get(Slot::ParticleSegments))?;
    recorder.upload(&particles.systems, storage.get(Slot::ParticleSystems))?;
    recorder.upload(&particles.states, storage.get(Slot::SystemStates))?;
    recorder.upload(&particles.fields, storage.get(Slot::Fields))?;
    recorder.upload(&particles.emitters, storage.get(Slot::Emitters))?;
    recorder.upload(&particles.emitter_states, storage.get(Slot::EmitterStates))
}

/// Copies of some pages, readable once their frame has completed.
#[derive(Default)]
pub struct PageDownload(Vec<(SharedBuffer, usize)>);

impl PageDownload {
    pub fn record(recorder: &mut Recorder, storage: &Storage, pages: Range<u32>) -> Result<Self> {
        let bytes = |pages: u32| u64::from(pages) * size_of::<Page>() as u64;
        let copy = |(chunk, pages): (u32, Range<u32>)| {
            Ok((
                recorder.download_range(storage.named(Name::Chunk(chunk)), bytes(pages.start)..bytes(pages.end))?,
                pages.len(),
            ))
        };
        chunks(pages).map(copy).collect::<Result<_>>().map(Self)
    }

    pub fn pages(&self) -> Vec<Page> {
        let mut pages = vec![Page::zeroed(); self.0.iter().map(|(_, count)| count).sum()];
        let mut rest = &mut pages[..];
        for (buffer, count) in &self.0 {
            let (now, later) = rest.split_at_mut(*count);
            // Mapped memory need not be as aligned as a page.
            bytemuck::cast_slice_mut::<_, u8>(now).copy_from_slice(buffer.read(count * size_of::<Page>()));
            rest = later;
        }
        pages
    }
}
