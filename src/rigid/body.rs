//! Describing a body.

use bytemuck::Zeroable;
use glam::{Quat, Vec3};

use super::collider::{CheckedCollider, Collider};
use super::mass::{GivenMass, weighed};
use crate::common::limits;
use crate::geometry::{MassProperties, Solid};
use crate::physics::{self, Identity, Properties, Wrench};
use crate::state::BodyChange;
use crate::{Axes, BodyKind, Error, Result, Shape};

/// A body to be added with [`World::add_body`](crate::World::add_body), which checks it.
///
/// ```
/// use vulkan_physics::{Body, Collider, glam::Vec3};
///
/// let hammer = Body::dynamic()
///     .position(Vec3::Y * 2.0)
///     .collider(Collider::cuboid(Vec3::new(0.02, 0.2, 0.02)).density(700.0))
///     .collider(Collider::cuboid(Vec3::new(0.07, 0.03, 0.03)).offset(Vec3::Y * 0.23).density(7800.0));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Body {
    kind: BodyKind,
    position: Vec3,
    rotation: Quat,
    linear_velocity: Vec3,
    angular_velocity: Vec3,
    colliders: Vec<Collider>,
    mass: GivenMass,
    constant_force: Vec3,
    constant_torque: Vec3,
    enabled: bool,
    linear_damping: f32,
    angular_damping: f32,
    gravity_scale: f32,
    locks: Axes,
    user_data: u64,
}

/// A body that has passed its checks.
pub struct CheckedBody {
    pub kind: BodyKind,
    pub properties: Properties,
    pub colliders: Vec<CheckedCollider>,
    pub mass: GivenMass,
    pub constant_load: Option<Wrench>,
    enabled: bool,
    position: Vec3,
    rotation: Quat,
    linear_velocity: Vec3,
    angular_velocity: Vec3,
    user_data: u64,
}

impl CheckedBody {
    /// The number of `changes` for a body at rest.
    pub const LEAST_CHANGES: usize = 2;

    /// The changes that put the body into an empty slot.
    pub fn changes(&self) -> impl Iterator<Item = BodyChange> + use<> {
        let Self { position, rotation, linear_velocity: linear, angular_velocity: angular, .. } = *self;
        let spawn = BodyChange::Spawn { body_type: self.kind.body_type(), position, rotation };
        let linear = (linear != Vec3::ZERO).then_some(BodyChange::LinearVelocity(linear));
        let angular = (angular != Vec3::ZERO).then_some(BodyChange::AngularVelocity(angular));
        let propel = self.constant_load.map(|_| BodyChange::Propelled(true));
        let disable = (!self.enabled).then_some(BodyChange::Enabled(false));
        [BodyChange::Properties(self.properties), spawn]
            .into_iter()
            .chain(linear)
            .chain(angular)
            .chain(propel)
            .chain(disable)
    }

    pub fn identity(&self, generation: u32) -> Identity {
        Identity {
            user_data_low: self.user_data as u32,
            user_data_high: (self.user_data >> 32) as u32,
            generation,
            unused: 0,
        }
    }
}

impl Body {
    fn new(kind: BodyKind) -> Self {
        Self {
            kind,
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            linear_velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            colliders: Vec::new(),
            mass: GivenMass::default(),
            constant_force: Vec3::ZERO,
            constant_torque: Vec3::ZERO,
            enabled: true,
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            locks: Axes::NONE,
            user_data: 0,
        }
    }

    /// A body that gravity, forces and contacts move.
    pub fn dynamic() -> Self {
        Self::new(BodyKind::Dynamic)
    }

    /// A body that keeps its velocity, or goes where [`BodyMut::move_to`](crate::BodyMut::move_to) says.
    pub fn kinematic() -> Self {
        Self::new(BodyKind::Kinematic)
    }

    /// A body that stays where it is put.
    pub fn fixed() -> Self {
        Self::new(BodyKind::Fixed)
    }

    /// The position of the body's origin in world space, in metres, which its colliders' offsets start from.
    pub fn position(self, position: Vec3) -> Self {
        Self { position, ..self }
    }

    /// The body's rotation in world space. The quaternion is normalised if need be.
    pub fn rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// The velocity of the body's centre of mass, in m/s. Default: zero.
    pub fn linear_velocity(self, linear_velocity: Vec3) -> Self {
        Self { linear_velocity, ..self }
    }

    /// The body's angular velocity about the world's axes, in rad/s. Default: zero.
    pub fn angular_velocity(self, angular_velocity: Vec3) -> Self {
        Self { angular_velocity, ..self }
    }

    /// Adds a collider. A body with none touches nothing, and moves like a ball of 1 kg, 1 m across.
    pub fn collider(mut self, collider: Collider) -> Self {
        self.colliders.push(collider);
        self
    }

    /// The body's mass in kilograms, in place of what its colliders' densities give. The inertia scales with it.
    pub fn mass(mut self, mass: f32) -> Self {
        self.mass.mass = Some(mass);
        self
    }

    /// The centre of mass in the body's frame, in metres, in place of its colliders'. The inertia about it stays as
    /// they give it.
    pub fn center_of_mass(mut self, local: Vec3) -> Self {
        self.mass.spread.center = Some(local);
        self
    }

    /// The principal moments of inertia about the centre of mass, in kg·m², and the rotation from their axes to the
    /// body's, in place of its colliders'. They do not scale with the mass. With under a hundredth of its shapes'
    /// own, a body sinks into what it stands on.
    pub fn inertia(mut self, principal: Vec3, frame: Quat) -> Self {
        self.mass.spread.inertia = Some((principal, frame));
        self
    }

    /// A force at the centre of mass, in newtons and world space, that acts in every step. Default: zero.
    pub fn constant_force(self, constant_force: Vec3) -> Self {
        Self { constant_force, ..self }
    }

    /// A torque, in newton metres and world space, that acts in every step. Default: zero.
    pub fn constant_torque(self, constant_torque: Vec3) -> Self {
        Self { constant_torque, ..self }
    }

    /// Whether the body starts [enabled](crate::BodyMut::set_enabled). Default: yes.
    pub fn enabled(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }

    /// Linear damping, per second: the body's speed decays as `exp(-damping * seconds)`, at any frame rate.
    /// Default: 0.
    pub fn linear_damping(self, linear_damping: f32) -> Self {
        Self { linear_damping, ..self }
    }

    /// Angular damping, per second: the body's angular speed decays as `exp(-damping * seconds)`. Default: 0.
    pub fn angular_damping(self, angular_damping: f32) -> Self {
        Self { angular_damping, ..self }
    }

    /// Multiplies the world's gravity for this body. Default: 1.
    pub fn gravity_scale(self, gravity_scale: f32) -> Self {
        Self { gravity_scale, ..self }
    }

    /// Forbids these motions while the body is dynamic: `Axes::ROTATION` keeps a character upright.
    pub fn lock_axes(self, axes: Axes) -> Self {
        Self { locks: self.locks | axes, ..self }
    }

    /// A value of the user's, kept with the body. Shaders can read it too.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    pub(crate) fn checked(&self) -> Result<CheckedBody> {
        let position = limits::position("position", self.position)?;
        let rotation = limits::rotation("the length of the rotation", self.rotation)?;
        let linear_velocity =
            self.kind.allow_velocity("linear velocity", limits::linear_velocity(self.linear_velocity)?)?;
        let angular_velocity =
            self.kind.allow_velocity("angular velocity", limits::angular_velocity(self.angular_velocity)?)?;
        // Collecting would make room for four, and many bodies may be waiting to be added.
        let mut colliders: Vec<CheckedCollider> = Vec::with_capacity(self.colliders.len());
        for collider in &self.colliders {
            colliders.push(collider.checked()?);
        }
        colliders.iter().try_for_each(|collider| self.kind.allow_shape(&collider.record))?;
        let massless = Properties {
            gravity_scale: limits::within("gravity scale", self.gravity_scale, limits::GRAVITY_SCALE)?,
            linear_damping: limits::within("linear damping", self.linear_damping, limits::DAMPING)?,
            angular_damping: limits::within("angular damping", self.angular_damping, limits::DAMPING)?,
            locks: self.locks.0,
            first_joint: 0,
            local_center: [0.0; 3],
            mass: 0.0,
            inertia: [0.0; 3],
            inertia_frame: [0.0; 4],
        };
        let solids: Vec<Solid> = colliders.iter().filter_map(CheckedCollider::solid).collect();
        let mass = self.mass.checked()?;
        let properties = weighed(massless, self.kind, mass, |mass| MassProperties::of(&solids, mass))?;
        Ok(CheckedBody {
            kind: self.kind,
            properties,
            colliders,
            mass,
            constant_load: constant_load(self.constant_force, self.constant_torque)?,
            enabled: self.enabled,
            position,
            rotation,
            linear_velocity,
            angular_velocity,
            user_data: self.user_data,
        })
    }
}

/// A body's entry in `constant_loads`, if it needs one.
pub fn constant_load(force: Vec3, torque: Vec3) -> Result<Option<Wrench>> {
    let force = limits::load("constant force", force)?.to_array();
    let torque = limits::load("constant torque", torque)?.to_array();
    Ok(([force, torque] != [[0.0; 3]; 2]).then_some(Wrench { force, torque, ..Zeroable::zeroed() }))
}

/// What each kind of body allows.
impl BodyKind {
    /// Refuses to set a fixed body moving.
    pub(crate) fn allow_velocity(self, field: &'static str, velocity: Vec3) -> Result<Vec3> {
        if self == Self::Fixed && velocity != Vec3::ZERO {
            Err(Error::WrongKind { field, kind: self })
        } else {
            Ok(velocity)
        }
    }

    pub(crate) fn allow_shape(self, collider: &physics::Collider) -> Result<()> {
        let refused = self == Self::Dynamic && Shape::of(collider) == Shape::Mesh;
        if refused { Err(Error::WrongKind { field: "a mesh or a heightfield", kind: self }) } else { Ok(()) }
    }

    /// Only a dynamic body's mass has limits.
    pub(crate) fn allow_mass(self, mass: f32) -> Result<()> {
        if self == Self::Dynamic { limits::within("mass", mass, limits::MASS).map(drop) } else { Ok(()) }
    }
}
