//! What the tests in `tests/` need beyond the public API. It is not stable.

#![allow(missing_docs)]

mod broad_phase;
mod control_flow;
mod driver;
mod lanes;
pub mod spatial;

pub use broad_phase::{BroadPhase, Proxy, SPECULATIVE_DISTANCE, step_broad_phase};
pub use control_flow::ControlFlow;
pub use driver::*;
pub use lanes::results_of_four_lanes;

use glam::{Quat, Vec3};

use crate::physics::{DirtySet, Table};
use crate::{BodyId, Snapshot, World};

/// The size in bytes of a record of the table that the GLSL declares under this name.
pub fn record_size(name: &str) -> Option<u64> {
    Table::ALL.into_iter().find(|table| table.info().name == name).map(|table| table.bytes(1))
}

/// A body's principal moments of inertia, and their axes in the body's frame.
pub fn inertia(world: &World, body: BodyId) -> (Vec3, Quat) {
    let properties = &world.engine.scene().body_properties[body.slot as usize];
    (properties.inertia.into(), Quat::from_array(properties.inertia_frame))
}

/// How many runs of records, of fat AABBs and of pairs two snapshots do not share, if the CPU made both.
pub fn unshared_runs(one: &Snapshot, other: &Snapshot) -> Option<usize> {
    let (one, other) = (one.0.frozen.as_ref()?, other.0.frozen.as_ref()?);
    let mut runs: [DirtySet; 5] = Default::default();
    let [fat_aabbs, pages, records @ ..] = &mut runs;
    one.fat_aabbs.add_unshared(&other.fat_aabbs, fat_aabbs);
    one.pages.add_unshared(&other.pages, pages);
    for ((own, others), runs) in one.records.iter().zip(&other.records).zip(records) {
        own.runs.add_unshared(&others.runs, runs);
    }
    Some(runs.iter().map(DirtySet::count).sum())
}
