//! What the host knows when it records a step of the rigid bodies. None of it changes the result.

use super::scale::Scale;
use crate::Result;
use crate::gpu::Storage;
use crate::gpu::kernels::{self, indirect, items};
use crate::physics::{self, Dispatch, Per, PlanPoint, StaleTrees, StepFlags, Table};
use crate::state::{Tick, WorldCounts};
use crate::vulkan::{KernelCall, Recorder, SharedBuffer};

pub struct Stepper<'a, 'b> {
    pub recorder: &'a mut Recorder<'b>,
    pub storage: &'a Storage,
    pub counts: &'a WorldCounts,
    pub tick: Tick,
    /// The step's place in its frame, by which it says that it was cancelled. Zero for rays.
    pub place: u32,
    pub stale: StaleTrees,
    pub scale: Scale,
    /// Whether the last step known to have run had too many impacts for one workgroup.
    pub expects_many_impacts: bool,
    /// The renderer's forces, and the number of slots that they cover.
    pub forces: Option<(&'a SharedBuffer, u32)>,
}

impl Stepper<'_, '_> {
    pub(super) fn steps_with(&self, flags: StepFlags) -> bool {
        self.tick.step.flags().contains(flags)
    }

    pub(super) fn has_manifolds(&self) -> bool {
        self.storage.capacities[Per::Manifold] > 0
    }

    pub(super) fn has_joints(&self) -> bool {
        self.storage.lengths[Per::Joint] > 0
    }

    pub(super) fn wrench_slots(&self) -> u32 {
        self.forces.map_or(0, |(_, slots)| slots)
    }

    /// Has the device turn its counts so far into the next dispatches.
    pub(super) fn plan(&mut self, point: PlanPoint) -> Result<()> {
        // Each invocation of a long search takes up to four subtrees of 256 triangles.
        let mesh_groups = self.counts.largest_mesh.div_ceil(1024 * physics::GROUP_SIZE);
        let has_restitution = self.counts.has_restitution;
        let slots = self.scale.solver_slots();
        let plan = kernels::Plan { point, place: self.place, stale: self.stale, mesh_groups, has_restitution, slots };
        self.recorder.dispatch(plan, items(1))
    }

    pub(super) fn dispatch(&mut self, kernel: impl Into<KernelCall>, size: Dispatch) -> Result<()> {
        self.dispatch_nth(kernel, size, 0)
    }

    /// For a `Dispatch` that has several entries.
    pub(super) fn dispatch_nth(&mut self, kernel: impl Into<KernelCall>, size: Dispatch, nth: u32) -> Result<()> {
        self.recorder.dispatch(kernel, indirect(self.storage.get(Table::Dispatches), size.word() + nth))
    }

    /// Dispatches nothing in a world without joints.
    pub(super) fn for_each_joint(&mut self, kernel: impl Into<KernelCall>) -> Result<()> {
        if self.has_joints() { self.dispatch(kernel, Dispatch::Joints) } else { Ok(()) }
    }
}
