//! Resolves the bounces of one substep. How the passes are divided among dispatches changes no result.

use super::scale::Scale;
use super::stepper::Stepper;
use crate::Result;
use crate::gpu::kernels::ResolveImpacts;
use crate::physics::{Dispatch, GROUP_SIZE, IMPACT_PASS_GOALS, IMPACT_PASSES, Per, PlanPoint};

/// With room for no more constraints than this, one dispatch may take every pass on any driver.
const FUSED_CAPACITY: u32 = 32 * GROUP_SIZE;

pub fn resolve(stepper: &mut Stepper) -> Result<()> {
    if !stepper.counts.may_have_impacts() {
        return Ok(());
    }
    let (has_manifolds, has_joints, substep) = (stepper.has_manifolds(), stepper.has_joints(), stepper.substep);
    let is_tiny = stepper.storage.capacities[Per::Constraint] <= FUSED_CAPACITY;
    // Impacts are counted with a delay, so a lone workgroup may meet far more.
    let lone_passes = if is_tiny { IMPACT_PASSES } else { stepper.recorder.device().tuning().impact_passes };
    let solves_wide = !is_tiny && (stepper.report.had_many_impacts() || stepper.scale == Scale::Vast);
    let searches_wide = solves_wide || (!is_tiny && stepper.report.had_many_searched());

    let mut first_pass = 0;
    while first_pass < IMPACT_PASSES {
        let (count, size) = match first_pass {
            ..IMPACT_PASS_GOALS if searches_wide => (1, Dispatch::ImpactSearch),
            _ if solves_wide => (1, Dispatch::Impacts),
            _ => (lone_passes.min(IMPACT_PASSES - first_pass), Dispatch::FewImpacts),
        };
        if solves_wide && first_pass == IMPACT_PASS_GOALS {
            stepper.plan(PlanPoint::Impacts)?;
        }
        let end_pass = first_pass + count;
        stepper.dispatch(ResolveImpacts { has_manifolds, has_joints, substep, first_pass, end_pass }, size)?;
        first_pass = end_pass;
    }
    Ok(())
}
