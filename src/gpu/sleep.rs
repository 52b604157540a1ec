//! Finds the islands, and puts those to sleep that may.

use super::kernels::Kernel;
use super::step::Stepper;
use crate::Result;
use crate::physics::{LAUNCH_BODIES, LAUNCH_LINKS};

pub fn settle(stepper: &mut Stepper) -> Result<()> {
    stepper.launch(Kernel::LinkIslands, LAUNCH_LINKS, [])?;
    stepper.launch(Kernel::FallAsleep, LAUNCH_BODIES, [])
}
