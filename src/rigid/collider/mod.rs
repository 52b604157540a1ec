//! Describing a collider.

mod records;

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};

use super::material::Material;
use crate::common::limits;
use crate::geometry::{self, Prepared};
use crate::physics::ShapeType;
use crate::simd::Scalar;
use crate::{Combine, Error, Result, physics};
pub use records::{CheckedCollider, HullPlacement, solid_of};

#[derive(Clone, Debug, PartialEq)]
enum Geometry {
    Sphere {
        radius: f32,
    },
    Cuboid {
        half_extents: Vec3,
    },
    Capsule {
        half_height: f32,
        radius: f32,
    },
    Cylinder {
        half_height: f32,
        radius: f32,
    },
    /// With where its origin lies among the user's points.
    Prepared(Result<Arc<Prepared>>, Vec3),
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
    scale: Vec3,
    pub(crate) material: Material,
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
            scale: Vec3::ONE,
            material: Material::default(),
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

    /// A cone along Y, with its tip at `half_height` and its base as far below. It is a [hull](Self::convex_hull) of
    /// 48 sides. Sizes are in metres.
    pub fn cone(half_height: f32, radius: f32) -> Self {
        const SIDES: u16 = 48;
        Self::prepared(|| {
            let half_height = limits::within("cone half height", half_height, limits::SIZE)?;
            let radius = limits::within("cone radius", radius, limits::SIZE)?;
            let corner = |side: u16| {
                let turns = f32::from(side) / f32::from(SIDES);
                let [x, z] = [turns + 0.25, turns].map(physics::sine::<Scalar>);
                Vec3::new(x * radius, -half_height, z * radius)
            };
            geometry::hull(&Vec::from_iter((0..SIDES).map(corner).chain([Vec3::Y * half_height])))
        })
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
        let prepared = prepare();
        let center = prepared.as_ref().map_or(Vec3::ZERO, |prepared| prepared.center);
        Self::new(Geometry::Prepared(prepared.map(Arc::new), center))
    }

    /// A hull's or a mesh's surface as it will collide, counter-clockwise from the front, among the points that it was
    /// made from and before any scale. Other shapes have none. Fails if those points made no shape.
    pub fn triangles(&self) -> Result<Vec<[Vec3; 3]>> {
        let Geometry::Prepared(prepared, center) = &self.geometry else { return Ok(Vec::new()) };
        Ok(prepared.clone()?.surface().map(|corners| corners.map(|corner| corner + *center)).collect())
    }

    /// Scales a hull or a mesh along its own axes, before its rotation and offset. A negative component mirrors it.
    /// Scaled copies share their geometry and its [id](crate::ColliderRef::geometry_id). Default: one.
    pub fn scale(self, scale: Vec3) -> Self {
        Self { scale, ..self }
    }

    /// Whether a mesh stops bodies from behind too, which doubles its triangles. The work is done here, once, and
    /// clones share it. Other shapes are solid, and stay as they are. Default: only from the front.
    pub fn two_sided(self, two_sided: bool) -> Self {
        match &self.geometry {
            Geometry::Prepared(Ok(mesh), center)
                if mesh.shape == ShapeType::Mesh && mesh.is_two_sided() != two_sided =>
            {
                Self {
                    geometry: Geometry::Prepared(geometry::with_sides(mesh, two_sided).map(Arc::new), *center),
                    ..self
                }
            }
            _ => self,
        }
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
        Self { sensor, material: Material { water: self.material.water.filter(|_| sensor), ..self.material }, ..self }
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
    /// does not bounce below the world's [threshold](crate::WorldConfig::bounce_threshold). Default: 0.
    pub fn restitution(self, restitution: f32) -> Self {
        Self { restitution, ..self }
    }

    /// How this collider's friction and another's make that of their contact. Default: the geometric mean.
    pub fn friction_combine(mut self, rule: Combine) -> Self {
        self.material.friction_combine = Some(rule);
        self
    }

    /// How this collider's restitution and another's make that of their contact. Default: the larger.
    pub fn restitution_combine(mut self, rule: Combine) -> Self {
        self.material.restitution_combine = Some(rule);
        self
    }

    /// A length in metres: a torque of up to this times the normal force resists rolling and spinning. A pair takes
    /// the larger of its two. Default: 0.
    pub fn rolling_resistance(mut self, metres: f32) -> Self {
        self.material.rolling_resistance = metres;
        self
    }

    /// Makes the collider a conveyor, whose surface moves at this velocity, in m/s and in the collider's frame. Only
    /// the part along the surface counts. For [water](Self::water) it is the current. Default: zero.
    pub fn surface_velocity(mut self, velocity: Vec3) -> Self {
        self.material.surface_velocity = velocity;
        self
    }

    /// Makes the collider stop only the bodies that come from the side that `normal` points to, in its own frame. It
    /// never lifts one that is part of the way through. Queries and particles meet it from every side.
    pub fn one_way(mut self, normal: Vec3) -> Self {
        self.material.one_way = Some(normal);
        self
    }

    /// Makes a convex collider a [sensor](Self::sensor) that buoys bodies by their submerged volume, level with its
    /// top. `density` is in kg/m³. `drag` is per second: what floats loses its speed through the water at that rate.
    /// See `docs/materials.md`.
    pub fn water(mut self, density: f32, drag: f32) -> Self {
        self.material.water = Some((density, drag));
        self.sensor(true)
    }

    /// Asks for an [`Event::Impact`](crate::Event::Impact) for each blow to the collider of at least this impulse,
    /// in newton seconds. Default: none.
    pub fn impact_events(mut self, least_impulse: f32) -> Self {
        self.material.impact_events = Some(least_impulse);
        self
    }

    /// Lists the collider for the [draw command of this key](crate::DrawBuffers::keyed_draw_command), as well as for
    /// that of its shape. Default: no key.
    pub fn draw_key(mut self, key: u16) -> Self {
        self.material.draw_key = Some(key);
        self
    }
}

fn check_points(field: &'static str, points: &[Vec3], limit: f32) -> Result<()> {
    limits::count("the number of points", points.len() as u64, 0..=limits::MESH_PARTS)?;
    points.iter().try_for_each(|point| limits::vector(field, *point, limit).map(drop))
}
