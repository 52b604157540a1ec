//! Has a step tell of what has come to touch, or ceased to.

use super::kernels::Kernel;
use super::step::Stepper;
use crate::Result;
use crate::physics::{LAUNCH_CONTACTS, LAUNCH_NEXT_PAIRS};

pub fn report_touches(stepper: &mut Stepper) -> Result<()> {
    if stepper.census.reporters > 0 {
        stepper.launch(Kernel::ReportContacts, LAUNCH_CONTACTS, [])?;
    }
    if stepper.census.sensors > 0 {
        stepper.launch(Kernel::Sense, LAUNCH_NEXT_PAIRS, [])?;
    }
    Ok(())
}
