//! A linear BVH on the device, for any kind. See `shaders/shared/device/tree.glsl`.

use super::kernels;
use super::sort::{self, Planned};
use super::storage::Storage;
use crate::Result;
use crate::physics::{LEVELS_WITH_LEAVES, PYRAMID_FAN, PYRAMID_LEVELS, SortDispatch, Table, TreeDispatch};
use crate::vulkan::{Recorder, SharedBuffer};

/// The tables of one tree. The pyramid has `pyramid_cells` records, and the others one for each leaf.
pub struct Tree {
    /// For a tree that is never refitted, this may be `sort_items`.
    pub order: Table,
    pub leaves: Table,
    pub branches: Table,
    pub pyramid: Table,
}

/// What a tree is built from.
pub struct Items<'a> {
    /// The number of each item that gets a leaf, in any order.
    pub list: &'a SharedBuffer,
    /// By item, an `Aabb`, and a word that marks the item if it is not zero.
    pub aabbs: &'a SharedBuffer,
    pub marks: &'a SharedBuffer,
    /// Whether to find the nodes whose AABBs all have one `body`.
    pub by_body: bool,
}

pub fn pyramid_cells(leaves: u32) -> u32 {
    leaves / (PYRAMID_FAN - 1) + PYRAMID_LEVELS
}

impl Tree {
    fn bind(&self, recorder: &mut Recorder, storage: &Storage, items: &Items, planned: &Planned) {
        recorder.bind(Table::LeafOrder, storage.get(self.order));
        recorder.bind(Table::Leaves, storage.get(self.leaves));
        recorder.bind(Table::Branches, storage.get(self.branches));
        recorder.bind(Table::Pyramid, storage.get(self.pyramid));
        recorder.bind(Table::TreeItems, items.list);
        recorder.bind(Table::ItemAabbs, items.aabbs);
        recorder.bind(Table::ItemMarks, items.marks);
        recorder.bind(Table::ItemCounts, planned.counts);
    }

    fn capacity(&self, storage: &Storage) -> u32 {
        storage.capacities[self.leaves.info().per]
    }

    pub fn build(&self, recorder: &mut Recorder, storage: &Storage, items: &Items, planned: &Planned) -> Result<()> {
        self.bind(recorder, storage, items, planned);
        let (count_word, capacity) = (planned.count_word, self.capacity(storage));
        recorder.dispatch(kernels::FitMortonFrame { count_word }, planned.size(TreeDispatch::MortonFrame.word()))?;
        recorder.bind(Table::SortTarget, storage.get(sort::input_table(capacity, self.order)));
        recorder.dispatch(kernels::MakeKeys { count_word }, planned.size(SortDispatch::Items.word()))?;
        sort::sort(recorder, storage, planned, capacity, self.order)?;
        self.refit(recorder, storage, items, planned)
    }

    /// Gives the tree its items' present boxes. It keeps the items and the shape that it was last built with.
    pub fn refit(&self, recorder: &mut Recorder, storage: &Storage, items: &Items, planned: &Planned) -> Result<()> {
        self.bind(recorder, storage, items, planned);
        let (count_word, by_body) = (planned.count_word, items.by_body);
        recorder.dispatch(kernels::BuildLeaves { count_word, by_body }, planned.size(TreeDispatch::Leaves.word()))?;
        // Branches read only whole cells.
        let levels = LEVELS_WITH_LEAVES + 1..=self.capacity(storage).max(1).ilog(PYRAMID_FAN);
        for (level, entry) in levels.zip(TreeDispatch::Pyramid.word()..) {
            recorder.dispatch(kernels::BuildPyramid { count_word, level }, planned.size(entry))?;
        }
        recorder.dispatch(kernels::BuildBranches { count_word, by_body }, planned.size(SortDispatch::Items.word()))
    }
}
