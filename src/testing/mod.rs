//! What the tests in `tests/` need beyond the public API. It is not stable.

#![allow(missing_docs)]

mod broad_phase;
mod control_flow;
mod driver;
mod lanes;
pub mod spatial;
pub mod stopwatch;
pub mod traffic;

pub use broad_phase::{BroadPhase, Proxy, SPECULATIVE_DISTANCE, step_broad_phase};
pub use control_flow::ControlFlow;
pub use driver::*;
pub use lanes::results_of_four_lanes;

use glam::{Quat, Vec3};

use crate::gpu::draw::Source;
use crate::physics::{ColliderTree, Control, DirtySet, Table};
use crate::vulkan::Usage;
use crate::{BodyId, Error, Result, Snapshot, World};

/// The bodies, the colliders, the leaves of the moving tree and the pairs that a world's last step worked on, if that
/// was on a GPU and tracked what is active.
pub fn visited_by_last_step(world: &World) -> Result<[u32; 4]> {
    let (Source::Device(storage), Some(gpu)) = (world.engine.source(), world.gpu()) else {
        return Err(Error::NoGpu("the world is on the CPU".into()));
    };
    let mut resources = gpu.resource_pool();
    let mut recorder = resources.recorder();
    let control = recorder.download(storage.get(Table::Control), Table::Control.bytes(1))?;
    let recorded = recorder.finish()?;
    resources.run(recorded, &mut Usage::default())?;
    let Control { active_bodies, active_colliders, leaves, report, .. }: Control = control.read(1)[0];
    Ok([active_bodies, active_colliders, leaves[ColliderTree::Moving as usize], report.kept.pairs])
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
