//! Reading and changing one body.

use std::fmt;

use glam::{Quat, Vec3};

use super::World;
use crate::common::limits;
use crate::physics::{self, BodyType, Pose, Properties, Status};
use crate::rigid::Count;
use crate::simd::Scalar;
use crate::state::BodyChange;
use crate::{Axes, BodyId, BodyKind, ColliderId, Result};

/// A body as it was last read, with every change made to it since.
#[derive(Clone, Copy)]
pub struct BodyRef<'a> {
    pub(super) world: &'a World,
    pub(super) id: BodyId,
}

impl<'a> BodyRef<'a> {
    fn pose(&self) -> &Pose {
        &self.world.engine.scene().poses[self.id.slot as usize]
    }

    fn properties(&self) -> &Properties {
        &self.world.engine.scene().body_properties[self.id.slot as usize]
    }

    /// The body's id.
    pub fn id(&self) -> BodyId {
        self.id
    }

    /// The position of the body's origin in world space, in metres.
    pub fn position(&self) -> Vec3 {
        self.pose().position.into()
    }

    /// The body's rotation in world space.
    pub fn rotation(&self) -> Quat {
        Quat::from_array(self.pose().rotation)
    }

    /// The velocity of the body's centre of mass, in m/s.
    pub fn linear_velocity(&self) -> Vec3 {
        self.world.engine.scene().velocities[self.id.slot as usize].linear.into()
    }

    /// The body's angular velocity about the world's axes, in rad/s.
    pub fn angular_velocity(&self) -> Vec3 {
        self.world.engine.scene().velocities[self.id.slot as usize].angular.into()
    }

    /// The body's centre of mass in world space, in metres.
    pub fn center_of_mass(&self) -> Vec3 {
        physics::center_of_mass::<Scalar>(self.pose(), self.properties()).into()
    }

    /// The mass that the body has, or would have if it were dynamic, in kilograms.
    pub fn mass(&self) -> f32 {
        self.properties().mass
    }

    /// The body's [linear damping](crate::Body::linear_damping), per second.
    pub fn linear_damping(&self) -> f32 {
        self.properties().linear_damping
    }

    /// The body's [angular damping](crate::Body::angular_damping), per second.
    pub fn angular_damping(&self) -> f32 {
        self.properties().angular_damping
    }

    /// The [factor](crate::Body::gravity_scale) on the world's gravity for this body.
    pub fn gravity_scale(&self) -> f32 {
        self.properties().gravity_scale
    }

    /// Whether the body is dynamic, kinematic or fixed.
    pub fn kind(&self) -> BodyKind {
        BodyKind::of(self.pose())
    }

    /// The world axes along or about which the body may not move.
    pub fn locked_axes(&self) -> Axes {
        Axes(self.properties().locks)
    }

    /// Whether the body is asleep; see `docs/sleeping.md`. A fixed body never is.
    pub fn is_sleeping(&self) -> bool {
        self.pose().status().contains(Status::ASLEEP) && self.kind() != BodyKind::Fixed
    }

    /// Whether the body has been [set aside](crate::Event::BodySetAside).
    pub fn is_set_aside(&self) -> bool {
        self.pose().status().contains(Status::ASIDE)
    }

    /// The value given to [`Body::user_data`](crate::Body::user_data).
    pub fn user_data(&self) -> u64 {
        let identity = &self.world.engine.scene().identities[self.id.slot as usize];
        u64::from(identity.user_data_high) << 32 | u64::from(identity.user_data_low)
    }

    /// The body's colliders, in the order in which they were added.
    pub fn colliders(&self) -> impl Iterator<Item = ColliderId> + use<'a> {
        let world = self.world;
        world.registry.colliders_of(self.id.slot).map(|slot| world.engine.scene().collider_id(slot))
    }

    /// How many steps the world had taken when this pose and velocity were read. After a blocking
    /// step that is all of them; between recorded frames it tells how old they are. A part that an edit has set
    /// since that step shows the edit instead, and every other part is the simulation's own at that step.
    pub fn step(&self) -> u64 {
        self.world.engine.step_of(self.id.slot)
    }
}

impl fmt::Debug for BodyRef<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("BodyRef");
        fields
            .field("id", &self.id)
            .field("kind", &self.kind())
            .field("position", &self.position())
            .finish_non_exhaustive()
    }
}

/// Changes a body. Each change can be read back at once, and reaches the simulation before the
/// next step, in the order made. Forces and impulses do nothing to a body that is not dynamic.
#[derive(Debug)]
pub struct BodyMut<'a> {
    pub(super) world: &'a mut World,
    pub(super) id: BodyId,
}

impl World {
    #[inline]
    pub(super) fn change_body(&mut self, slot: u32, change: BodyChange) {
        let kind = self.kind_of(slot);
        if change.affects(kind) {
            let touches_fixed = kind == BodyKind::Fixed || matches!(change, BodyChange::BodyType(BodyType::Fixed));
            self.engine.edit_body(slot, change, touches_fixed);
        }
    }
}

impl BodyMut<'_> {
    fn kind(&self) -> BodyKind {
        self.world.kind_of(self.id.slot)
    }

    fn change(&mut self, change: BodyChange) -> Result<()> {
        self.world.change_body(self.id.slot, change);
        Ok(())
    }

    /// Wakes the body, and in the next step its island. Every other change does that too.
    pub fn wake(&mut self) -> Result<()> {
        self.change(BodyChange::Wake)
    }

    /// Teleports the body's origin to a position in world space, in metres. The body keeps its velocity.
    pub fn set_position(&mut self, position: Vec3) -> Result<()> {
        self.change(BodyChange::position(position)?)
    }

    /// Sets the body's rotation at once, turning it about its origin. The quaternion is normalised if need be.
    pub fn set_rotation(&mut self, rotation: Quat) -> Result<()> {
        self.change(BodyChange::rotation(rotation)?)
    }

    /// Sets the velocity of the body's centre of mass, in m/s. For a fixed body, any but zero is
    /// [`Error::WrongKind`](crate::Error::WrongKind).
    pub fn set_linear_velocity(&mut self, velocity: Vec3) -> Result<()> {
        self.change(BodyChange::linear_velocity(self.kind(), velocity)?)
    }

    /// Sets the velocity of the body's centre of mass along the translation axes among `axes`, in m/s. The other axes
    /// keep what the simulation has by then, and go on being read back. Between recorded frames, use this to steer a
    /// body that must still fall: setting a velocity that was read would put back its old parts.
    pub fn set_linear_velocity_along(&mut self, axes: Axes, velocity: Vec3) -> Result<()> {
        let kept = Vec3::from(physics::without_axes::<Scalar>([1.0; 3], axes.0));
        let velocity = limits::linear_velocity(velocity * (Vec3::ONE - kept))?;
        let velocity = self.kind().allow_velocity("linear velocity", velocity)?;
        self.change(BodyChange::LinearVelocityAlong { velocity, kept })
    }

    /// Sets the body's angular velocity about the world's axes, in rad/s. For a fixed body, any but zero is
    /// [`Error::WrongKind`](crate::Error::WrongKind).
    pub fn set_angular_velocity(&mut self, velocity: Vec3) -> Result<()> {
        self.change(BodyChange::angular_velocity(self.kind(), velocity)?)
    }

    /// Makes the body dynamic, kinematic or fixed. It keeps its velocity unless it becomes fixed, and loses any
    /// force or target meant for the next step. Making a body dynamic fails if it has a mesh, or a mass out of
    /// range.
    pub fn set_kind(&mut self, kind: BodyKind) -> Result<()> {
        let old = self.kind();
        if kind == old {
            return Ok(());
        }
        let World { registry, engine, .. } = &mut *self.world;
        kind.allow_mass(engine.scene().body_properties[self.id.slot as usize].mass)?;
        registry
            .colliders_of(self.id.slot)
            .try_for_each(|slot| kind.allow_shape(&engine.scene().colliders[slot as usize]))?;
        registry.count(self.id.slot, old, engine.scene(), Count::Out);
        registry.count(self.id.slot, kind, engine.scene(), Count::In);
        self.change(BodyChange::BodyType(kind.body_type()))
    }

    /// Adds a force, in newtons, at the body's centre of mass, for the next step alone.
    pub fn apply_force(&mut self, force: Vec3) -> Result<()> {
        self.change(BodyChange::force(force)?)
    }

    /// Adds a torque, in newton metres, for the next step alone.
    pub fn apply_torque(&mut self, torque: Vec3) -> Result<()> {
        self.change(BodyChange::torque(torque)?)
    }

    /// Adds a force, in newtons, at a point in world space, for the next step alone.
    pub fn apply_force_at(&mut self, force: Vec3, world_point: Vec3) -> Result<()> {
        self.change(BodyChange::ForceAt {
            force: limits::load("force", force)?,
            point: limits::position("point", world_point)?,
        })
    }

    /// Applies an impulse, in newton seconds, at the body's centre of mass.
    pub fn apply_impulse(&mut self, impulse: Vec3) -> Result<()> {
        self.change(BodyChange::impulse(impulse)?)
    }

    /// Applies an angular impulse, in newton metre seconds, about the world's axes.
    pub fn apply_angular_impulse(&mut self, impulse: Vec3) -> Result<()> {
        self.change(BodyChange::angular_impulse(impulse)?)
    }

    /// Applies an impulse, in newton seconds, at a point in world space.
    pub fn apply_impulse_at(&mut self, impulse: Vec3, world_point: Vec3) -> Result<()> {
        self.change(BodyChange::ImpulseAt {
            impulse: limits::load("impulse", impulse)?,
            point: limits::position("point", world_point)?,
        })
    }

    fn amend(&mut self, change: impl FnOnce(&mut Properties)) -> Result<()> {
        let mut properties = self.world.engine.scene().body_properties[self.id.slot as usize];
        change(&mut properties);
        self.world.describe(self.id.slot, properties)
    }

    /// Sets the body's [linear damping](crate::Body::linear_damping), per second.
    pub fn set_linear_damping(&mut self, damping: f32) -> Result<()> {
        let damping = limits::within("linear damping", damping, limits::DAMPING)?;
        self.amend(|properties| properties.linear_damping = damping)
    }

    /// Sets the body's [angular damping](crate::Body::angular_damping), per second.
    pub fn set_angular_damping(&mut self, damping: f32) -> Result<()> {
        let damping = limits::within("angular damping", damping, limits::DAMPING)?;
        self.amend(|properties| properties.angular_damping = damping)
    }

    /// Sets the [factor](crate::Body::gravity_scale) on the world's gravity for this body.
    pub fn set_gravity_scale(&mut self, scale: f32) -> Result<()> {
        let scale = limits::within("gravity scale", scale, limits::GRAVITY_SCALE)?;
        self.amend(|properties| properties.gravity_scale = scale)
    }

    /// Sets a kinematic body's pose after the next step. It gets there with the velocity that this takes, carrying
    /// and pushing what it touches, and then stays unless it is moved again. For any other kind of body this is
    /// [`Error::WrongKind`](crate::Error::WrongKind).
    pub fn move_to(&mut self, position: Vec3, rotation: Quat) -> Result<()> {
        self.change(BodyChange::target(self.kind(), position, rotation)?)
    }
}
