//! Renews bounds, builds the trees, and makes this step's list of pairs.

use super::kernels::{Kernel, Slot};
use super::step::{Stale, Stepper};
use super::storage::Name;
use crate::physics::*;
use crate::{Result, Stage};

pub fn build_trees(stepper: &mut Stepper) -> Result<()> {
    stepper.launch(Kernel::UpdateColliderBounds, LAUNCH_COLLIDERS, [])?;
    stepper.plan(PLAN_TREES)?;
    build_tree(stepper, TREE_MOVING, stepper.storage.capacities.moving)?;
    if stepper.stale == Stale::Both {
        build_tree(stepper, TREE_FIXED, stepper.storage.capacities.fixed)?;
    }
    Ok(())
}

pub fn find_pairs(stepper: &mut Stepper) -> Result<()> {
    stepper.recorder.mark(Some(Stage::BroadPhase));
    build_trees(stepper)?;
    search_trees(stepper, Kernel::FindPairs, TREE_QUERIES)?;
    stepper.plan(PLAN_LONG_QUERIES)?;
    search_trees(stepper, Kernel::FinishLongQueries, TREE_LONG_QUERIES)?;

    if stepper.census.largest_mesh > 0 {
        stepper.plan(PLAN_TRIANGLES)?;
        stepper.launch(Kernel::FindTriangles, LAUNCH_ALL_PAIRS, [])?;
        stepper.plan(PLAN_LONG_MESH_QUERIES)?;
        stepper.launch(Kernel::FinishTriangles, LAUNCH_LONG_MESH_QUERIES, [])?;
    }

    stepper.launch(Kernel::CountSurvivors, LAUNCH_OLD_PAIRS, [])?;
    stepper.launch(Kernel::AllotPairs, LAUNCH_COLLIDERS, [])?;
    stepper.plan(PLAN_PAIRS)?;
    stepper.launch(Kernel::EmitPairs, LAUNCH_ALL_PAIRS, [])
}

pub fn remember(stepper: &mut Stepper) -> Result<()> {
    stepper.recorder.mark(Some(Stage::BroadPhase));
    stepper.launch(Kernel::RememberPairs, LAUNCH_BROAD_STATE, [])
}

/// Binds a tree's buffers, and returns its first entry in the dispatch buffer.
fn select_tree(stepper: &mut Stepper, tree: u32) -> u32 {
    for slot in [Slot::Leaves, Slot::Branches, Slot::Pyramid, Slot::LongQueries] {
        stepper.recorder.bind(
            slot,
            stepper.storage.named(if tree == TREE_FIXED { Name::FixedTree(slot) } else { Name::Main(slot) }),
        );
    }
    LAUNCH_TREES + tree * LAUNCHES_PER_TREE
}

fn build_tree(stepper: &mut Stepper, tree: u32, capacity: u32) -> Result<()> {
    let launches = select_tree(stepper, tree);
    // A tree that fits one cell of the pyramid is searched as fast in any order.
    let sorted = capacity > PYRAMID_FAN;
    stepper.launch(Kernel::SampleScene, launches + TREE_SINGLE, [tree])?;
    stepper.launch(Kernel::MakeKeys, launches + TREE_LEAVES, [tree, sorted.into()])?;
    if sorted {
        sort_keys(stepper, tree, launches)?;
    }
    stepper.launch(Kernel::BuildLeaves, launches + TREE_LEAVES, [tree])?;
    // Long queries start from the second level, and branches read only whole cells.
    for level in 1..=capacity.max(1).ilog(PYRAMID_FAN).max(2) {
        stepper.launch(Kernel::BuildPyramid, launches + TREE_PYRAMID + level - 1, [tree, level])?;
    }
    stepper.launch(Kernel::BuildBranches, launches + TREE_LEAVES, [tree])
}

fn sort_keys(stepper: &mut Stepper, tree: u32, launches: u32) -> Result<()> {
    let mut buffers = [stepper.storage.get(Slot::SortSource), stepper.storage.get(Slot::SortTarget)];
    for shift in (0..u32::BITS).step_by(DIGITS.ilog2() as usize) {
        stepper.launch(Kernel::CountDigits, launches + TREE_TILES, [tree, shift])?;
        stepper.launch(Kernel::ScanDigits, launches + TREE_DIGITS, [tree, shift])?;
        stepper.launch(Kernel::ScatterDigits, launches + TREE_TILES, [tree, shift])?;
        buffers.reverse();
        stepper.recorder.bind(Slot::SortSource, buffers[0]);
        stepper.recorder.bind(Slot::SortTarget, buffers[1]);
    }
    Ok(())
}

fn search_trees(stepper: &mut Stepper, kernel: Kernel, launch: u32) -> Result<()> {
    for (tree, is_new) in [(TREE_MOVING, true), (TREE_FIXED, stepper.stale == Stale::Both)] {
        let launches = select_tree(stepper, tree);
        stepper.launch(kernel, launches + launch, [tree, is_new.into()])?;
    }
    Ok(())
}
