//! Runs the sort and the trees on data that belongs to no world, as a new kind would.

use bytemuck::Pod;
use glam::Vec3;

use crate::cpu::tree as cpu_tree;
use crate::gpu::sort::{self, Planned};
use crate::gpu::tree::{self, Items, Tree};
use crate::gpu::{Storage, kernels};
use crate::physics::{
    self, Aabb, BodyType, DISPATCHES_PER_TREE, Lengths, NODE_INDEX, NODE_LEAF, NONE, Per, Table, TreeNode,
};
use crate::simd::{Lanes, Scalar, WithLanes, vectorized};
use crate::vulkan::{Recorder, SharedBuffer, Usage};
use crate::{GpuPhysics, Result, SimdWidth};

/// The lowest and the highest corner of a box.
pub type Corners = [Vec3; 2];

fn aabb_of([low, high]: &Corners) -> Aabb {
    Aabb { low: low.to_array(), high: high.to_array(), kind: BodyType::Dynamic.word(), ..cpu_tree::VOID }
}

fn on_device<T: Pod>(recorder: &mut Recorder, records: &[T]) -> Result<SharedBuffer> {
    let buffer = recorder.temporary(size_of_val(records).max(size_of::<T>()) as u64)?;
    recorder.upload(records, &buffer)?;
    Ok(buffer)
}

/// Runs the commands that `work` records for `count` items, and returns the buffers that it has had read back.
fn run<const N: usize>(
    gpu: &GpuPhysics,
    count: u32,
    work: impl FnOnce(&mut Recorder, &Storage, &Planned) -> Result<[SharedBuffer; N]>,
) -> Result<[SharedBuffer; N]> {
    let mut room = Lengths::default();
    room[Per::Dispatch] = DISPATCHES_PER_TREE;
    room[Per::SortItem] = count;
    room[Per::DigitCount] = sort::digit_counts(count);
    room[Per::MovingCollider] = count;
    room[Per::MovingCell] = tree::pyramid_cells(count);

    let mut resources = gpu.resource_pool();
    let mut recorder = resources.recorder();
    let storage = Storage::default().resized(&mut recorder, room)?;
    storage.bind(&mut recorder);
    let counts = on_device(&mut recorder, &[count])?;
    let planned =
        Planned { counts: &counts, count_word: 0, dispatches: storage.get(Table::Dispatches), first_dispatch: 0 };
    recorder.bind(Table::ItemCounts, planned.counts);
    recorder.bind(Table::PlannedDispatches, planned.dispatches);
    recorder.dispatch(kernels::PlanTree { count_word: 0, first_dispatch: 0 }, kernels::items(DISPATCHES_PER_TREE))?;
    let results = work(&mut recorder, &storage, &planned)?;
    let recorded = recorder.finish()?;
    resources.run(recorded, &mut Usage::default())?;
    Ok(results)
}

/// Sorts pairs of a key and a value by key. There must be at least one.
pub fn sort_on_gpu(gpu: &GpuPhysics, items: &[[u32; 2]]) -> Result<Vec<[u32; 2]>> {
    let count = items.len() as u32;
    let [sorted] = run(gpu, count, |recorder, storage, planned| {
        recorder.upload(items, storage.get(sort::input_table(count, Table::SortItems)))?;
        sort::sort(recorder, storage, planned, count, Table::SortItems)?;
        Ok([recorder.download(storage.get(Table::SortItems), Table::SortItems.bytes(count))?])
    })?;
    Ok(sorted.read(items.len()).to_vec())
}

/// For each query, the boxes that it overlaps, by a tree that the GPU built. There must be at least one box.
pub fn overlaps_on_gpu(gpu: &GpuPhysics, boxes: &[Corners], queries: &[Corners]) -> Result<Vec<Vec<u32>>> {
    let count = boxes.len() as u32;
    let tree = Tree {
        order: Table::SortItems,
        leaves: Table::MovingLeaves,
        branches: Table::MovingBranches,
        pyramid: Table::MovingPyramid,
    };
    let [leaves, branches] = run(gpu, count, |recorder, storage, planned| {
        let list = on_device(recorder, &Vec::from_iter(0..count))?;
        let aabbs = on_device(recorder, &Vec::from_iter(boxes.iter().map(aabb_of)))?;
        let marks = on_device(recorder, &vec![0_u32; boxes.len()])?;
        tree.build(recorder, storage, &Items { list: &list, aabbs: &aabbs, marks: &marks, by_body: false }, planned)?;
        let mut download = |table: Table| recorder.download(storage.get(table), table.bytes(count));
        Ok([download(tree.leaves)?, download(tree.branches)?])
    })?;
    let leaves: &[TreeNode] = leaves.read(boxes.len());
    let branches: &[TreeNode] = branches.read(boxes.len());

    let search = |[low, high]: &Corners| {
        let mut found = Vec::new();
        let mut link = physics::root_link::<Scalar>(count);
        while link != NONE {
            let is_leaf = link & NODE_LEAF != 0;
            let node = &if is_leaf { leaves } else { branches }[(link & NODE_INDEX) as usize];
            let overlaps = low.cmple(node.high.into()).all() && high.cmpge(node.low.into()).all();
            if overlaps && is_leaf {
                found.push(node.content);
            }
            link = physics::next_link(link, node, overlaps);
        }
        found
    };
    Ok(queries.iter().map(search).collect())
}

/// For each query, the boxes that it overlaps, by the CPU's tree.
pub fn overlaps_on_cpu(width: SimdWidth, boxes: &[Corners], queries: &[Corners]) -> Vec<Vec<u32>> {
    width.dispatch(Overlaps { boxes, queries })
}

struct Overlaps<'a> {
    boxes: &'a [Corners],
    queries: &'a [Corners],
}

impl WithLanes for Overlaps<'_> {
    type Output = Vec<Vec<u32>>;

    fn run<L: Lanes>(self) -> Self::Output {
        let aabbs: Vec<Aabb> = self.boxes.iter().map(aabb_of).collect();
        let mut tree = cpu_tree::Tree::<L, Aabb<L>>::new(&aabbs[..]);
        tree.update(&aabbs[..], std::iter::empty(), false);
        let search = |[low, high]: &Corners| {
            let mut found = Vec::new();
            vectorized!(L, {
                let [center, reach] =
                    [low.midpoint(*high), (high - low) / 2.0].map(|vector| vector.to_array().map(L::splat));
                let query = physics::swept_aabb::<L>(center, reach, [L::splat(0.0); 3]);
                tree.search(&query, &mut |item| found.push(item));
            });
            found
        };
        self.queries.iter().map(search).collect()
    }
}
