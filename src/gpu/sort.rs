//! A stable sort on the device, for any kind. See `shaders/shared/device/sort.glsl`.

use super::kernels::{self, indirect};
use super::storage::Storage;
use crate::Result;
use crate::physics::{DIGITS, SortDispatch, TILE_SIZE, Table};
use crate::vulkan::{Recorder, SharedBuffer, Size};

/// Up to this many, all are compared with all in one dispatch, instead of the radix sort's twelve.
const FEW_ITEMS: u32 = 2560;

/// A number of items that only the device knows, and the indirect dispatches that were planned from it.
#[derive(Clone, Copy)]
pub struct Planned<'a> {
    /// The count is the word with the index `count_word` in this buffer.
    pub counts: &'a SharedBuffer,
    pub count_word: u32,
    /// The dispatches start at the entry `first_dispatch` of this buffer.
    pub dispatches: &'a SharedBuffer,
    pub first_dispatch: u32,
}

impl Planned<'_> {
    /// The dispatch that lies this many entries after the first.
    pub fn size(&self, which: u32) -> Size<'_> {
        indirect(self.dispatches, self.first_dispatch + which)
    }
}

/// The length of `digit_counts` for a sort of this many items.
pub fn digit_counts(items: u32) -> u32 {
    DIGITS * (items.div_ceil(TILE_SIZE) + 1)
}

/// Where a sort of up to this many items takes them from.
pub fn input_table(most: u32, output: Table) -> Table {
    if most <= FEW_ITEMS { Table::SortSpare } else { output }
}

/// Sorts up to `most` items by key, from `input_table` into `output`. That may be `sort_items`, which later sorts
/// overwrite. A kind asks for room through `Per::SortItem`.
pub fn sort(recorder: &mut Recorder, storage: &Storage, planned: &Planned, most: u32, output: Table) -> Result<()> {
    let count_word = planned.count_word;
    let (tiles, digits) = (planned.size(SortDispatch::Tiles.word()), planned.size(SortDispatch::Digits.word()));
    recorder.bind(Table::ItemCounts, planned.counts);
    if most <= FEW_ITEMS {
        recorder.bind(Table::SortSource, storage.get(Table::SortSpare));
        recorder.bind(Table::SortTarget, storage.get(output));
        return recorder.dispatch(kernels::RankKeys { count_word }, planned.size(SortDispatch::Items.word()));
    }
    // An even number of passes ends where the first began.
    let mut buffers = [storage.get(output), storage.get(Table::SortSpare)];
    for shift in (0..u32::BITS).step_by(DIGITS.ilog2() as usize) {
        recorder.bind(Table::SortSource, buffers[0]);
        recorder.bind(Table::SortTarget, buffers[1]);
        recorder.dispatch(kernels::CountDigits { count_word, shift }, tiles)?;
        recorder.dispatch(kernels::ScanDigits { count_word, shift }, digits)?;
        recorder.dispatch(kernels::ScatterDigits { count_word, shift }, tiles)?;
        buffers.reverse();
    }
    Ok(())
}
