//! Turns pairs into contacts.

use super::kernels::Kernel;
use super::step::Stepper;
use crate::physics::{
    LAUNCH_ALL_PAIRS, LAUNCH_BOX_PAIRS, LAUNCH_CONVEX_PAIRS, LAUNCH_NEXT_PAIRS, PLAN_BOXES, PLAN_COMMIT, STEP_SLEEPING,
};
use crate::{Result, Stage};

pub fn update_contacts(stepper: &mut Stepper) -> Result<()> {
    stepper.recorder.mark(Some(Stage::NarrowPhase));
    stepper.launch(Kernel::UpdateContacts, LAUNCH_NEXT_PAIRS, [])?;
    if stepper.has_patches() {
        stepper.plan(PLAN_BOXES)?;
    }
    if stepper.census.moving_cuboids > 0 {
        stepper.launch(Kernel::CollideCuboids, LAUNCH_BOX_PAIRS, [])?;
    }
    if stepper.has_patches() && stepper.census.has_other_shapes {
        stepper.launch(Kernel::CollideConvexes, LAUNCH_CONVEX_PAIRS, [])?;
    }
    let reports = stepper.census.reporters > 0;
    if stepper.has_trait(STEP_SLEEPING) || reports || stepper.census.sensors > 0 {
        stepper.launch(Kernel::ReviewPairs, LAUNCH_ALL_PAIRS, [reports.into()])?;
    }
    super::resolve::for_each_joint(stepper, Kernel::EnlistJoints)?;
    stepper.plan(PLAN_COMMIT)
}
