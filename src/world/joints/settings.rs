//! Checking and making a change to a joint.

use crate::physics::{JointFlags, JointSettings, table};
use crate::rigid::{Joint, JointSetting};
use crate::world::at_step::Mode;
use crate::{Error, Result, World};

fn changed(mut joint: Joint, setting: JointSetting) -> Result<Joint> {
    use JointSetting::*;
    match setting {
        Limits(min, max) => joint.limits = Some((min, max)),
        ConeLimit(max_angle) => joint.cone = Some(max_angle),
        TwistLimits(min, max) => joint.twist_limits = Some((min, max)),
        ClearLimits => (joint.limits, joint.twist_limits, joint.cone) = (None, None, None),
        Motor(speed, max_effort) => joint.motor = Some((speed, max_effort)),
        ClearMotor => joint.motor = None,
        Spring(hertz, damping_ratio) => joint.spring = Some((hertz, damping_ratio)),
        ClearSpring => joint.spring = None,
        Rest(measure) => joint.rest = Some(measure),
        BreakForce(force) => joint.break_force = Some(force),
        BreakTorque(torque) => joint.break_torque = Some(torque),
        ClearBreaking => (joint.break_force, joint.break_torque) = (None, None),
        CollideConnected(collides) => joint.collides = collides,
        LocalFrames(anchor_a, rotation_a, anchor_b, rotation_b) => {
            joint = joint.local_frames(anchor_a, rotation_a, anchor_b, rotation_b);
        }
        Drive(target, hertz, damping_ratio, max_torque) => {
            joint = joint.drive(target, hertz, damping_ratio, max_torque)
        }
        DriveTarget(target) => {
            let no_drive = Error::Unavailable {
                what: "a target for a joint that has no drive",
                instead: "give it one with set_drive",
            };
            joint.drive.as_mut().ok_or(no_drive)?.target = target
        }
        ClearDrive => joint.drive = None,
        Free(axes) => joint = joint.free(axes),
        Range(axes, min, max, spring) => joint = joint.ranged(axes, min, max, spring),
        AxisDrive(axes, position, speed, spring, max_effort) => {
            joint = joint.axis_drive(axes, position, speed, spring, max_effort)
        }
        Ratio(ratio) => {
            joint.coupling.as_mut().ok_or(Error::WrongJoint { field: "a ratio", kind: joint.kind })?.ratio = ratio
        }
    }
    Ok(joint)
}

impl World {
    pub(in crate::world) fn set_on_joint(&mut self, slot: u32, setting: JointSetting, mode: Mode) -> Result<()> {
        let old = self.engine.scene().joint_settings[slot as usize];
        let joint = changed(self.joints.descriptions[slot as usize].clone(), setting)?;
        let settings = JointSettings {
            next_of_a: old.next_of_a,
            next_of_b: old.next_of_b,
            generation: old.generation,
            ..joint.settings(old.rest)?
        };
        let frames =
            matches!(setting, JointSetting::LocalFrames(..)).then(|| joint.frames(self.engine.scene())).transpose()?;
        let fittings = joint.fittings()?;
        if mode == Mode::Check {
            return Ok(());
        }
        let is_reframed = frames.is_some_and(|frames| self.engine.write_if_changed(table::JOINT_FRAMES, slot, frames));
        let is_reset = self.engine.write_if_changed(table::JOINT_SETTINGS, slot, settings);
        if (old.flags() ^ settings.flags()).contains(JointFlags::FITTED) {
            self.engine.write(table::FITTING_STATES, slot, bytemuck::Zeroable::zeroed(), false);
        }
        if self.write_fittings(slot, &fittings) || is_reset || is_reframed {
            self.wake_both(joint.bodies);
        }
        if joint.collides != self.joints.descriptions[slot as usize].collides {
            self.refresh_pairs_of(&joint.clone().collide_connected(false));
        }
        self.joints.descriptions[slot as usize] = joint;
        Ok(())
    }
}
