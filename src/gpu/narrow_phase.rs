//! Turns pairs into contacts.

use super::kernels::Kernel;
use super::step::Stepper;
use crate::physics::{LAUNCH_BOX_PAIRS, LAUNCH_NEXT_PAIRS, PLAN_BOXES, PLAN_COMMIT};
use crate::{Result, Stage};

pub fn update_contacts(stepper: &mut Stepper) -> Result<()> {
    stepper.recorder.mark(Some(Stage::NarrowPhase));
    stepper.launch(Kernel::UpdateContacts, LAUNCH_NEXT_PAIRS, [])?;
    if stepper.has_patches() {
        stepper.plan(PLAN_BOXES)?;
        stepper.launch(Kernel::CollideCuboids, LAUNCH_BOX_PAIRS, [])?;
    }
    stepper.plan(PLAN_COMMIT)
}
