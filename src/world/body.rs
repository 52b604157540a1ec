//! Describing a body.

use std::fmt;
use std::ops::BitOr;

use glam::{Quat, Vec3};

use super::collider::CheckedCollider;
use super::{Collider, Shape, limits};
use crate::geometry::{MassProperties, Solid};
use crate::physics::{self, Properties, TINY};
use crate::simd::Scalar;
use crate::state::Change;
use crate::{Error, Result};

/// How a body moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BodyKind {
    /// By gravity, forces and contacts.
    Dynamic,
    /// Only as it is told to. It pushes dynamic bodies, and nothing pushes it.
    Kinematic,
    /// Not at all.
    Fixed,
}

impl BodyKind {
    pub(super) fn code(self) -> u32 {
        match self {
            Self::Dynamic => physics::KIND_DYNAMIC,
            Self::Kinematic => physics::KIND_KINEMATIC,
            Self::Fixed => physics::KIND_FIXED,
        }
    }

    pub(super) fn of(pose: &physics::Pose) -> Self {
        match physics::kind_of::<Scalar>(pose) {
            physics::KIND_DYNAMIC => Self::Dynamic,
            physics::KIND_KINEMATIC => Self::Kinematic,
            _ => Self::Fixed,
        }
    }

    /// Refuses to set a fixed body moving.
    pub(super) fn allow_velocity(self, field: &'static str, velocity: Vec3) -> Result<Vec3> {
        if self == Self::Fixed && velocity != Vec3::ZERO {
            Err(Error::WrongKind { field, kind: self })
        } else {
            Ok(velocity)
        }
    }

    pub(super) fn allow_shape(self, collider: &physics::Collider) -> Result<()> {
        let refused = self == Self::Dynamic && Shape::of(collider) == Shape::Mesh;
        if refused { Err(Error::WrongKind { field: "a mesh or a heightfield", kind: self }) } else { Ok(()) }
    }

    /// Only a dynamic body's mass has limits.
    pub(super) fn allow_mass(self, mass: f32) -> Result<()> {
        if self == Self::Dynamic { limits::within("mass", mass, limits::MASS).map(drop) } else { Ok(()) }
    }
}

impl fmt::Display for BodyKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Dynamic => "dynamic",
            Self::Kinematic => "kinematic",
            Self::Fixed => "fixed",
        })
    }
}

/// A set of ways to move, along or about the world's axes. Combine them with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Axes(pub(super) u32);

impl Axes {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// Moving along X.
    pub const TRANSLATION_X: Self = Self(1);
    /// Moving along Y.
    pub const TRANSLATION_Y: Self = Self(2);
    /// Moving along Z.
    pub const TRANSLATION_Z: Self = Self(4);
    /// Turning about X.
    pub const ROTATION_X: Self = Self(8);
    /// Turning about Y.
    pub const ROTATION_Y: Self = Self(16);
    /// Turning about Z.
    pub const ROTATION_Z: Self = Self(32);
    /// Moving along any axis.
    pub const TRANSLATION: Self = Self(physics::LOCK_TRANSLATION);
    /// Turning about any axis.
    pub const ROTATION: Self = Self(physics::LOCK_ROTATION);

    /// Whether all of `other` is in this set.
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for Axes {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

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
    mass: Option<f32>,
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
    pub mass: Option<f32>,
    motion: (Vec3, Quat, Vec3, Vec3),
    user_data: u64,
}

impl CheckedBody {
    pub fn spawn(&self, generation: u32) -> Change {
        let (position, rotation, linear, angular) = self.motion;
        Change::Spawn {
            kind: self.kind.code(),
            position,
            rotation,
            linear,
            angular,
            user_data: self.user_data,
            generation,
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
            mass: None,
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

    /// Where its origin is, which its colliders' offsets start from.
    pub fn position(self, position: Vec3) -> Self {
        Self { position, ..self }
    }

    /// How it is turned. The quaternion is normalised if need be.
    pub fn rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// The velocity of its centre of mass.
    pub fn linear_velocity(self, linear_velocity: Vec3) -> Self {
        Self { linear_velocity, ..self }
    }

    /// In radians a second, about the world's axes.
    pub fn angular_velocity(self, angular_velocity: Vec3) -> Self {
        Self { angular_velocity, ..self }
    }

    /// Adds a collider. A body with none touches nothing, and moves like a ball of 1 kg, 1 m across.
    pub fn collider(mut self, collider: Collider) -> Self {
        self.colliders.push(collider);
        self
    }

    /// Its total mass, in place of what its colliders' densities give. The inertia scales with it.
    pub fn mass(self, mass: f32) -> Self {
        Self { mass: Some(mass), ..self }
    }

    /// Its speed decays as `exp(-damping * seconds)`, at any frame rate. Default: 0.
    pub fn linear_damping(self, linear_damping: f32) -> Self {
        Self { linear_damping, ..self }
    }

    /// The same for its spin. Default: 0.
    pub fn angular_damping(self, angular_damping: f32) -> Self {
        Self { angular_damping, ..self }
    }

    /// Multiplies the world's gravity for this body. Default: 1.
    pub fn gravity_scale(self, gravity_scale: f32) -> Self {
        Self { gravity_scale, ..self }
    }

    /// Forbids these motions while it is dynamic: `Axes::ROTATION` keeps a character upright.
    pub fn lock_axes(self, axes: Axes) -> Self {
        Self { locks: self.locks | axes, ..self }
    }

    /// Any value of the user's. Shaders can read it too.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    pub(super) fn checked(&self) -> Result<CheckedBody> {
        let motion = (
            limits::position("position", self.position)?,
            limits::rotation("the length of the rotation", self.rotation)?,
            self.kind.allow_velocity("linear velocity", limits::linear_velocity(self.linear_velocity)?)?,
            self.kind.allow_velocity("angular velocity", limits::angular_velocity(self.angular_velocity)?)?,
        );
        let colliders: Vec<CheckedCollider> = self.colliders.iter().map(Collider::checked).collect::<Result<_>>()?;
        colliders.iter().try_for_each(|collider| self.kind.allow_shape(&collider.record))?;
        let massless = Properties {
            gravity_scale: limits::within("gravity scale", self.gravity_scale, limits::GRAVITY_SCALE)?,
            linear_damping: limits::within("linear damping", self.linear_damping, limits::DAMPING)?,
            angular_damping: limits::within("angular damping", self.angular_damping, limits::DAMPING)?,
            locks: self.locks.0,
            ..bytemuck::Zeroable::zeroed()
        };
        let solids: Vec<Solid> = colliders.iter().filter_map(CheckedCollider::solid).collect();
        let properties = weighed(massless, self.kind, &solids, self.mass)?;
        Ok(CheckedBody { kind: self.kind, properties, colliders, mass: self.mass, motion, user_data: self.user_data })
    }
}

/// `properties`, with the mass of these solids, or with `mass` spread as theirs is.
pub fn weighed(properties: Properties, kind: BodyKind, solids: &[Solid], mass: Option<f32>) -> Result<Properties> {
    let mass = mass.map(|mass| limits::within("mass", mass, limits::MASS)).transpose()?;
    let MassProperties { mass, center, inertia, frame } = MassProperties::of(solids, mass.map(f64::from));
    kind.allow_mass(mass as f32)?;
    Ok(Properties {
        local_center: physics::snapped3::<Scalar>(center.as_vec3().to_array(), TINY),
        mass: mass as f32,
        inertia: physics::snapped3::<Scalar>(inertia.as_vec3().to_array(), physics::LEAST_DIVISOR),
        inertia_frame: physics::snapped4::<Scalar>(frame.as_quat().to_array(), TINY),
        ..properties
    })
}
