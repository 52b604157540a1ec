//! Checking and making a change to a joint.

use crate::physics::{JointSettings, table};
use crate::rigid::{Joint, JointSetting};
use crate::world::at_step::Mode;
use crate::{Result, World};

fn changed(mut joint: Joint, setting: JointSetting) -> Joint {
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
            return joint.local_frames(anchor_a, rotation_a, anchor_b, rotation_b);
        }
    }
    joint
}

impl World {
    pub(in crate::world) fn set_on_joint(&mut self, slot: u32, setting: JointSetting, mode: Mode) -> Result<()> {
        let old = self.engine.scene().joint_settings[slot as usize];
        let joint = changed(self.joints.descriptions[slot as usize].clone(), setting);
        let settings = JointSettings {
            next_of_a: old.next_of_a,
            next_of_b: old.next_of_b,
            generation: old.generation,
            ..joint.settings(old.rest)?
        };
        let frames =
            matches!(setting, JointSetting::LocalFrames(..)).then(|| joint.frames(self.engine.scene())).transpose()?;
        if mode == Mode::Check {
            return Ok(());
        }
        let is_reframed = frames.is_some_and(|frames| self.engine.write_if_changed(table::JOINT_FRAMES, slot, frames));
        if self.engine.write_if_changed(table::JOINT_SETTINGS, slot, settings) || is_reframed {
            self.wake_both(joint.bodies);
        }
        if joint.collides != self.joints.descriptions[slot as usize].collides {
            self.refresh_pairs_of(&joint.clone().collide_connected(false));
        }
        self.joints.descriptions[slot as usize] = joint;
        Ok(())
    }
}
