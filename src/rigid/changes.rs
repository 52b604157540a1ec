//! The checks of each change to a body's motion or load.

use glam::{Quat, Vec3};

use crate::common::limits;
use crate::physics;
use crate::simd::Scalar;
use crate::state::BodyChange;
use crate::{Axes, BodyKind, Error, Result};

impl BodyChange {
    #[inline]
    pub fn position(position: Vec3) -> Result<Self> {
        limits::position("position", position).map(Self::Position)
    }

    #[inline]
    pub fn rotation(rotation: Quat) -> Result<Self> {
        limits::rotation("the length of the rotation", rotation).map(Self::Rotation)
    }

    #[inline]
    pub fn linear_velocity(kind: BodyKind, velocity: Vec3) -> Result<Self> {
        kind.allow_velocity("linear velocity", limits::linear_velocity(velocity)?).map(Self::LinearVelocity)
    }

    #[inline]
    pub fn linear_velocity_along(kind: BodyKind, axes: Axes, velocity: Vec3) -> Result<Self> {
        let kept = Vec3::from(physics::without_axes::<Scalar>([1.0; 3], axes.0));
        let velocity = limits::linear_velocity(velocity * (Vec3::ONE - kept))?;
        Ok(Self::LinearVelocityAlong { velocity: kind.allow_velocity("linear velocity", velocity)?, kept })
    }

    #[inline]
    pub fn angular_velocity(kind: BodyKind, velocity: Vec3) -> Result<Self> {
        kind.allow_velocity("angular velocity", limits::angular_velocity(velocity)?).map(Self::AngularVelocity)
    }

    #[inline]
    pub fn force(force: Vec3) -> Result<Self> {
        Ok(Self::Force { force: limits::load("force", force)?, torque: Vec3::ZERO })
    }

    #[inline]
    pub fn torque(torque: Vec3) -> Result<Self> {
        Ok(Self::Force { force: Vec3::ZERO, torque: limits::load("torque", torque)? })
    }

    #[inline]
    pub fn impulse(impulse: Vec3) -> Result<Self> {
        Ok(Self::Impulse { linear: limits::load("impulse", impulse)?, angular: Vec3::ZERO })
    }

    #[inline]
    pub fn angular_impulse(impulse: Vec3) -> Result<Self> {
        Ok(Self::Impulse { linear: Vec3::ZERO, angular: limits::load("angular impulse", impulse)? })
    }

    #[inline]
    pub fn target(kind: BodyKind, position: Vec3, rotation: Quat, seconds: f32) -> Result<Self> {
        let seconds = limits::within("the time of a move", seconds, limits::MOVE_TIME)?;
        let position = limits::position("position", position)?;
        let rotation = limits::rotation("the length of the rotation", rotation)?;
        match kind {
            BodyKind::Kinematic => Ok(Self::Target { position, rotation, seconds }),
            kind => Err(Error::WrongKind { field: "a target pose", kind }),
        }
    }

    /// Whether it does anything to a body of this kind. A game that applies its input in every frame must not keep
    /// bodies awake with zeros.
    #[inline]
    pub fn affects(&self, kind: BodyKind) -> bool {
        let is_zero = match *self {
            Self::Force { force: a, torque: b } | Self::Impulse { linear: a, angular: b } => {
                a == Vec3::ZERO && b == Vec3::ZERO
            }
            Self::ForceAt { force: load, .. }
            | Self::ImpulseAt { impulse: load, .. }
            | Self::ImpulseAtLocal { impulse: load, .. } => load == Vec3::ZERO,
            _ => return true,
        };
        kind == BodyKind::Dynamic && !is_zero
    }
}
