//! Renews fat AABBs, builds the trees, and makes this step's list of pairs.

use std::mem::offset_of;

use super::activity;
use super::stepper::Stepper;
use crate::Result;
use crate::gpu::kernels;
use crate::gpu::sort::Planned;
use crate::gpu::tree::{Items, Tree};
use crate::physics::{
    ColliderTree, Control, DISPATCHES_PER_TREE, Dispatch, PlanPoint, SortDispatch, StaleTrees, Table,
};

/// The tables that belong to one of the two trees.
struct TreeTables {
    tree: Tree,
    colliders: Table,
}

fn tables_of(tree: ColliderTree) -> TreeTables {
    match tree {
        ColliderTree::Moving => TreeTables {
            tree: Tree {
                order: Table::MovingOrder,
                leaves: Table::MovingLeaves,
                branches: Table::MovingBranches,
                pyramid: Table::MovingPyramid,
            },
            colliders: Table::MovingColliders,
        },
        ColliderTree::Fixed => TreeTables {
            tree: Tree {
                order: Table::SortItems,
                leaves: Table::FixedLeaves,
                branches: Table::FixedBranches,
                pyramid: Table::FixedPyramid,
            },
            colliders: Table::FixedColliders,
        },
    }
}

fn is_rebuilt(stepper: &Stepper, tree: ColliderTree) -> bool {
    tree == ColliderTree::Moving || stepper.stale >= StaleTrees::Both
}

pub fn build_trees(stepper: &mut Stepper) -> Result<()> {
    activity::list_colliders(stepper)?;
    let builds_fixed = is_rebuilt(stepper, ColliderTree::Fixed);
    stepper.dispatch(kernels::UpdateFatAabbs { builds_fixed }, Dispatch::ActiveColliders)?;
    stepper.plan(PlanPoint::Trees)?;
    let storage = stepper.storage;
    for tree in ColliderTree::ALL {
        if !is_rebuilt(stepper, tree) {
            continue;
        }
        let tables = tables_of(tree);
        let items = Items {
            list: storage.get(tables.colliders),
            aabbs: storage.get(Table::NextFatAabbs),
            marks: storage.get(Table::AabbChanges),
            by_body: tree == ColliderTree::Moving && stepper.counts.has_compounds,
        };
        let planned = Planned {
            counts: storage.get(Table::Control),
            count_word: offset_of!(Control, leaves) as u32 / 4 + tree.word(),
            dispatches: storage.get(Table::Dispatches),
            first_dispatch: Dispatch::Trees.word() + tree.word() * DISPATCHES_PER_TREE,
        };
        if stepper.sorts() {
            tables.tree.build(stepper.recorder, storage, &items, &planned)?;
        } else {
            tables.tree.refit(stepper.recorder, storage, &items, &planned)?;
        }
        if tree == ColliderTree::Fixed && storage.tracks_activity() {
            stepper.recorder.dispatch(kernels::NumberLeaves, planned.size(SortDispatch::Items.word()))?;
        }
    }
    Ok(())
}

pub fn find_pairs(stepper: &mut Stepper) -> Result<()> {
    build_trees(stepper)?;
    let rebuilt_fixed = is_rebuilt(stepper, ColliderTree::Fixed);
    stepper.dispatch(kernels::FindPairs { rebuilt_fixed }, Dispatch::Queries)?;
    stepper.dispatch(kernels::FinishLongQueries { rebuilt_fixed }, Dispatch::LongQueries)?;

    let has_meshes = stepper.counts.largest_mesh > 0;
    if has_meshes {
        stepper.plan(PlanPoint::Triangles)?;
        stepper.dispatch(kernels::FindTriangles, Dispatch::AllPairs)?;
        stepper.plan(PlanPoint::LongMeshQueries)?;
        stepper.dispatch(kernels::FinishTriangles, Dispatch::LongMeshQueries)?;
    }

    stepper.dispatch(kernels::CountSurvivors, Dispatch::OldPairs)?;
    let may_have_seams = stepper.counts.may_have_seams();
    stepper.dispatch(kernels::AllotPairs { may_have_seams, has_meshes }, Dispatch::Colliders)?;
    stepper.plan(PlanPoint::Pairs)?;
    stepper.dispatch(kernels::EmitPairs, Dispatch::AllPairs)
}
