//! Describing a collider.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{Quat, Vec2, Vec3};

use crate::common::limits;
use crate::geometry::{self, Prepared, Solid};
use crate::physics::{ColliderFlags, ShapeType};
use crate::{Error, Result, Shape, physics};

#[derive(Clone, Debug, PartialEq)]
enum Geometry {
    Sphere { radius: f32 },
    Cuboid { half_extents: Vec3 },
    Capsule { half_height: f32, radius: f32 },
    Cylinder { half_height: f32, radius: f32 },
    Prepared(Result<Arc<Prepared>>),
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
    groups: [u32; 2],
    sensor: bool,
    events: bool,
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
            groups: [u32::MAX; 2],
            sensor: false,
            events: false,
        }
    }

    /// A sphere, of a radius from 0.0001 to 10,000 metres.
    pub fn sphere(radius: f32) -> Self {
        Self::new(Geometry::Sphere { radius })
    }

    /// A box that reaches this far from its centre along each axis, from 0.0001 to 10,000 metres.
    pub fn cuboid(half_extents: Vec3) -> Self {
        Self::new(Geometry::Cuboid { half_extents })
    }

    /// A capsule: a cylinder along Y with a hemisphere on each end. `half_height` is the cylinder's alone, and may
    /// be zero. Sizes are in metres.
    pub fn capsule(half_height: f32, radius: f32) -> Self {
        Self::new(Geometry::Capsule { half_height, radius })
    }

    /// A cylinder along Y, not approximated by a hull. Sizes are in metres.
    pub fn cylinder(half_height: f32, radius: f32) -> Self {
        Self::new(Geometry::Cylinder { half_height, radius })
    }

    /// The convex hull of any points that do not lie in a plane. It keeps up to 128 of them; see
    /// `docs/shapes.md`. The work is done here, once, and clones share it.
    pub fn convex_hull(points: &[Vec3]) -> Self {
        Self::prepared(|| {
            check_points("a point of the hull", points, *limits::SIZE.end())?;
            let hull = geometry::hull(points)?;
            limits::components("the hull's half extent", hull.half_extents, limits::SIZE).map(|_| hull)
        })
    }

    /// A triangle mesh, counter-clockwise from the front, for a fixed or kinematic body. The triangles need not be
    /// welded, distinct or well shaped. The work is done here, once, and clones share it.
    pub fn mesh(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Self {
        Self::prepared(|| {
            check_points("a vertex of the mesh", vertices, physics::MAX_COORDINATE)?;
            limits::count("the number of triangles", triangles.len() as u64, 1..=limits::MESH_PARTS)?;
            match triangles.as_flattened().iter().find(|index| **index as usize >= vertices.len()) {
                Some(index) => {
                    Err(Error::NoSuchPart { what: "mesh vertex", index: *index as usize, count: vertices.len() })
                }
                None => geometry::mesh(vertices, triangles),
            }
        })
    }

    /// A [mesh](Self::mesh) of `heights[row * columns + column]`, centred on the origin, with columns along X and
    /// rows along Z. Cell `n = row * (columns - 1) + column` has the triangles `2 * n` and `2 * n + 1`.
    pub fn heightfield(columns: u32, rows: u32, heights: &[f32], size: Vec2) -> Self {
        Self::prepared(|| {
            limits::count("the number of heightfield columns", columns.into(), 2..=limits::MESH_PARTS)?;
            limits::count("the number of heightfield rows", rows.into(), 2..=limits::MESH_PARTS)?;
            let count = limits::count(
                "heightfield columns times rows",
                u64::from(columns) * u64::from(rows),
                4..=limits::MESH_PARTS / 2,
            )?;
            limits::count("the number of heights", heights.len() as u64, count..=count)?;
            heights.iter().try_for_each(|height| limits::position("a height", Vec3::Y * *height).map(drop))?;
            limits::components("heightfield size", size.extend(1.0), *limits::SIZE.start()..=physics::MAX_COORDINATE)?;
            geometry::heightfield(columns, rows, heights, size)
        })
    }

    fn prepared(prepare: impl FnOnce() -> Result<Prepared>) -> Self {
        Self::new(Geometry::Prepared(prepare().map(Arc::new)))
    }

    /// The collision groups. Two colliders collide only if each one's memberships share a bit with the other's
    /// filter. Default: all bits.
    pub fn groups(self, memberships: u32, filter: u32) -> Self {
        Self { groups: [memberships, filter], ..self }
    }

    /// Whether the collider is a sensor. A sensor has no mass and stops nothing. It
    /// [reports](crate::Event::SensorEntered) the other colliders that come into it, sensors aside. A mesh cannot
    /// be one. Default: not a sensor.
    pub fn sensor(self, sensor: bool) -> Self {
        Self { sensor, ..self }
    }

    /// Whether the collider's contacts give [events](crate::Event::ContactBegan). It is enough that one of two
    /// colliders asks. Default: they do not.
    pub fn events(self, events: bool) -> Self {
        Self { events, ..self }
    }

    /// The collider's position in its body's frame, in metres. Default: at the body's position.
    pub fn offset(self, offset: Vec3) -> Self {
        Self { offset, ..self }
    }

    /// The collider's rotation in its body's frame. Default: the identity.
    pub fn rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// The collider's density, in kg/m³. Zero adds a shape and no mass. Default: 1000.
    pub fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// The friction coefficient, from 0 to 1,000. A pair takes the geometric mean of its two. Default: 0.5.
    pub fn friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// The coefficient of restitution, from 0 (no bounce) to 1. A pair takes the larger of its two, and an impact
    /// does not bounce if it is slower than 5 cm/s, plus what gravity along its normal gives in 0.1 s. Default: 0.
    pub fn restitution(self, restitution: f32) -> Self {
        Self { restitution, ..self }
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
            Geometry::Prepared(prepared) => {
                let prepared = prepared.clone()?;
                (prepared.shape, prepared.half_extents, 0.0, Some(prepared))
            }
        };
        let offset = limits::vector("collider offset", self.offset, limits::OFFSET)?;
        let rotation = limits::rotation("the length of the collider rotation", self.rotation)?;
        let center = geometry
            .as_ref()
            .map_or(Vec3::ZERO, |prepared| (rotation.as_dquat() * prepared.center.as_dvec3()).as_vec3());
        let record = physics::Collider {
            offset: physics::flush_to_zero3::<crate::simd::Scalar>((offset + center).to_array(), physics::TINY),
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
            flags: (ColliderFlags::SENSOR.when(self.sensor) | ColliderFlags::REPORTS.when(self.events)).word(),
            core_radius: geometry
                .as_ref()
                .map_or(physics::CORE_SHARE * (half_extents.min_element() + radius), |prepared| prepared.core_radius),
        };
        Ok(CheckedCollider {
            record,
            filter,
            density: limits::within("density", self.density, limits::DENSITY)?,
            geometry,
        })
    }
}

fn check_points(field: &'static str, points: &[Vec3], limit: f32) -> Result<()> {
    limits::count("the number of points", points.len() as u64, 0..=limits::MESH_PARTS)?;
    points.iter().try_for_each(|point| limits::vector(field, *point, limit).map(drop))
}

/// A collider that has passed its checks. Its record lacks its body, generation and geometry offset.
pub struct CheckedCollider {
    pub record: physics::Collider,
    pub filter: physics::ColliderFilter,
    pub density: f32,
    pub geometry: Option<Arc<Prepared>>,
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
