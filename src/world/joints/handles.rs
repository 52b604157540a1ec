//! Reading and changing one joint.

use std::fmt;

use glam::Vec3;

use super::measures;
use crate::JointKind;
use crate::physics::{JointSettings, JointState, table};
use crate::rigid::Joint;
use crate::{BodyId, JointId, Result, World};

/// A joint. Its angle and travel follow from its bodies as they were last read.
#[derive(Clone, Copy)]
pub struct JointRef<'a> {
    pub(super) world: &'a World,
    pub(super) id: JointId,
}

impl JointRef<'_> {
    fn state(&self) -> &JointState {
        &self.world.engine.scene().joint_states[self.id.slot as usize]
    }

    fn measures(&self) -> (f32, f32) {
        let scene = self.world.engine.scene();
        measures(scene, &scene.joint_frames[self.id.slot as usize], self.kind())
    }

    /// The joint's id.
    pub fn id(&self) -> JointId {
        self.id
    }

    /// The joint's kind.
    pub fn kind(&self) -> JointKind {
        self.world.joints.descriptions[self.id.slot as usize].kind
    }

    /// The joint's two bodies, `a` and `b`.
    pub fn bodies(&self) -> (BodyId, BodyId) {
        self.world.joints.descriptions[self.id.slot as usize].bodies.into()
    }

    /// The angle of body `b` relative to `a` about the joint's axis, in radians from -π to π.
    pub fn angle(&self) -> f32 {
        self.measures().0
    }

    /// How far `b`'s anchor lies from `a`'s along the joint's axis, in metres; for a distance joint, its length.
    pub fn travel(&self) -> f32 {
        self.measures().1
    }

    /// The joint's mean force on body `b` over the last step, in newtons and world space, motor and spring
    /// included.
    pub fn force(&self) -> Vec3 {
        self.state().force.into()
    }

    /// The joint's mean torque on body `b` about its anchor over the last step, in newton metres and world
    /// space, motor and spring included.
    pub fn torque(&self) -> Vec3 {
        self.state().torque.into()
    }

    /// Whether the joint has broken. It then does nothing, and keeps its id until it is removed.
    pub fn is_broken(&self) -> bool {
        self.state().is_broken()
    }
}

impl fmt::Debug for JointRef<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("JointRef").field("id", &self.id).field("kind", &self.kind()).finish_non_exhaustive()
    }
}

/// Changes a joint's settings, as [`Joint`]'s builders of the same names do. A setting that the joint's kind lacks
/// is [`Error::WrongJoint`](crate::Error::WrongJoint).
#[derive(Debug)]
pub struct JointMut<'a> {
    pub(super) world: &'a mut World,
    pub(super) slot: u32,
}

impl JointMut<'_> {
    fn change(&mut self, change: impl FnOnce(Joint) -> Joint) -> Result<()> {
        let old = self.world.engine.scene().joint_settings[self.slot as usize];
        let description = &mut self.world.joints.descriptions[self.slot as usize];
        let changed = change(description.clone());
        let settings = JointSettings {
            next_of_a: old.next_of_a,
            next_of_b: old.next_of_b,
            generation: old.generation,
            ..changed.settings(old.rest)?
        };
        let bodies = changed.bodies;
        let is_same = bytemuck::bytes_of(&settings) == bytemuck::bytes_of(&old);
        *description = changed;
        if is_same {
            return Ok(());
        }
        self.world.wake_both(bodies);
        self.world.engine.write(table::JOINT_SETTINGS, self.slot, settings, false);
        Ok(())
    }

    /// Sets the [limits](Joint::limits) of a hinge, in radians, or of a slider or a distance joint, in metres.
    pub fn set_limits(&mut self, min: f32, max: f32) -> Result<()> {
        self.change(|joint| joint.limits(min, max))
    }

    /// Sets a ball joint's [cone limit](Joint::cone_limit), in radians.
    pub fn set_cone_limit(&mut self, max_angle: f32) -> Result<()> {
        self.change(|joint| joint.cone_limit(max_angle))
    }

    /// Sets a ball joint's [twist limits](Joint::twist_limits), in radians.
    pub fn set_twist_limits(&mut self, min: f32, max: f32) -> Result<()> {
        self.change(|joint| joint.twist_limits(min, max))
    }

    /// Removes all the joint's limits, cone and twist included.
    pub fn clear_limits(&mut self) -> Result<()> {
        self.change(|mut joint| {
            (joint.limits, joint.twist_limits, joint.cone) = (None, None, None);
            joint
        })
    }

    /// Sets the [motor](Joint::motor)'s speed, in rad/s or m/s, and its greatest torque or force. An effort of zero
    /// lets the joint run free.
    pub fn set_motor(&mut self, speed: f32, max_effort: f32) -> Result<()> {
        self.change(|joint| joint.motor(speed, max_effort))
    }

    /// Sets the frequency and damping ratio of the joint's [spring](Joint::spring). Zero hertz is no spring.
    pub fn set_spring(&mut self, hertz: f32, damping_ratio: f32) -> Result<()> {
        self.change(|joint| joint.spring(hertz, damping_ratio))
    }

    /// Sets the joint's [rest](Joint::rest) angle, in radians, or its rest travel or length, in metres.
    pub fn set_rest(&mut self, measure: f32) -> Result<()> {
        self.change(|joint| joint.rest(measure))
    }

    /// Sets the force, in newtons, above which the joint [breaks](Joint::break_force).
    pub fn set_break_force(&mut self, force: f32) -> Result<()> {
        self.change(|joint| joint.break_force(force))
    }

    /// Sets the torque, in newton metres, above which the joint [breaks](Joint::break_torque).
    pub fn set_break_torque(&mut self, torque: f32) -> Result<()> {
        self.change(|joint| joint.break_torque(torque))
    }
}
