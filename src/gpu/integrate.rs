//! The passes over bodies.

use super::kernels::{Kernel, Slot};
use super::step::Stepper;
use crate::physics::{LAUNCH_BODIES, PLAN_BEGIN};
use crate::{Result, Stage};

pub fn begin(stepper: &mut Stepper) -> Result<()> {
    // With no forces the kernel reads none, and any buffer will do.
    let (wrenches, slots) = stepper.forces.unwrap_or((stepper.storage.get(Slot::Loads), 0));
    stepper.recorder.bind(Slot::Wrenches, wrenches);
    stepper.recorder.mark(Some(Stage::Integrate));
    stepper.plan(PLAN_BEGIN)?;
    stepper.launch(Kernel::BeginBodies, LAUNCH_BODIES, [slots])
}

pub fn velocities(stepper: &mut Stepper) -> Result<()> {
    for_each_body(stepper, Kernel::IntegrateVelocities)
}

pub fn positions(stepper: &mut Stepper) -> Result<()> {
    for_each_body(stepper, Kernel::IntegratePositions)
}

pub fn finish(stepper: &mut Stepper) -> Result<()> {
    for_each_body(stepper, Kernel::FinishBodies)
}

fn for_each_body(stepper: &mut Stepper, kernel: Kernel) -> Result<()> {
    stepper.recorder.mark(Some(Stage::Integrate));
    stepper.launch(kernel, LAUNCH_BODIES, [])
}
