//! The calls that change one body.

use glam::{Quat, Vec3};

use super::World;
use super::at_step::When;
use crate::rigid::{BodySetting, Collider, Edit};
use crate::{Axes, BodyId, BodyKind, ColliderId, Error, Result};

/// Changes a body. Each change can be read back at once, and reaches the simulation before the next step, in the
/// order made, unless the handle is from [`World::at_step`]. Forces and impulses do nothing to a body that is not
/// dynamic.
#[derive(Debug)]
pub struct BodyMut<'a> {
    pub(super) world: &'a mut World,
    pub(super) id: BodyId,
    pub(super) when: When,
}

impl BodyMut<'_> {
    #[inline]
    fn set(&mut self, setting: BodySetting) -> Result<()> {
        self.world.submit(self.when, Edit::Body(self.id, setting))
    }

    /// Wakes the body, and in the next step its island. Every other change does that too.
    pub fn wake(&mut self) -> Result<()> {
        self.set(BodySetting::Wake)
    }

    /// Teleports the body's origin to a position in world space, in metres. The body keeps its velocity.
    pub fn set_position(&mut self, position: Vec3) -> Result<()> {
        self.set(BodySetting::Position(position))
    }

    /// Sets the body's rotation at once, turning it about its origin. The quaternion is normalised if need be.
    pub fn set_rotation(&mut self, rotation: Quat) -> Result<()> {
        self.set(BodySetting::Rotation(rotation))
    }

    /// Sets the velocity of the body's centre of mass, in m/s. For a fixed body, any but zero is
    /// [`Error::WrongKind`].
    pub fn set_linear_velocity(&mut self, velocity: Vec3) -> Result<()> {
        self.set(BodySetting::LinearVelocity(velocity))
    }

    /// Sets the velocity of the body's centre of mass along the translation axes among `axes`, in m/s. The other axes
    /// keep what the simulation has by then, and go on being read back. Between recorded frames, use this to steer a
    /// body that must still fall: setting a velocity that was read would put back its old parts.
    pub fn set_linear_velocity_along(&mut self, axes: Axes, velocity: Vec3) -> Result<()> {
        self.set(BodySetting::LinearVelocityAlong(axes, velocity))
    }

    /// Sets the body's angular velocity about the world's axes, in rad/s. For a fixed body, any but zero is
    /// [`Error::WrongKind`].
    pub fn set_angular_velocity(&mut self, velocity: Vec3) -> Result<()> {
        self.set(BodySetting::AngularVelocity(velocity))
    }

    /// Makes the body dynamic, kinematic or fixed. It keeps its velocity unless it becomes fixed, and loses any
    /// force or target meant for the next step. Making a body dynamic fails if it has a mesh, or a mass out of
    /// range.
    pub fn set_kind(&mut self, kind: BodyKind) -> Result<()> {
        self.set(BodySetting::Kind(kind))
    }

    /// Adds a force, in newtons, at the body's centre of mass, for the next step alone.
    pub fn apply_force(&mut self, force: Vec3) -> Result<()> {
        self.set(BodySetting::Force(force))
    }

    /// Adds a torque, in newton metres, for the next step alone.
    pub fn apply_torque(&mut self, torque: Vec3) -> Result<()> {
        self.set(BodySetting::Torque(torque))
    }

    /// Adds a force, in newtons, at a point in world space, for the next step alone.
    pub fn apply_force_at(&mut self, force: Vec3, world_point: Vec3) -> Result<()> {
        self.set(BodySetting::ForceAt(force, world_point))
    }

    /// Applies an impulse, in newton seconds, at the body's centre of mass.
    pub fn apply_impulse(&mut self, impulse: Vec3) -> Result<()> {
        self.set(BodySetting::Impulse(impulse))
    }

    /// Applies an angular impulse, in newton metre seconds, about the world's axes.
    pub fn apply_angular_impulse(&mut self, impulse: Vec3) -> Result<()> {
        self.set(BodySetting::AngularImpulse(impulse))
    }

    /// Applies an impulse, in newton seconds, at a point in world space.
    pub fn apply_impulse_at(&mut self, impulse: Vec3, world_point: Vec3) -> Result<()> {
        self.set(BodySetting::ImpulseAt(impulse, world_point))
    }

    /// Applies an impulse, in newton seconds and world space, at a point in the body's frame. The point goes with the
    /// body, so a [hit](crate::Hit::local_point) that is some frames old still lands where it should.
    pub fn apply_impulse_at_local(&mut self, impulse: Vec3, local_point: Vec3) -> Result<()> {
        self.set(BodySetting::ImpulseAtLocal(impulse, local_point))
    }

    /// Sets a force at the centre of mass, in newtons and world space, that acts in every step until it is changed.
    /// Like gravity, it lets a body at rest sleep. Setting the same again wakes nothing.
    pub fn set_constant_force(&mut self, force: Vec3) -> Result<()> {
        self.set(BodySetting::ConstantForce(force))
    }

    /// Sets a torque, in newton metres and world space, that acts in every step until it is changed.
    pub fn set_constant_torque(&mut self, torque: Vec3) -> Result<()> {
        self.set(BodySetting::ConstantTorque(torque))
    }

    /// Sets a kinematic body's pose after the next step. It gets there with the velocity that this takes, carrying
    /// and pushing what it touches, and then stays unless it is moved again. For any other kind of body this is
    /// [`Error::WrongKind`].
    pub fn move_to(&mut self, position: Vec3, rotation: Quat) -> Result<()> {
        self.set(BodySetting::Target(position, rotation, 0.0))
    }

    /// Has a kinematic body reach a pose evenly in up to 3,600 seconds, over however many steps that is, and stay
    /// there. Its origin goes straight, and it turns the short way. Another target or a velocity replaces the move.
    /// For any other kind of body this is [`Error::WrongKind`].
    pub fn move_over(&mut self, position: Vec3, rotation: Quat, seconds: f32) -> Result<()> {
        self.set(BodySetting::Target(position, rotation, seconds))
    }

    /// Switches the body off or on. A disabled body keeps its id, its pose and its velocity, which can all be set, and
    /// takes impulses. It touches nothing, no query finds it, its joints are idle, and steps pass over it and drop its
    /// forces and targets. Disabling a kinematic body on its way to a target stops it there.
    pub fn set_enabled(&mut self, enabled: bool) -> Result<()> {
        self.set(BodySetting::Enabled(enabled))
    }

    /// Sets the body's [linear damping](crate::Body::linear_damping), per second.
    pub fn set_linear_damping(&mut self, damping: f32) -> Result<()> {
        self.set(BodySetting::LinearDamping(damping))
    }

    /// Sets the body's [angular damping](crate::Body::angular_damping), per second.
    pub fn set_angular_damping(&mut self, damping: f32) -> Result<()> {
        self.set(BodySetting::AngularDamping(damping))
    }

    /// Sets the [factor](crate::Body::gravity_scale) on the world's gravity for this body.
    pub fn set_gravity_scale(&mut self, scale: f32) -> Result<()> {
        self.set(BodySetting::GravityScale(scale))
    }

    /// Sets the body's [mass](crate::Body::mass), in kilograms. The body keeps its velocity.
    pub fn set_mass(&mut self, mass: f32) -> Result<()> {
        self.set(BodySetting::Mass(mass))
    }

    /// Sets the body's [centre of mass](crate::Body::center_of_mass) in its own frame, in metres.
    pub fn set_center_of_mass(&mut self, local: Vec3) -> Result<()> {
        self.set(BodySetting::CenterOfMass(local))
    }

    /// Sets the body's [inertia](crate::Body::inertia): its principal moments in kg·m², and their frame.
    pub fn set_inertia(&mut self, principal: Vec3, frame: Quat) -> Result<()> {
        self.set(BodySetting::Inertia(principal, frame))
    }

    /// Has the body's mass, centre of mass and inertia follow its colliders again.
    pub fn reset_mass(&mut self) -> Result<()> {
        self.set(BodySetting::ResetMass)
    }

    /// Replaces the set of the body's [locked axes](crate::Body::lock_axes).
    pub fn set_locked_axes(&mut self, axes: Axes) -> Result<()> {
        self.set(BodySetting::LockedAxes(axes))
    }

    /// Sets the body's [user data](crate::Body::user_data). It wakes nothing.
    pub fn set_user_data(&mut self, user_data: u64) -> Result<()> {
        self.set(BodySetting::UserData(user_data))
    }

    /// Sets the [groups](Collider::groups) of all the body's colliders.
    pub fn set_groups(&mut self, memberships: u32, filter: u32) -> Result<()> {
        self.set(BodySetting::Groups(memberships, filter))
    }

    /// Adds a collider. The body's mass follows, unless that was set outright. It cannot wait for a later step.
    pub fn add_collider(&mut self, collider: Collider) -> Result<ColliderId> {
        if self.when != When::Now {
            let instead = "add it now with no groups, and set its groups at that step";
            return Err(Error::Unavailable { what: "add_collider at a later step", instead });
        }
        self.world.add_collider(self.id.slot, &collider)
    }
}
