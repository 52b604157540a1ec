//! Characters and vehicles. A world without them records none of this.

use super::stepper::Stepper;
use crate::Result;
use crate::gpu::kernels;
use crate::physics::Dispatch;

pub fn steer(stepper: &mut Stepper) -> Result<()> {
    if stepper.counts.has_characters {
        stepper.dispatch(kernels::AimCharacters, Dispatch::Controllers)?;
        stepper.dispatch(kernels::SteerCharacters, Dispatch::Controllers)?;
    }
    if stepper.counts.has_wheels {
        stepper.dispatch(kernels::CastWheels, Dispatch::Controllers)?;
    }
    stepper.for_each_controller(kernels::StartControllers)?;
    stepper.for_each_controller(kernels::MergeControllers)
}

pub fn solve_wheels(stepper: &mut Stepper, substep: u32) -> Result<()> {
    if stepper.counts.has_wheels {
        stepper.dispatch(kernels::SolveWheels { substep }, Dispatch::Controllers)?;
        stepper.dispatch(kernels::MergeControllers, Dispatch::Controllers)?;
    }
    Ok(())
}

pub fn store(stepper: &mut Stepper) -> Result<()> {
    if stepper.counts.has_characters {
        stepper.dispatch(kernels::FindFootings, Dispatch::Controllers)?;
    }
    stepper.for_each_controller(kernels::StoreControllers)
}
