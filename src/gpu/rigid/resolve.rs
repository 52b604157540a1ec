//! Colours the constraints, and solves them.

use super::stepper::Stepper;
use crate::Result;
use crate::gpu::kernels;
use crate::physics::{COLOURING_ROUNDS, ColliderFlags, Dispatch, PlanPoint, SolverPass};

pub fn colour(stepper: &mut Stepper) -> Result<()> {
    let first_round = stepper.scale.wide_colouring_rounds();
    let finishes_alone = first_round < COLOURING_ROUNDS;
    for round in 0..first_round {
        let lists_losers = finishes_alone && round + 1 == first_round;
        stepper.dispatch(kernels::BidForColours { round }, Dispatch::Uncoloured)?;
        stepper.dispatch(kernels::AwardColours { round, lists_losers }, Dispatch::Uncoloured)?;
    }
    if finishes_alone {
        stepper.dispatch(kernels::FinishColouring { first_round }, Dispatch::FewUncoloured)?;
    }
    stepper.dispatch(kernels::CountColours, Dispatch::Contacts)?;
    stepper.for_each_joint(kernels::CountJoints)?;
    stepper.plan(PlanPoint::Colours)
}

pub fn prepare(stepper: &mut Stepper) -> Result<()> {
    stepper.for_each_joint(kernels::PrepareJoints)?;
    stepper.for_each_fitting(kernels::PrepareFittings)?;
    let has_surfaces = stepper.counts.has(ColliderFlags::SURFACE);
    stepper
        .dispatch(kernels::PrepareContacts { has_surfaces, has_manifolds: stepper.has_manifolds() }, Dispatch::Contacts)
}

pub fn solve(stepper: &mut Stepper, pass: SolverPass) -> Result<()> {
    let (has_manifolds, has_joints) = (stepper.has_manifolds(), stepper.has_joints());
    if pass == SolverPass::WarmStart {
        stepper.dispatch(kernels::WarmStart { of_bodies: false, has_manifolds, has_joints }, Dispatch::Overflow)?;
        return stepper
            .dispatch(kernels::WarmStart { of_bodies: true, has_manifolds, has_joints }, Dispatch::ActiveBodies);
    }
    let (relaxes, has_fittings) = (pass == SolverPass::Relax, stepper.has_fittings());
    (0..stepper.scale.solver_slots()).try_for_each(|slot| {
        stepper.dispatch_nth(
            kernels::SolveStages { slot, has_manifolds, has_joints, has_fittings, relaxes },
            Dispatch::Solver,
            slot,
        )
    })
}

pub fn store_impulses(stepper: &mut Stepper) -> Result<()> {
    stepper.for_each_fitting(kernels::StoreFittings)?;
    stepper.dispatch(kernels::StoreContacts { has_manifolds: stepper.has_manifolds() }, Dispatch::Stored)?;
    if stepper.counts.has(ColliderFlags::SURFACE) {
        stepper.dispatch(kernels::StoreTorques { has_manifolds: stepper.has_manifolds() }, Dispatch::Contacts)?;
    }
    Ok(())
}
