//! Colours the constraints, and solves them.

use super::stepper::Stepper;
use crate::Result;
use crate::gpu::kernels;
use crate::physics::{COLOURING_ROUNDS, COLOURS, ConstraintType, Dispatch, OVERFLOW_COLOUR, PlanPoint, SolverPass};
use crate::vulkan::{Device, KernelCall};

/// Enough invocations to take a small world's colour at once, and few enough for their registers.
const FUSED_GROUP_SIZE: u32 = 256;
/// A software driver runs a workgroup on one thread, and spends as long on an idle invocation as on a busy one.
const SOFTWARE_FUSED_GROUP_SIZE: u32 = 32;

pub fn colour(stepper: &mut Stepper) -> Result<()> {
    for round in 0..COLOURING_ROUNDS {
        stepper.dispatch(kernels::BidForColours { round }, Dispatch::Uncoloured)?;
        stepper.dispatch(kernels::AwardColours { round }, Dispatch::Uncoloured)?;
    }
    stepper.dispatch(kernels::CountColours, Dispatch::Contacts)?;
    stepper.for_each_joint(kernels::CountJoints)?;
    stepper.plan(PlanPoint::Colours)
}

pub fn prepare(stepper: &mut Stepper) -> Result<()> {
    stepper.for_each_joint(kernels::PrepareJoints)?;
    stepper.dispatch(kernels::PrepareContacts { has_manifolds: stepper.has_manifolds() }, Dispatch::Contacts)
}

pub fn solve(stepper: &mut Stepper, pass: SolverPass) -> Result<()> {
    let types = constraint_types(stepper);
    if stepper.fused {
        let kernel = KernelCall::from(kernels::SolveFused { types, pass });
        return stepper.dispatch(kernel.with_group_size(fused_group_size(stepper.recorder.device())), Dispatch::Fused);
    }
    let solve_colour = |stepper: &mut Stepper, colour| {
        stepper.dispatch_nth(kernels::SolveColour { colour, types, pass }, Dispatch::Colours, colour)
    };
    solve_colour(stepper, OVERFLOW_COLOUR)?;
    stepper.dispatch(kernels::MergeOverflow, Dispatch::OverflowBodies)?;
    (0..COLOURS).try_for_each(|colour| solve_colour(stepper, colour))
}

/// A bit for each type of constraint that the world can have.
pub fn constraint_types(stepper: &Stepper) -> u32 {
    let may_occur = |constraint: &ConstraintType| match constraint {
        ConstraintType::Point => true,
        ConstraintType::Manifold => stepper.has_manifolds(),
        ConstraintType::Joint => stepper.has_joints(),
    };
    ConstraintType::ALL.into_iter().filter(may_occur).map(|constraint| 1 << constraint.word()).sum()
}

fn fused_group_size(device: &Device) -> u32 {
    let wanted = if device.software { SOFTWARE_FUSED_GROUP_SIZE } else { FUSED_GROUP_SIZE };
    wanted.min(device.limits.max_compute_work_group_invocations).min(device.limits.max_compute_work_group_size[0])
}
