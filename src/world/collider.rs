//! Describing a collider.

use bytemuck::Zeroable;
use glam::{Quat, Vec3};

use super::limits;
use crate::geometry::Solid;
use crate::{Result, physics};

/// A kind of collider. Each has its own draw list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// See [`Collider::sphere`].
    Sphere,
    /// See [`Collider::cuboid`].
    Cuboid,
}

impl Shape {
    /// Every shape.
    pub const ALL: &'static [Shape] = &[Self::Sphere, Self::Cuboid];

    /// Its number in shaders: `PHYSICS_SPHERE` and so on.
    pub fn code(self) -> u32 {
        match self {
            Self::Sphere => physics::PHYSICS_SPHERE,
            Self::Cuboid => physics::PHYSICS_CUBOID,
        }
    }

    pub(crate) fn index(self) -> usize {
        self as usize
    }
}

#[derive(Clone, Debug, PartialEq)]
enum Geometry {
    Sphere { radius: f32 },
    Cuboid { half_extents: Vec3 },
}

/// A shape and its material, to be given to a [`Body`](crate::Body).
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Collider {
    geometry: Geometry,
    offset: Vec3,
    rotation: Quat,
    density: f32,
    friction: f32,
    restitution: f32,
}

impl Collider {
    fn new(geometry: Geometry) -> Self {
        Self {
            geometry,
            offset: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            density: 1000.0,
            friction: 0.5,
            restitution: 0.0,
        }
    }

    /// A sphere, of a radius from 0.0001 to 10,000.
    pub fn sphere(radius: f32) -> Self {
        Self::new(Geometry::Sphere { radius })
    }

    /// A box that reaches this far from its centre along each axis, from 0.0001 to 10,000.
    pub fn cuboid(half_extents: Vec3) -> Self {
        Self::new(Geometry::Cuboid { half_extents })
    }

    /// Where its centre lies on the body. Default: at the body's position.
    pub fn offset(self, offset: Vec3) -> Self {
        Self { offset, ..self }
    }

    /// How it is turned on the body.
    pub fn rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// In kilograms per cubic metre. Zero adds a shape and no mass. Default: 1000.
    pub fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// Coulomb's coefficient. A pair takes the geometric mean of its two. Default: 0.5.
    pub fn friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// From 0, no bounce, to 1. A pair takes the larger of its two, and impacts slower than 1 m/s
    /// do not bounce. Default: 0.
    pub fn restitution(self, restitution: f32) -> Self {
        Self { restitution, ..self }
    }

    /// Its record, less its body and generation, and its share of the body's mass.
    pub(super) fn checked(&self) -> Result<(physics::Collider, Solid)> {
        let blank = physics::Collider::zeroed();
        let (shaped, solid) = match self.geometry {
            Geometry::Sphere { radius } => {
                limits::within("sphere radius", radius, limits::SIZE)?;
                (physics::Collider { shape: physics::SHAPE_SPHERE, radius, ..blank }, Solid::sphere(radius.into()))
            }
            Geometry::Cuboid { half_extents } => {
                limits::components("cuboid half extent", half_extents, limits::SIZE)?;
                let record =
                    physics::Collider { shape: physics::SHAPE_CUBOID, half_extents: half_extents.to_array(), ..blank };
                (record, Solid::cuboid(half_extents.as_dvec3()))
            }
        };
        let offset = limits::vector("collider offset", self.offset, limits::OFFSET)?;
        let rotation = limits::rotation("the length of the collider rotation", self.rotation)?;
        let density = limits::within("density", self.density, limits::DENSITY)?.into();
        let record = physics::Collider {
            offset: offset.to_array(),
            rotation: rotation.to_array(),
            friction: limits::within("friction", self.friction, limits::FRICTION)?,
            restitution: limits::within("restitution", self.restitution, limits::RESTITUTION)?,
            ..shaped
        };
        Ok((record, Solid { density, offset: offset.as_dvec3(), rotation: rotation.as_dquat(), ..solid }))
    }
}
