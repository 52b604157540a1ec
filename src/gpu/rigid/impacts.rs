//! Resolves the bounces of one substep. How the passes are divided among dispatches changes no result.

use super::resolve::constraint_types;
use super::stepper::Stepper;
use crate::Result;
use crate::gpu::kernels::ResolveImpacts;
use crate::physics::{Dispatch, GROUP_SIZE, IMPACT_PASS_GOALS, IMPACT_PASSES, Per, PlanPoint};

/// With room for no more constraints than this, one workgroup takes every pass, and ends early if nothing bounces.
const FUSED_CAPACITY: u32 = 32 * GROUP_SIZE;
/// Impacts are counted with a delay, so a lone workgroup may meet far more. Lavapipe ends an invocation's loops after
/// 65,535 iterations in all, and so gets only this many passes at a time.
const SOFTWARE_PASSES: u32 = IMPACT_PASSES.div_ceil(3);

pub fn resolve(stepper: &mut Stepper) -> Result<()> {
    if !stepper.counts.may_have_impacts() {
        return Ok(());
    }
    let types = constraint_types(stepper);
    let passes = |first_pass: u32, count: u32| ResolveImpacts {
        types,
        first_pass,
        end_pass: IMPACT_PASSES.min(first_pass + count),
    };
    if stepper.storage.capacities[Per::Constraint] <= FUSED_CAPACITY {
        return stepper.dispatch(passes(0, IMPACT_PASSES), Dispatch::FewImpacts);
    }
    (0..IMPACT_PASS_GOALS).try_for_each(|pass| stepper.dispatch(passes(pass, 1), Dispatch::ImpactSearch))?;
    let (count, size) = if stepper.expects_many_impacts {
        stepper.plan(PlanPoint::Impacts)?;
        (1, Dispatch::Impacts)
    } else {
        (if stepper.recorder.device().software { SOFTWARE_PASSES } else { IMPACT_PASSES }, Dispatch::FewImpacts)
    };
    (IMPACT_PASS_GOALS..IMPACT_PASSES)
        .step_by(count as usize)
        .try_for_each(|pass| stepper.dispatch(passes(pass, count), size))
}
