//! Reading and changing one body.

use std::fmt;

use glam::{Quat, Vec3};

use super::registry::Count;
use super::{Axes, BodyId, BodyKind, ColliderId, World, limits};
use crate::physics::{self, Pose, Properties};
use crate::simd::Scalar;
use crate::state::Change;
use crate::{Error, Result};

/// A body as it was last read, with every change made to it since.
#[derive(Clone, Copy)]
pub struct BodyRef<'a> {
    pub(super) world: &'a World,
    pub(super) id: BodyId,
}

impl<'a> BodyRef<'a> {
    fn pose(&self) -> &Pose {
        &self.world.engine.view.poses[self.id.slot as usize]
    }

    fn properties(&self) -> &Properties {
        &self.world.engine.view.properties[self.id.slot as usize]
    }

    /// Its id.
    pub fn id(&self) -> BodyId {
        self.id
    }

    /// Where its origin is.
    pub fn position(&self) -> Vec3 {
        self.pose().position.into()
    }

    /// How it is turned.
    pub fn rotation(&self) -> Quat {
        Quat::from_array(self.pose().rotation)
    }

    /// The velocity of its centre of mass.
    pub fn linear_velocity(&self) -> Vec3 {
        self.world.engine.view.velocities[self.id.slot as usize].linear.into()
    }

    /// In radians a second, about the world's axes.
    pub fn angular_velocity(&self) -> Vec3 {
        self.world.engine.view.velocities[self.id.slot as usize].angular.into()
    }

    /// In world space.
    pub fn center_of_mass(&self) -> Vec3 {
        physics::center_of_mass::<Scalar>(self.pose(), self.properties()).into()
    }

    /// The mass that it has, or would have if it were dynamic.
    pub fn mass(&self) -> f32 {
        self.properties().mass
    }

    /// See [`Body::linear_damping`](crate::Body::linear_damping).
    pub fn linear_damping(&self) -> f32 {
        self.properties().linear_damping
    }

    /// See [`Body::angular_damping`](crate::Body::angular_damping).
    pub fn angular_damping(&self) -> f32 {
        self.properties().angular_damping
    }

    /// See [`Body::gravity_scale`](crate::Body::gravity_scale).
    pub fn gravity_scale(&self) -> f32 {
        self.properties().gravity_scale
    }

    /// How it moves.
    pub fn kind(&self) -> BodyKind {
        BodyKind::of(self.pose())
    }

    /// The motions that are forbidden to it.
    pub fn locked_axes(&self) -> Axes {
        Axes(self.properties().locks)
    }

    /// Whether it is asleep; see `docs/sleeping.md`. A fixed body never is.
    pub fn is_sleeping(&self) -> bool {
        self.pose().status & physics::STATUS_ASLEEP != 0 && self.kind() != BodyKind::Fixed
    }

    /// Whether it has been [set aside](crate::Event::BodySetAside).
    pub fn is_set_aside(&self) -> bool {
        self.pose().status & physics::STATUS_ASIDE != 0
    }

    /// The value given to [`Body::user_data`](crate::Body::user_data).
    pub fn user_data(&self) -> u64 {
        let identity = &self.world.engine.view.identities[self.id.slot as usize];
        u64::from(identity.user_data_high) << 32 | u64::from(identity.user_data_low)
    }

    /// Its colliders, in the order in which they were given.
    pub fn colliders(&self) -> impl Iterator<Item = ColliderId> + use<'a> {
        let world = self.world;
        world.registry.colliders_of(self.id.slot).map(|slot| world.collider_id(slot))
    }

    /// How many steps the world had taken when this pose and velocity were read. After a blocking
    /// step that is all of them; between recorded frames it tells how old they are.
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

impl BodyMut<'_> {
    fn kind(&self) -> BodyKind {
        BodyKind::of(&self.world.engine.view.poses[self.id.slot as usize])
    }

    fn change(&mut self, change: Change) -> Result<()> {
        let touches_fixed = self.kind() == BodyKind::Fixed || matches!(change, Change::Kind(physics::KIND_FIXED));
        self.world.engine.edit(change.encode(self.id.slot), touches_fixed);
        Ok(())
    }

    fn push(&mut self, change: Change) -> Result<()> {
        // A game that applies its input in every frame must not keep bodies awake with zeros.
        let is_nothing = match change {
            Change::Force { force: a, torque: b } | Change::Impulse { linear: a, angular: b } => {
                a == Vec3::ZERO && b == Vec3::ZERO
            }
            Change::ForceAt { force: load, .. } | Change::ImpulseAt { impulse: load, .. } => load == Vec3::ZERO,
            _ => false,
        };
        if self.kind() == BodyKind::Dynamic && !is_nothing { self.change(change) } else { Ok(()) }
    }

    /// Wakes it, and in the next step its island. Every other change does that too.
    pub fn wake(&mut self) -> Result<()> {
        self.change(Change::Wake)
    }

    /// Teleports its origin, and keeps its velocity.
    pub fn set_position(&mut self, position: Vec3) -> Result<()> {
        self.change(Change::Position(limits::position("position", position)?))
    }

    /// Turns it about its origin at once. The quaternion is normalised if need be.
    pub fn set_rotation(&mut self, rotation: Quat) -> Result<()> {
        self.change(Change::Rotation(limits::rotation("the length of the rotation", rotation)?))
    }

    /// Sets the velocity of its centre of mass. A fixed body takes only zero.
    pub fn set_linear_velocity(&mut self, velocity: Vec3) -> Result<()> {
        self.change(Change::LinearVelocity(
            self.kind().allow_velocity("linear velocity", limits::linear_velocity(velocity)?)?,
        ))
    }

    /// Sets its spin about the world's axes. A fixed body takes only zero.
    pub fn set_angular_velocity(&mut self, velocity: Vec3) -> Result<()> {
        self.change(Change::AngularVelocity(
            self.kind().allow_velocity("angular velocity", limits::angular_velocity(velocity)?)?,
        ))
    }

    /// Changes how it moves. It keeps its velocity unless it becomes fixed, and loses any force or
    /// target meant for the next step.
    pub fn set_kind(&mut self, kind: BodyKind) -> Result<()> {
        let old = self.kind();
        if kind == old {
            return Ok(());
        }
        let World { registry, engine, .. } = &mut *self.world;
        kind.allow_mass(engine.view.properties[self.id.slot as usize].mass)?;
        registry
            .colliders_of(self.id.slot)
            .try_for_each(|slot| kind.allow_shape(&engine.view.colliders[slot as usize]))?;
        registry.count(self.id.slot, old, &engine.view, Count::Out);
        registry.count(self.id.slot, kind, &engine.view, Count::In);
        self.change(Change::Kind(kind.code()))
    }

    /// Adds a force at its centre of mass, for the next step alone.
    pub fn apply_force(&mut self, force: Vec3) -> Result<()> {
        self.push(Change::Force { force: limits::load("force", force)?, torque: Vec3::ZERO })
    }

    /// Adds a torque, for the next step alone.
    pub fn apply_torque(&mut self, torque: Vec3) -> Result<()> {
        self.push(Change::Force { force: Vec3::ZERO, torque: limits::load("torque", torque)? })
    }

    /// Adds a force at a point in world space, for the next step alone.
    pub fn apply_force_at(&mut self, force: Vec3, world_point: Vec3) -> Result<()> {
        self.push(Change::ForceAt {
            force: limits::load("force", force)?,
            point: limits::position("point", world_point)?,
        })
    }

    /// Changes its momentum at once.
    pub fn apply_impulse(&mut self, impulse: Vec3) -> Result<()> {
        self.push(Change::Impulse { linear: limits::load("impulse", impulse)?, angular: Vec3::ZERO })
    }

    /// Changes its angular momentum at once.
    pub fn apply_angular_impulse(&mut self, impulse: Vec3) -> Result<()> {
        self.push(Change::Impulse { linear: Vec3::ZERO, angular: limits::load("angular impulse", impulse)? })
    }

    /// Strikes it at a point in world space.
    pub fn apply_impulse_at(&mut self, impulse: Vec3, world_point: Vec3) -> Result<()> {
        self.push(Change::ImpulseAt {
            impulse: limits::load("impulse", impulse)?,
            point: limits::position("point", world_point)?,
        })
    }

    /// Sets a kinematic body's pose after the next step. It gets there with the velocity that this
    /// takes, carrying and pushing what it touches, and then stays unless it is moved again.
    pub fn move_to(&mut self, position: Vec3, rotation: Quat) -> Result<()> {
        let (position, rotation) =
            (limits::position("position", position)?, limits::rotation("the length of the rotation", rotation)?);
        match self.kind() {
            BodyKind::Kinematic => self.change(Change::Target { position, rotation }),
            kind => Err(Error::WrongKind { field: "a target pose", kind }),
        }
    }
}
