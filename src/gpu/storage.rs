//! The buffers that hold the tables on a device.

use std::ops::Range;
use std::sync::Arc;

use super::kernels;
use crate::Result;
use crate::physics::{Lengths, Lifetime, Per, Sizes, Table};
use crate::vulkan::{Recorder, SharedBuffer, Sharing};

/// The tables of the state in which a step does not work, each with the one in which it leaves the next state.
const TWINS: [[Table; 2]; 6] = [
    [Table::Pairs, Table::NextPairs],
    [Table::PointContacts, Table::NextPointContacts],
    [Table::PointManifolds, Table::NextPointManifolds],
    [Table::ManifoldHeaders, Table::NextManifoldHeaders],
    [Table::ManifoldOrigins, Table::NextManifoldOrigins],
    [Table::ManifoldPoints, Table::NextManifoldPoints],
];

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
    /// Whether each of the twins has the other's place in `buffers`.
    pub is_swapped: bool,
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

    fn buffers_of(&self, table: Table) -> &[SharedBuffer] {
        let twins = TWINS.iter().find(|twins| self.is_swapped && twins.contains(&table));
        let place = twins.map_or(table, |[state, next]| if table == *state { *next } else { *state });
        self.buffers.get(place as usize).map_or(&[], Vec::as_slice)
    }

    /// The buffer of a table that is neither external nor paged.
    pub fn get(&self, table: Table) -> &SharedBuffer {
        &self.buffers_of(table)[0]
    }

    /// Makes the pairs and contacts that a step has left the state, for the commands that follow.
    pub fn swap_twins(&mut self, recorder: &mut Recorder) {
        self.is_swapped = !self.is_swapped;
        TWINS.as_flattened().iter().for_each(|table| recorder.bind(*table, self.get(*table)));
    }

    /// A buffer to bind where a kernel will neither read nor write.
    pub fn placeholder(&self) -> &SharedBuffer {
        self.get(Table::Loads)
    }

    /// Each buffer that holds some of these records.
    pub fn chunks(&self, table: Table, records: Range<u32>) -> impl Iterator<Item = Chunk<'_>> {
        let size = records_per_buffer(table, self.chunk_bytes);
        let chunks = (0..).zip(self.buffers_of(table)).map(move |(index, buffer)| {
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
                let old = self.buffers_of(table).get(index as usize);
                let own = (records - index * per_buffer).clamp(1, per_buffer);
                buffers[table as usize].push(resized_buffer(recorder, table, old, own)?);
            }
        }
        let sizes = match &self.sizes {
            Some(sizes) => sizes.clone(),
            None => recorder.new_buffer("sizes", size_of::<Sizes>() as u64, Sharing::Private)?,
        };
        Ok(Self {
            capacities,
            lengths: self.lengths,
            buffers: buffers.into(),
            is_swapped: false,
            sizes: Some(sizes),
            chunk_bytes,
        })
    }

    /// Makes the buffers as new ones would be, but for the geometry.
    pub fn clear(&self, recorder: &mut Recorder) {
        let is_cleared = |table: &Table| table.info().lifetime != Lifetime::Scratch && *table != Table::Geometry;
        let buffers = Table::ALL.into_iter().filter(is_cleared).flat_map(|table| self.buffers_of(table));
        buffers.for_each(|buffer| recorder.zero_from(buffer, 0));
    }

    /// Binds every table that lies in one buffer.
    pub fn bind(&self, recorder: &mut Recorder) {
        for table in Table::ALL {
            if let [buffer] = self.buffers_of(table) {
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
