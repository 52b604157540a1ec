//! The buffers that hold the tables on a device.

use std::ops::Range;
use std::sync::Arc;

use super::kernels;
use crate::Result;
use crate::physics::{Lengths, Lifetime, Per, Sizes, Table};
use crate::vulkan::{Recorder, SharedBuffer, Sharing};

/// For a paged table it is even, so that a pair of pages is never split.
pub fn records_per_buffer(table: Table, chunk_bytes: u32) -> u32 {
    if table.info().is_paged { chunk_bytes / table.info().record_bytes as u32 / 2 * 2 } else { u32::MAX }
}

/// The part of a table that one buffer holds.
pub struct Chunk<'a> {
    pub buffer: &'a SharedBuffer,
    /// The index in the table of the buffer's first record.
    pub first: u32,
    /// The records that were asked for, counted from the buffer's start.
    pub records: Range<u32>,
}

/// A clone shares the buffers.
#[derive(Clone, Default)]
pub struct Storage {
    /// The records that there is room for.
    pub capacities: Lengths,
    /// The records that are in use, of the tables whose lengths the host decides.
    pub lengths: Lengths,
    /// By table: none for an external one, and more than one for a large paged one.
    buffers: Arc<[Vec<SharedBuffer>]>,
    sizes: Option<SharedBuffer>,
    /// See `Tuning::chunk_bytes`.
    chunk_bytes: u32,
}

impl Storage {
    pub fn is_allocated(&self) -> bool {
        self.sizes.is_some()
    }

    /// Whether steps pass over what is fixed or asleep.
    pub fn tracks_activity(&self) -> bool {
        self.capacities[Per::TrackedBody] > 0
    }

    pub fn has_sleeping_set(&self) -> bool {
        self.capacities[Per::SleepingPair] > 0
    }

    /// The buffer of a table that is neither external nor paged.
    pub fn get(&self, table: Table) -> &SharedBuffer {
        &self.buffers[table as usize][0]
    }

    /// A buffer to bind where a kernel will neither read nor write.
    pub fn placeholder(&self) -> &SharedBuffer {
        self.get(Table::Loads)
    }

    /// Each buffer that holds some of these records.
    pub fn chunks(&self, table: Table, records: Range<u32>) -> impl Iterator<Item = Chunk<'_>> {
        let size = records_per_buffer(table, self.chunk_bytes);
        let chunks = (0..).zip(&self.buffers[table as usize]).map(move |(index, buffer)| {
            let first = index * size;
            let own = |record: u32| record.saturating_sub(first).min(size);
            Chunk { buffer, first, records: own(records.start)..own(records.end) }
        });
        chunks.filter(|chunk| !chunk.records.is_empty())
    }

    pub fn bytes(&self) -> u64 {
        self.buffers.iter().flatten().map(|buffer| buffer.size).sum()
    }

    /// Storage with the new capacities and this one's state. Buffers that keep their size are shared.
    pub fn resized(&self, recorder: &mut Recorder, capacities: Lengths) -> Result<Self> {
        let chunk_bytes = recorder.device().tuning().chunk_bytes;
        let mut buffers = vec![Vec::new(); Table::ALL.len()];
        for table in Table::ALL.into_iter().filter(|table| table.info().lifetime != Lifetime::External) {
            let (records, per_buffer) = (capacities[table.info().per], records_per_buffer(table, chunk_bytes));
            let count = if table.info().is_paged { records.div_ceil(per_buffer) } else { 1 };
            for index in 0..count {
                let old = self.buffers.get(table as usize).and_then(|chunks| chunks.get(index as usize));
                let own = (records - index * per_buffer).clamp(1, per_buffer);
                buffers[table as usize].push(resized_buffer(recorder, table, old, own)?);
            }
        }
        let sizes = match &self.sizes {
            Some(sizes) => sizes.clone(),
            None => recorder.new_buffer("sizes", size_of::<Sizes>() as u64, Sharing::Private)?,
        };
        Ok(Self { capacities, lengths: self.lengths, buffers: buffers.into(), sizes: Some(sizes), chunk_bytes })
    }

    /// Binds every table that lies in one buffer.
    pub fn bind(&self, recorder: &mut Recorder) {
        for (table, buffers) in Table::ALL.into_iter().zip(self.buffers.iter()) {
            if let [buffer] = &buffers[..] {
                recorder.bind(table, buffer);
            }
        }
    }

    /// Sets what the kernels that follow find in `sizes`.
    pub fn set_sizes(&self, recorder: &mut Recorder, sizes: &Sizes) {
        if let Some(buffer) = &self.sizes {
            recorder.update(buffer, sizes);
            recorder.bind(kernels::SIZES.source, buffer);
        }
    }
}

fn resized_buffer(
    recorder: &mut Recorder,
    table: Table,
    old: Option<&SharedBuffer>,
    records: u32,
) -> Result<SharedBuffer> {
    if let Some(old) = old.filter(|old| old.size == table.bytes(records)) {
        return Ok(old.clone());
    }
    let buffer = recorder.new_buffer(table.info().name, table.bytes(records), Sharing::Private)?;
    match (table.info().lifetime, old) {
        (Lifetime::Scratch | Lifetime::External, _) => {}
        (Lifetime::Zeroed, _) | (_, None) => recorder.zero_from(&buffer, 0),
        (Lifetime::Saved | Lifetime::Cached | Lifetime::Resident, Some(old)) => {
            recorder.copy(old, &buffer, old.size);
            recorder.zero_from(&buffer, old.size);
        }
    }
    Ok(buffer)
}
