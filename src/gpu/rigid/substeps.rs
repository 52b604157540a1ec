//! The phases of the substeps: a few dispatches for each, or in a small world one for them all.

use super::scale::Scale;
use super::stepper::Stepper;
use super::{impacts, resolve};
use crate::Result;
use crate::gpu::kernels;
use crate::physics::{Dispatch, Per, SolverPass};
use crate::state::Phase;

/// How many substeps a lone workgroup takes in one dispatch, or zero if it takes none.
fn fused_substeps(stepper: &Stepper) -> u32 {
    let device = stepper.recorder.device();
    let is_shared = stepper.kinds_share_substeps || stepper.counts.has_wheels || stepper.has_fittings();
    if stepper.scale != Scale::Small || is_shared || !device.can_bind(&kernels::TAKE_SUBSTEPS) {
        return 0;
    }
    let work = stepper.storage.capacities[Per::Constraint].max(stepper.storage.lengths[Per::Body]).max(1);
    // Refined islands have a dispatch after each substep.
    (device.tuning().fused_work / work).min(if stepper.counts.may_strain { 1 } else { u32::MAX })
}

pub fn record_phase(stepper: &mut Stepper, phase: Phase) -> Result<()> {
    if let Phase::IntegrateVelocities { substep } = phase {
        stepper.substep = substep;
    }
    let substep = stepper.substep;
    match (phase, fused_substeps(stepper)) {
        // `begin_bodies` has started the first.
        (Phase::IntegrateVelocities { substep: 1.. }, 0) => {
            stepper.dispatch(kernels::IntegrateVelocities, Dispatch::ActiveBodies)
        }
        (Phase::Impacts, 0) => impacts::resolve(stepper),
        (Phase::Solve(pass), 0) => resolve::solve(stepper, pass),
        (Phase::IntegratePositions, 0) => {
            stepper.dispatch(kernels::IntegratePositions { substep }, Dispatch::ActiveBodies)
        }
        (Phase::Solve(SolverPass::Biased), count) if substep.is_multiple_of(count) => {
            let substeps = kernels::TakeSubsteps {
                first_substep: substep,
                end_substep: substep + count.min(stepper.tick.substeps - substep),
                has_manifolds: stepper.has_manifolds(),
                has_joints: stepper.has_joints(),
            };
            stepper.dispatch(substeps, Dispatch::Alone)
        }
        _ => Ok(()),
    }
}
