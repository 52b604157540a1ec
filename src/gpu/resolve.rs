//! Colours the contacts, and solves them.

use super::kernels::{Kernel, Variant};
use super::step::Stepper;
use crate::physics::*;
use crate::{Result, Stage};

/// Enough invocations to take a small world's colour at once, and few enough for their registers.
const FUSED_GROUP_SIZE: u32 = 256;
/// A software driver runs a workgroup on one thread, and spends as long on an idle invocation as on a busy one.
const SOFTWARE_FUSED_GROUP_SIZE: u32 = 32;

fn for_forms(stepper: &Stepper, kernel: Kernel) -> Variant {
    Variant { elaborate: stepper.has_patches(), ..kernel.into() }
}

pub fn prepare(stepper: &mut Stepper) -> Result<()> {
    stepper.recorder.mark(Some(Stage::Resolve));
    for round in 0..COLOURING_ROUNDS {
        stepper.launch(Kernel::BidForColours, LAUNCH_UNCOLOURED, [round])?;
        stepper.launch(Kernel::SettleColours, LAUNCH_UNCOLOURED, [round])?;
    }
    stepper.launch(Kernel::CountColours, LAUNCH_CONTACTS, [])?;
    for_each_joint(stepper, Kernel::CountJoints)?;
    stepper.plan(PLAN_COLOURS)?;
    for_each_joint(stepper, Kernel::PrepareJoints)?;
    stepper.launch(for_forms(stepper, Kernel::PrepareRows), LAUNCH_CONTACTS, [])?;
    sweep(stepper, PASS_WARM_START)
}

pub fn sweep(stepper: &mut Stepper, pass: u32) -> Result<()> {
    stepper.recorder.mark(Some(Stage::Resolve));
    let joints = stepper.has_joints();
    if stepper.fused {
        let device = stepper.recorder.device();
        let (limits, wanted) =
            (&device.limits, if device.software { SOFTWARE_FUSED_GROUP_SIZE } else { FUSED_GROUP_SIZE });
        let group_size =
            wanted.min(limits.max_compute_work_group_invocations).min(limits.max_compute_work_group_size[0]);
        return stepper.launch(
            Variant { pass, joints, group_size, ..for_forms(stepper, Kernel::SweepFused) },
            LAUNCH_FUSED,
            [],
        );
    }
    let kernel = Variant { pass, joints, ..for_forms(stepper, Kernel::SweepColour) };
    stepper.launch(kernel, LAUNCH_COLOURS + CROWDED, [CROWDED])?;
    stepper.launch(Kernel::MergeCrowds, LAUNCH_CROWDED_BODIES, [])?;
    (0..COLOURS).try_for_each(|colour| stepper.launch(kernel, LAUNCH_COLOURS + colour, [colour]))
}

pub fn remember(stepper: &mut Stepper) -> Result<()> {
    stepper.launch(Kernel::RememberContacts, LAUNCH_CONTACTS, [])
}

pub fn for_each_joint(stepper: &mut Stepper, kernel: Kernel) -> Result<()> {
    if stepper.has_joints() { stepper.launch(kernel, LAUNCH_JOINTS, []) } else { Ok(()) }
}
