//! Turns pairs into contacts.

use super::scale::Scale;
use super::stepper::Stepper;
use crate::Result;
use crate::gpu::kernels;
use crate::physics::{ColliderFlags, Dispatch, PlanPoint, StepFlags};

fn find_times_of_impact(stepper: &mut Stepper) -> Result<()> {
    let takes_all = stepper.scale == Scale::Small;
    stepper.dispatch(kernels::FindTimesOfImpact { with_epa: takes_all, takes_all }, Dispatch::FastPairs)?;
    if !takes_all {
        stepper.dispatch(kernels::FindTimesOfImpact { with_epa: true, takes_all }, Dispatch::DeepImpactTimes)?;
    }
    Ok(())
}

pub fn update_contacts(stepper: &mut Stepper) -> Result<()> {
    let counts = stepper.counts;
    if stepper.steps_with(StepFlags::CONTINUOUS) {
        find_times_of_impact(stepper)?;
    }
    stepper.dispatch(kernels::UpdateContacts, Dispatch::NextPairs)?;
    if stepper.has_manifolds() {
        stepper.plan(PlanPoint::FullTests)?;
    }
    if counts.moving_cuboids > 0 {
        stepper.dispatch(kernels::CollideCuboids, Dispatch::CuboidPairs)?;
    }
    if stepper.has_manifolds() && counts.has_convex_pairs {
        // The second has workgroups to spare, which cost less than planning it would.
        stepper.dispatch(kernels::CollideConvexes { with_epa: false }, Dispatch::ConvexPairs)?;
        stepper.dispatch(kernels::CollideConvexes { with_epa: true }, Dispatch::ConvexPairs)?;
    }
    let any_reports = counts.reporters > 0;
    if stepper.steps_with(StepFlags::SLEEPING) || any_reports || counts.sensors > 0 {
        stepper.dispatch(kernels::ReviewPairs { any_reports }, Dispatch::AllPairs)?;
    }
    stepper.for_each_joint(kernels::EnlistJoints)?;
    stepper.plan(PlanPoint::Commit)
}

pub fn apply_materials(stepper: &mut Stepper) -> Result<()> {
    if stepper.counts.has(ColliderFlags::COMBINES | ColliderFlags::ONE_WAY) {
        stepper.dispatch(kernels::ApplyMaterials, Dispatch::Contacts)?;
    }
    Ok(())
}

pub fn bury_seams(stepper: &mut Stepper) -> Result<()> {
    if !stepper.counts.may_have_seams() {
        return Ok(());
    }
    let has_compounds = stepper.counts.has_compounds;
    stepper.dispatch(kernels::FindPlanes { has_compounds }, Dispatch::Contacts)?;
    stepper.dispatch(kernels::BurySeams { has_compounds }, Dispatch::Contacts)?;
    if stepper.counts.largest_mesh > 0 {
        stepper.dispatch(kernels::ElectSupports, Dispatch::Contacts)?;
    }
    Ok(())
}
