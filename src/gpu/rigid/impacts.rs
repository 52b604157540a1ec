//! Resolves the bounces of one substep. How the passes are divided among dispatches changes no result.

use super::scale::Scale;
use super::stepper::Stepper;
use crate::Result;
use crate::gpu::kernels::ResolveImpacts;
use crate::physics::{Dispatch, GROUP_SIZE, IMPACT_PASS_GOALS, IMPACT_PASSES, Per, PlanPoint};

/// With room for no more constraints than this, one workgroup takes every pass, and ends early if nothing bounces.
const FUSED_CAPACITY: u32 = 32 * GROUP_SIZE;

pub fn resolve(stepper: &mut Stepper) -> Result<()> {
    if !stepper.counts.may_have_impacts() {
        return Ok(());
    }
    let has_manifolds = stepper.has_manifolds();
    let has_joints = stepper.has_joints();
    let passes = |first_pass: u32, count: u32, size: Dispatch| ResolveImpacts {
        has_manifolds,
        has_joints,
        first_pass,
        end_pass: IMPACT_PASSES.min(first_pass + count),
        is_alone: size == Dispatch::FewImpacts,
    };
    if stepper.storage.capacities[Per::Constraint] <= FUSED_CAPACITY {
        return stepper.dispatch(passes(0, IMPACT_PASSES, Dispatch::FewImpacts), Dispatch::FewImpacts);
    }
    let search = Dispatch::ImpactSearch;
    (0..IMPACT_PASS_GOALS).try_for_each(|pass| stepper.dispatch(passes(pass, 1, search), search))?;
    let (count, size) = if stepper.expects_many_impacts || stepper.scale == Scale::Vast {
        stepper.plan(PlanPoint::Impacts)?;
        (1, Dispatch::Impacts)
    } else {
        // Impacts are counted with a delay, so the one workgroup may meet far more.
        (IMPACT_PASSES.min(stepper.recorder.device().tuning().impact_passes), Dispatch::FewImpacts)
    };
    (IMPACT_PASS_GOALS..IMPACT_PASSES)
        .step_by(count as usize)
        .try_for_each(|pass| stepper.dispatch(passes(pass, count, size), size))
}
