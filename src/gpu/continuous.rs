//! Continuous collision, before the solver and after it.

use super::kernels::Kernel;
use super::step::Stepper;
use crate::physics::{LAUNCH_COLLIDERS, LAUNCH_SWIFT_PAIRS, STEP_CONTINUOUS};
use crate::{Result, Stage};

pub fn sweep_pairs(stepper: &mut Stepper) -> Result<()> {
    launch_if_on(stepper, Stage::NarrowPhase, Kernel::SweepPairs, LAUNCH_SWIFT_PAIRS)
}

pub fn stop_tunnellers(stepper: &mut Stepper) -> Result<()> {
    launch_if_on(stepper, Stage::Integrate, Kernel::StopTunnellers, LAUNCH_COLLIDERS)
}

fn launch_if_on(stepper: &mut Stepper, stage: Stage, kernel: Kernel, launch: u32) -> Result<()> {
    stepper.recorder.mark(Some(stage));
    if stepper.has_trait(STEP_CONTINUOUS) { stepper.launch(kernel, launch, []) } else { Ok(()) }
}
