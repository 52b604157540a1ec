//! Describing a force field.

use bytemuck::Zeroable;
use glam::Vec3;

use crate::common::limits;
use crate::physics::FieldType;
use crate::{Result, physics};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Point,
    Wind { velocity: Vec3 },
    Vortex { axis: Vec3 },
    Turbulence,
}

/// A force on the particles of a [`ParticleSystem`](crate::ParticleSystem).
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct ForceField {
    kind: Kind,
    center: Vec3,
    strength: f32,
    size: f32,
}

impl ForceField {
    /// A point that attracts with `strength / distance²` newtons, or repels if `strength` is negative.
    pub fn point(center: Vec3, strength: f32) -> Self {
        Self { kind: Kind::Point, center, strength, size: 0.1 }
    }

    /// Moving air, which pulls with `drag` newtons for each metre a second by which a particle
    /// differs from it. Any drag is stable. Flakes fly in the mean of the winds, weighted by drag.
    pub fn wind(velocity: Vec3, drag: f32) -> Self {
        Self { kind: Kind::Wind { velocity }, ..Self::point(Vec3::ZERO, drag) }
    }

    /// A vortex that pushes around the line through `center` along `axis`, counter-clockwise seen from its tip,
    /// with `strength / distance` newtons.
    pub fn vortex(center: Vec3, axis: Vec3, strength: f32) -> Self {
        Self { kind: Kind::Vortex { axis }, ..Self::point(center, strength) }
    }

    /// Slowly changing eddies, `size` metres across, that push with up to `strength` newtons along
    /// each axis.
    pub fn turbulence(strength: f32, size: f32) -> Self {
        Self { kind: Kind::Turbulence, center: Vec3::ZERO, strength, size }
    }

    /// Moves a point, a vortex or the pattern of turbulence.
    pub fn center(self, center: Vec3) -> Self {
        Self { center, ..self }
    }

    /// The softening distance, in metres: within it of a point or of a vortex's axis, the force falls again, to
    /// zero in the middle. Default: 0.1. Other fields have no use for it.
    pub fn softening(self, distance: f32) -> Self {
        if self.kind == Kind::Turbulence { self } else { Self { size: distance, ..self } }
    }

    pub(super) fn checked(&self) -> Result<physics::Field> {
        let strength =
            || limits::within("field strength", self.strength, -limits::FIELD_STRENGTH..=limits::FIELD_STRENGTH);
        let (kind, vector, strength) = match self.kind {
            Kind::Point => (FieldType::Point, Vec3::ZERO, strength()?),
            Kind::Wind { velocity } => (
                FieldType::Wind,
                limits::vector("wind velocity", velocity, physics::MAX_SPEED)?,
                limits::within("wind drag", self.strength, 0.0..=limits::FIELD_STRENGTH)?,
            ),
            Kind::Vortex { axis } => {
                (FieldType::Vortex, limits::direction("the length of the vortex axis", axis)?, strength()?)
            }
            Kind::Turbulence => (FieldType::Turbulence, Vec3::ZERO, strength()?),
        };
        let size = if self.kind == Kind::Turbulence { "turbulence size" } else { "field softening" };
        Ok(physics::Field {
            center: limits::position("field center", self.center)?.to_array(),
            kind: kind.word(),
            vector: vector.to_array(),
            strength,
            size: limits::within(size, self.size, limits::FIELD_SIZE)?,
            ..Zeroable::zeroed()
        })
    }
}
