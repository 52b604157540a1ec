//! Passing over what is fixed or asleep; see `shaders/shared/device/activity.glsl`. A world that does not track its
//! activity records none of this.

use super::stepper::Stepper;
use crate::Result;
use crate::gpu::kernels;
use crate::physics::{Dispatch, PlanPoint};

/// Before the fat AABBs are renewed.
pub fn list_colliders(stepper: &mut Stepper) -> Result<()> {
    if !stepper.storage.tracks_activity() {
        return Ok(());
    }
    let is_step = stepper.place != 0;
    stepper.dispatch(kernels::ListColliders { stale: stepper.stale, is_step }, Dispatch::Colliders)?;
    stepper.plan(PlanPoint::ActiveColliders)?;
    if is_step && stepper.storage.has_sleeping_set() {
        stepper.dispatch(kernels::ActivatePairs, Dispatch::SleepingPairs)?;
    }
    Ok(())
}

/// Once the step is known to fit, and before bodies wake.
pub fn list_bodies(stepper: &mut Stepper) -> Result<()> {
    if stepper.storage.has_sleeping_set() {
        stepper.dispatch(kernels::DeactivatePairs, Dispatch::DeactivatedPairs)?;
    }
    if stepper.storage.tracks_activity() {
        stepper.dispatch(kernels::ListBodies, Dispatch::Bodies)?;
        stepper.plan(PlanPoint::ActiveBodies)?;
    }
    Ok(())
}

/// After bodies have woken.
pub fn activate_woken(stepper: &mut Stepper) -> Result<()> {
    if !stepper.storage.has_sleeping_set() {
        return Ok(());
    }
    stepper.dispatch(kernels::CatchUpWoken, Dispatch::Woken)?;
    stepper.dispatch(kernels::ActivateContacts, Dispatch::SleepingPairs)?;
    stepper.plan(PlanPoint::Woken)
}
