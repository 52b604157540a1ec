//! A linear BVH on the device, for any kind. See `shaders/shared/device/tree.glsl`.

use super::kernels;
use super::sort::{self, Planned};
use super::storage::Storage;
use crate::Result;
use crate::physics::{LEVELS_WITH_LEAVES, PYRAMID_FAN, PYRAMID_LEVELS, SortDispatch, Table, TreeDispatch};
use crate::vulkan::{Recorder, SharedBuffer};

/// The tables of one tree. The first two have a record for each leaf, and the pyramid `pyramid_cells`.
pub struct Tree {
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
    /// Makes this the tree that kernels know as `leaves`, `branches` and `pyramid`.
    fn bind(&self, recorder: &mut Recorder, storage: &Storage) {
        recorder.bind(Table::Leaves, storage.get(self.leaves));
        recorder.bind(Table::Branches, storage.get(self.branches));
        recorder.bind(Table::Pyramid, storage.get(self.pyramid));
    }

    pub fn build(&self, recorder: &mut Recorder, storage: &Storage, items: &Items, planned: &Planned) -> Result<()> {
        self.bind(recorder, storage);
        recorder.bind(Table::TreeItems, items.list);
        recorder.bind(Table::ItemAabbs, items.aabbs);
        recorder.bind(Table::ItemMarks, items.marks);
        recorder.bind(Table::ItemCounts, planned.counts);
        let (count_word, by_body) = (planned.count_word, items.by_body);
        let each_leaf = planned.size(SortDispatch::Items.word());
        let capacity = storage.capacities[self.leaves.info().per];

        recorder.dispatch(kernels::FitMortonFrame { count_word }, planned.size(TreeDispatch::MortonFrame.word()))?;
        recorder.bind(Table::SortTarget, storage.get(sort::input_table(capacity)));
        recorder.dispatch(kernels::MakeKeys { count_word }, each_leaf)?;
        sort::sort(recorder, storage, planned, capacity)?;
        recorder.dispatch(kernels::BuildLeaves { count_word, by_body }, planned.size(TreeDispatch::Leaves.word()))?;
        // Branches read only whole cells.
        let levels = LEVELS_WITH_LEAVES + 1..=capacity.max(1).ilog(PYRAMID_FAN);
        for (level, entry) in levels.zip(TreeDispatch::Pyramid.word()..) {
            recorder.dispatch(kernels::BuildPyramid { count_word, level }, planned.size(entry))?;
        }
        recorder.dispatch(kernels::BuildBranches { count_word, by_body }, each_leaf)
    }
}
