//! What the host knows when it records a step of the rigid bodies. None of it changes the result.

use super::scale::Scale;
use crate::Result;
use crate::gpu::Storage;
use crate::gpu::kernels::{self, indirect, items};
use crate::physics::{self, Dispatch, Per, PlanPoint, Report, StaleTrees, StepFlags, Table};
use crate::state::{Tick, WorldCounts};
use crate::vulkan::{KernelCall, Recorder, SharedBuffer};

/// The moving tree is sorted anew in one step of this many, and refitted in the others. A fast collider's fat AABB
/// spans its travel in a step, so a tree that is a few steps old is still of the same order of tightness.
const SORT_INTERVAL: u32 = 4;

pub struct Stepper<'a, 'b> {
    pub recorder: &'a mut Recorder<'b>,
    pub storage: &'a Storage,
    pub counts: &'a WorldCounts,
    pub tick: Tick,
    /// The step's place in its frame, by which it says that it was cancelled. Zero for rays.
    pub place: u32,
    pub stale: StaleTrees,
    pub scale: Scale,
    /// That of the last step known to have run.
    pub report: &'a Report,
    /// Whether another kind has work between the phases of a substep.
    pub kinds_share_substeps: bool,
    /// The substep that is being recorded, from zero.
    pub substep: u32,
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

    pub(super) fn has_fittings(&self) -> bool {
        self.storage.lengths[Per::Fitting] > 0
    }

    pub(super) fn has_joints(&self) -> bool {
        self.storage.lengths[Per::Joint] > 0
    }

    /// Whether the moving tree is sorted anew. In a world that tracks what is active, only the device knows its leaves.
    pub(super) fn sorts(&self) -> bool {
        let is_due = self.tick.step.number.wrapping_add(self.tick.step.stretch).is_multiple_of(SORT_INTERVAL);
        is_due || self.stale != StaleTrees::Neither || self.storage.tracks_activity()
    }

    pub(super) fn wrench_slots(&self) -> u32 {
        self.forces.map_or(0, |(_, slots)| slots)
    }

    /// Has the device turn its counts so far into the next dispatches.
    pub(super) fn plan(&mut self, point: PlanPoint) -> Result<()> {
        // Each invocation of a long search takes up to four subtrees of 256 triangles.
        let mesh_groups = self.counts.largest_mesh.div_ceil(1024 * physics::GROUP_SIZE);
        let plan = kernels::Plan {
            point,
            place: self.place,
            stale: self.stale,
            sorts: self.sorts(),
            mesh_groups,
            has_restitution: self.counts.has_restitution,
            slots: self.scale.solver_slots(),
            substep: self.substep,
        };
        self.recorder.dispatch(plan, items(1))
    }

    pub(super) fn dispatch(&mut self, kernel: impl Into<KernelCall>, size: Dispatch) -> Result<()> {
        self.dispatch_nth(kernel, size, 0)
    }

    /// For a `Dispatch` that has several entries.
    pub(super) fn dispatch_nth(&mut self, kernel: impl Into<KernelCall>, size: Dispatch, nth: u32) -> Result<()> {
        self.recorder.dispatch(kernel, indirect(self.storage.get(Table::Dispatches), size.word() + nth))
    }

    /// Dispatches nothing in a world without characters or vehicles.
    pub(super) fn for_each_controller(&mut self, kernel: impl Into<KernelCall>) -> Result<()> {
        let has_any = self.counts.has_characters || self.counts.has_wheels;
        if has_any { self.dispatch(kernel, Dispatch::Controllers) } else { Ok(()) }
    }

    /// Dispatches over all joints, unless none has had a drive, six axes or a coupling.
    pub(super) fn for_each_fitting(&mut self, kernel: impl Into<KernelCall>) -> Result<()> {
        if self.has_fittings() { self.for_each_joint(kernel) } else { Ok(()) }
    }

    /// Dispatches nothing in a world without joints.
    pub(super) fn for_each_joint(&mut self, kernel: impl Into<KernelCall>) -> Result<()> {
        if self.has_joints() { self.dispatch(kernel, Dispatch::Joints) } else { Ok(()) }
    }
}
