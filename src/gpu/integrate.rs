//! The passes over bodies.

use super::kernels::{Kernel, Slot};
use super::step::Stepper;
use crate::physics::{LAUNCH_BODIES, PLAN_BEGIN};
use crate::{Result, Stage};

pub fn ready(stepper: &mut Stepper) -> Result<()> {
    // With no forces the kernel reads none, and any buffer will do.
    let (wrenches, slots) = stepper.forces.unwrap_or((stepper.storage.get(Slot::Loads), 0));
    stepper.recorder.bind(Slot::Wrenches, wrenches);
    stepper.recorder.mark(Some(Stage::Integrate));
    stepper.plan(PLAN_BEGIN)?;
    stepper.launch(Kernel::ReadyBodies, LAUNCH_BODIES, [slots])
}

pub fn begin(stepper: &mut Stepper) -> Result<()> {
    stepper.recorder.mark(Some(Stage::Integrate));
    stepper.launch(Kernel::BeginBodies, LAUNCH_BODIES, [stepper.forces.map_or(0, |(_, slots)| slots)])
}

pub fn velocities(stepper: &mut Stepper) -> Result<()> {
    for_each_body(stepper, Kernel::IntegrateVelocities)
}

pub fn positions(stepper: &mut Stepper) -> Result<()> {
    for_each_body(stepper, Kernel::IntegratePositions)
}

pub fn finish(stepper: &mut Stepper, rest_span: Option<f32>) -> Result<()> {
    stepper.recorder.mark(Some(Stage::Integrate));
    stepper.launch(Kernel::FinishBodies, LAUNCH_BODIES, [rest_span.map_or(0, f32::to_bits)])
}

fn for_each_body(stepper: &mut Stepper, kernel: Kernel) -> Result<()> {
    stepper.recorder.mark(Some(Stage::Integrate));
    stepper.launch(kernel, LAUNCH_BODIES, [])
}
