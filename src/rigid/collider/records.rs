//! From a collider's description to its records, and back.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{Quat, Vec3};

use super::{Collider, Geometry};
use crate::common::limits;
use crate::geometry::{self, Prepared, Solid};
use crate::physics::{self, ColliderFlags, ShapeType};
use crate::rigid::material::Material;
use crate::simd::Scalar;
use crate::{Error, Result, Shape};

impl Collider {
    /// The collider with another's shape and scale.
    pub(crate) fn shaped_like(self, other: &Self) -> Self {
        Self { geometry: other.geometry.clone(), scale: other.scale, ..self }
    }

    /// The description behind a collider in a world.
    pub(crate) fn of_checked(
        CheckedCollider { record, filter, material, density, geometry, placement }: CheckedCollider,
    ) -> Self {
        let (half_extents, radius) = (Vec3::from(record.half_extents), record.radius);
        let (geometry, scale) = match (geometry, record.shape_type()) {
            (Some(prepared), _) => {
                let (original, scale) = prepared.source.clone().unwrap_or((prepared, Vec3::ONE));
                (Geometry::Prepared(Ok(original), placement.map_or(Vec3::ZERO, |given| given.center)), scale)
            }
            (None, ShapeType::Sphere) => (Geometry::Sphere { radius }, Vec3::ONE),
            (None, ShapeType::Capsule) => (Geometry::Capsule { half_height: half_extents.y, radius }, Vec3::ONE),
            (None, ShapeType::Cylinder) => {
                (Geometry::Cylinder { half_height: half_extents.y, radius: half_extents.x }, Vec3::ONE)
            }
            (None, _) => (Geometry::Cuboid { half_extents }, Vec3::ONE),
        };
        Self {
            geometry,
            offset: placement.map_or(record.offset.into(), |given| given.offset),
            rotation: Quat::from_array(record.rotation),
            density,
            friction: record.friction,
            restitution: record.restitution,
            groups: [filter.memberships, filter.partners],
            sensor: filter.flags().contains(ColliderFlags::SENSOR),
            events: filter.flags().contains(ColliderFlags::REPORTS),
            scale,
            material: Material::of_record(&material, filter.flags()),
        }
    }

    /// Fails as adding the collider to a body would, if its geometry is bad or a value is out of range. It needs no
    /// world, so a loader can refuse an asset early.
    pub fn check(&self) -> Result<()> {
        self.checked().map(drop)
    }

    pub(crate) fn checked(&self) -> Result<CheckedCollider> {
        let size = |field, value| limits::within(field, value, limits::SIZE);
        let (shape, half_extents, radius, geometry) = match &self.geometry {
            Geometry::Sphere { radius } => (ShapeType::Sphere, Vec3::ZERO, size("sphere radius", *radius)?, None),
            Geometry::Cuboid { half_extents } => {
                (ShapeType::Cuboid, limits::components("cuboid half extent", *half_extents, limits::SIZE)?, 0.0, None)
            }
            Geometry::Capsule { half_height, radius } => {
                let half_height = limits::within("capsule half height", *half_height, 0.0..=*limits::SIZE.end())?;
                (ShapeType::Capsule, Vec3::Y * half_height, size("capsule radius", *radius)?, None)
            }
            Geometry::Cylinder { half_height, radius } => {
                let half_extents =
                    Vec3::splat(size("cylinder radius", *radius)?).with_y(size("cylinder half height", *half_height)?);
                (ShapeType::Cylinder, half_extents, 0.0, None)
            }
            Geometry::Prepared(prepared, _) => {
                let prepared = scaled(prepared.clone()?, self.scale)?;
                (prepared.shape, prepared.half_extents, 0.0, Some(prepared))
            }
        };
        let offset = limits::vector("collider offset", self.offset, limits::OFFSET)?;
        let rotation = limits::rotation("the length of the collider rotation", self.rotation)?;
        let placement = match self.geometry {
            Geometry::Prepared(_, center) => (center != Vec3::ZERO).then_some(HullPlacement { offset, center }),
            _ if self.scale == Vec3::ONE => None,
            _ => {
                return Err(Error::BadGeometry(
                    "only a hull or a mesh can be scaled; give other shapes their size".into(),
                ));
            }
        };
        let center = placement
            .map_or(Vec3::ZERO, |given| (rotation.as_dquat() * (given.center * self.scale).as_dvec3()).as_vec3());
        limits::vector("the offset of the collider's centre", offset + center, 4.0 * limits::OFFSET)?;
        let (material, flags) = self.material.checked()?;
        let record = physics::Collider {
            offset: physics::flush_to_zero3::<Scalar>((offset + center).to_array(), physics::TINY),
            rotation: rotation.to_array(),
            half_extents: half_extents.to_array(),
            radius,
            shape: shape.word(),
            friction: limits::within("friction", self.friction, limits::FRICTION)?,
            restitution: limits::within("restitution", self.restitution, limits::RESTITUTION)?,
            ..Zeroable::zeroed()
        };
        if self.sensor && shape == ShapeType::Mesh {
            return Err(Error::BadGeometry("a mesh or a heightfield has no inside, and cannot be a sensor".into()));
        }
        let filter = physics::ColliderFilter {
            memberships: self.groups[0],
            partners: self.groups[1],
            flags: (flags | ColliderFlags::SENSOR.when(self.sensor) | ColliderFlags::REPORTS.when(self.events)).word(),
            core_radius: geometry
                .as_ref()
                .map_or(physics::CORE_SHARE * (half_extents.min_element() + radius), |prepared| prepared.core_radius),
        };
        Ok(CheckedCollider {
            record,
            filter,
            density: limits::within("density", self.density, limits::DENSITY)?,
            geometry,
            material,
            placement,
        })
    }
}

/// A hull or a mesh at a scale. A copy is made again once the original has its place in a world.
fn scaled(original: Arc<Prepared>, scale: Vec3) -> Result<Arc<Prepared>> {
    if scale == Vec3::ONE {
        return Ok(original);
    }
    geometry::check_scale(&original, scale)?;
    Ok(Arc::new(geometry::scaled(&original, 0, scale)))
}

/// What the user gave for a hull, whose record has the offset of its centroid instead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HullPlacement {
    pub offset: Vec3,
    /// The centroid among the user's points.
    pub center: Vec3,
}

/// A collider that has passed its checks. Its records lack its body, its generation, and where its geometry lies.
pub struct CheckedCollider {
    pub record: physics::Collider,
    pub filter: physics::ColliderFilter,
    pub material: physics::ColliderMaterial,
    pub density: f32,
    pub geometry: Option<Arc<Prepared>>,
    pub placement: Option<HullPlacement>,
}

impl CheckedCollider {
    pub fn solid(&self) -> Option<Solid> {
        solid_of(&self.record, &self.filter, self.density, self.geometry.as_deref())
    }
}

/// A collider's share of its body's mass. A mesh has none, nor has a sensor.
pub fn solid_of(
    record: &physics::Collider,
    filter: &physics::ColliderFilter,
    density: f32,
    geometry: Option<&Prepared>,
) -> Option<Solid> {
    if filter.flags().contains(ColliderFlags::SENSOR) {
        return None;
    }
    let half_extents = Vec3::from(record.half_extents).as_dvec3();
    let radius = f64::from(record.radius);
    let own = match Shape::of(record) {
        Shape::Sphere => Solid::sphere(radius),
        Shape::Cuboid => Solid::cuboid(half_extents),
        Shape::Capsule => Solid::capsule(half_extents.y, radius),
        Shape::Cylinder => Solid::cylinder(half_extents.y, half_extents.x),
        Shape::ConvexHull | Shape::Mesh => geometry?.solid?,
    };
    let rotation = Quat::from_array(record.rotation).as_dquat();
    let offset = Vec3::from(record.offset).as_dvec3() + rotation * own.offset;
    Some(Solid { density: density.into(), offset, rotation: rotation * own.rotation, ..own })
}
