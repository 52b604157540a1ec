//! Reading and changing one joint.

use std::fmt;

use glam::{Quat, Vec3};

use super::{measures, world_frames};
use crate::JointKind;
use crate::physics::{self, JointState};
use crate::rigid::{Edit, Joint, JointSetting};
use crate::world::at_step::When;
use crate::{Axes, BodyId, JointId, Result, Spring, World};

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

    fn description(&self) -> &Joint {
        &self.world.joints.descriptions[self.id.slot as usize]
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
        self.description().kind
    }

    /// The joint's two bodies, `a` and `b`.
    pub fn bodies(&self) -> (BodyId, BodyId) {
        self.description().bodies.into()
    }

    /// The angle of body `b` relative to `a` about the joint's axis, in radians from -π to π.
    pub fn angle(&self) -> f32 {
        self.measures().0
    }

    /// How far `b`'s anchor lies from `a`'s along the joint's axis, in metres; for a distance joint, its length.
    pub fn travel(&self) -> f32 {
        self.measures().1
    }

    /// The offset, in metres, and the rotation of the joint's frame on `b`, as its frame on `a` sees them. These are a
    /// six-axis joint's coordinates.
    pub fn relative_pose(&self) -> (Vec3, Quat) {
        let scene = self.world.engine.scene();
        let [a, b] = world_frames(scene, &scene.joint_frames[self.id.slot as usize]);
        let relative = physics::relative_pose(&b, &a);
        (relative.position.into(), Quat::from_array(relative.rotation))
    }

    /// The target, frequency, damping ratio and greatest torque of the joint's [drive](Joint::drive).
    pub fn drive(&self) -> Option<(Quat, f32, f32, f32)> {
        let drive = self.world.engine.scene().joint_fittings.get(self.id.slot as usize)?.drive;
        self.description()
            .drive
            .map(|_| (Quat::from_array(drive.target), drive.hertz, drive.damping_ratio, drive.max_torque))
    }

    /// The ratio of [gears](Joint::gear) or of a [pulley](Joint::pulley), or the radius of a [rack](Joint::rack)'s pinion.
    pub fn ratio(&self) -> Option<f32> {
        self.description().coupling.map(|coupling| coupling.ratio)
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

    /// The [limits](Joint::limits) that the joint was given, least first.
    pub fn limits(&self) -> Option<(f32, f32)> {
        self.description().limits
    }

    /// A ball joint's [cone limit](Joint::cone_limit), in radians.
    pub fn cone_limit(&self) -> Option<f32> {
        self.description().cone
    }

    /// A ball joint's [twist limits](Joint::twist_limits), in radians.
    pub fn twist_limits(&self) -> Option<(f32, f32)> {
        self.description().twist_limits
    }

    /// The speed and the greatest effort of the joint's [motor](Joint::motor).
    pub fn motor(&self) -> Option<(f32, f32)> {
        self.description().motor
    }

    /// The frequency and the damping ratio of the joint's [spring](Joint::spring).
    pub fn spring(&self) -> Option<(f32, f32)> {
        self.description().spring
    }

    /// The joint's [rest](Joint::rest) angle, in radians, or its rest travel or length, in metres.
    pub fn rest(&self) -> f32 {
        self.world.engine.scene().joint_settings[self.id.slot as usize].rest
    }

    /// The force, in newtons, above which the joint [breaks](Joint::break_force).
    pub fn break_force(&self) -> Option<f32> {
        self.description().break_force
    }

    /// The torque, in newton metres, above which the joint [breaks](Joint::break_torque).
    pub fn break_torque(&self) -> Option<f32> {
        self.description().break_torque
    }

    /// Whether the joint's two bodies [collide](Joint::collide_connected).
    pub fn collide_connected(&self) -> bool {
        self.description().collides
    }

    /// The joint's [frames](Joint::local_frames): its anchor and rotation on body `a`, and then on `b`.
    pub fn local_frames(&self) -> (Vec3, Quat, Vec3, Quat) {
        let frames = &self.world.engine.scene().joint_frames[self.id.slot as usize];
        let [a, b] = [frames.rotation_a, frames.rotation_b].map(Quat::from_array);
        (frames.anchor_a.into(), a, frames.anchor_b.into(), b)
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
    pub(in crate::world) world: &'a mut World,
    pub(in crate::world) id: JointId,
    pub(in crate::world) when: When,
}

impl JointMut<'_> {
    fn set(&mut self, setting: JointSetting) -> Result<()> {
        self.world.submit(self.when, Edit::Joint(self.id, setting))
    }

    /// Sets the [limits](Joint::limits) of a hinge, in radians, or of a slider or a distance joint, in metres.
    pub fn set_limits(&mut self, min: f32, max: f32) -> Result<()> {
        self.set(JointSetting::Limits(min, max))
    }

    /// Sets a ball joint's [cone limit](Joint::cone_limit), in radians.
    pub fn set_cone_limit(&mut self, max_angle: f32) -> Result<()> {
        self.set(JointSetting::ConeLimit(max_angle))
    }

    /// Sets a ball joint's [twist limits](Joint::twist_limits), in radians.
    pub fn set_twist_limits(&mut self, min: f32, max: f32) -> Result<()> {
        self.set(JointSetting::TwistLimits(min, max))
    }

    /// Removes all the joint's limits, cone and twist included.
    pub fn clear_limits(&mut self) -> Result<()> {
        self.set(JointSetting::ClearLimits)
    }

    /// Sets the [motor](Joint::motor)'s speed, in rad/s or m/s, and its greatest torque or force. An effort of zero
    /// lets the joint run free.
    pub fn set_motor(&mut self, speed: f32, max_effort: f32) -> Result<()> {
        self.set(JointSetting::Motor(speed, max_effort))
    }

    /// Sets the frequency and damping ratio of the joint's [spring](Joint::spring). Zero hertz is no spring.
    pub fn set_spring(&mut self, hertz: f32, damping_ratio: f32) -> Result<()> {
        self.set(JointSetting::Spring(hertz, damping_ratio))
    }

    /// Sets the joint's [rest](Joint::rest) angle, in radians, or its rest travel or length, in metres.
    pub fn set_rest(&mut self, measure: f32) -> Result<()> {
        self.set(JointSetting::Rest(measure))
    }

    /// Sets the force, in newtons, above which the joint [breaks](Joint::break_force).
    pub fn set_break_force(&mut self, force: f32) -> Result<()> {
        self.set(JointSetting::BreakForce(force))
    }

    /// Sets the torque, in newton metres, above which the joint [breaks](Joint::break_torque).
    pub fn set_break_torque(&mut self, torque: f32) -> Result<()> {
        self.set(JointSetting::BreakTorque(torque))
    }

    /// Sets the [drive](Joint::drive) of a ball joint or a hinge.
    pub fn set_drive(&mut self, target: Quat, hertz: f32, damping_ratio: f32, max_torque: f32) -> Result<()> {
        self.set(JointSetting::Drive(target, hertz, damping_ratio, max_torque))
    }

    /// Sets the rotation that the joint's [drive](Joint::drive) pulls toward. Fails if it has none.
    pub fn set_drive_target(&mut self, target: Quat) -> Result<()> {
        self.set(JointSetting::DriveTarget(target))
    }

    /// Removes the joint's drive, so that it goes limp.
    pub fn clear_drive(&mut self) -> Result<()> {
        self.set(JointSetting::ClearDrive)
    }

    /// [Frees](Joint::free) these axes of a six-axis joint.
    pub fn set_free(&mut self, axes: Axes) -> Result<()> {
        self.set(JointSetting::Free(axes))
    }

    /// Sets a [range](Joint::range) of a six-axis joint. One from zero to zero locks its axes.
    pub fn set_range(&mut self, axes: Axes, min: f32, max: f32) -> Result<()> {
        self.set(JointSetting::Range(axes, min, max, None))
    }

    /// Sets a [soft range](Joint::soft_range) of a six-axis joint.
    pub fn set_soft_range(&mut self, axes: Axes, min: f32, max: f32, spring: Spring) -> Result<()> {
        self.set(JointSetting::Range(axes, min, max, Some(spring)))
    }

    /// Sets the [drive](Joint::axis_drive) of these axes of a six-axis joint. An effort of zero lets them run free.
    pub fn set_axis_drive(
        &mut self,
        axes: Axes,
        position: f32,
        speed: f32,
        spring: Spring,
        max_effort: f32,
    ) -> Result<()> {
        self.set(JointSetting::AxisDrive(axes, position, speed, spring, max_effort))
    }

    /// Sets the [ratio](JointRef::ratio) of a coupling. Gears and racks go on from where they are.
    pub fn set_ratio(&mut self, ratio: f32) -> Result<()> {
        self.set(JointSetting::Ratio(ratio))
    }

    /// Removes the joint's motor.
    pub fn clear_motor(&mut self) -> Result<()> {
        self.set(JointSetting::ClearMotor)
    }

    /// Removes the joint's spring. A distance joint with no motor or limits is then a rod again.
    pub fn clear_spring(&mut self) -> Result<()> {
        self.set(JointSetting::ClearSpring)
    }

    /// Lets no force or torque break the joint. One that has broken stays so.
    pub fn clear_breaking(&mut self) -> Result<()> {
        self.set(JointSetting::ClearBreaking)
    }

    /// Sets whether the joint's two bodies [collide](Joint::collide_connected).
    pub fn set_collide_connected(&mut self, collides: bool) -> Result<()> {
        self.set(JointSetting::CollideConnected(collides))
    }

    /// Sets the joint's [frame](Joint::local_frames) on each body. The bodies are pulled into line with the new ones.
    pub fn set_local_frames(
        &mut self,
        anchor_a: Vec3,
        rotation_a: Quat,
        anchor_b: Vec3,
        rotation_b: Quat,
    ) -> Result<()> {
        self.set(JointSetting::LocalFrames(anchor_a, rotation_a, anchor_b, rotation_b))
    }
}
