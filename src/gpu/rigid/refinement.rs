//! Finds the strained islands, and takes their substeps in finer ones.

use super::scale::Scale;
use super::stepper::Stepper;
use crate::Result;
use crate::gpu::kernels;
use crate::physics::{Dispatch, STRAIN_PASSES, StrainPass};

pub fn find_strain(stepper: &mut Stepper) -> Result<()> {
    if !stepper.counts.may_strain {
        return Ok(());
    }
    if stepper.scale == Scale::Small {
        return stepper.dispatch(kernels::FindStrain { first_pass: 0, end_pass: STRAIN_PASSES }, Dispatch::Alone);
    }
    (0..STRAIN_PASSES).try_for_each(|pass| {
        let size = match StrainPass::from_word(pass) {
            StrainPass::Measure => Dispatch::Constraints,
            StrainPass::Meet => Dispatch::ActiveBodies,
            _ => Dispatch::Strained,
        };
        stepper.dispatch(kernels::FindStrain { first_pass: pass, end_pass: pass + 1 }, size)
    })
}

pub fn take_fine_substeps(stepper: &mut Stepper) -> Result<()> {
    if !stepper.counts.may_strain {
        return Ok(());
    }
    let kernel = kernels::TakeFineSubsteps {
        substep: stepper.substep,
        has_joints: stepper.has_joints(),
        has_fittings: stepper.has_fittings(),
    };
    stepper.dispatch(kernel, Dispatch::RefinedIslands)
}
