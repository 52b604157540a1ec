//! Implicit shapes at any stretch: as the engine's own where they stay those, and otherwise as hulls.

use std::f64::consts::{PI, TAU};

use vulkan_physics::Collider;
use vulkan_physics::glam::{DVec3, Vec3};

use super::frame::Frame;
use crate::error::{Result, malformed};
use crate::file::physics::{Plane, Shape, Tapered};

/// Metres. A shape that is flat, or is scaled flat, gets this thickness.
pub const LEAST_THICKNESS: f64 = 1e-3;
/// The engine's least radius or half extent, and its greatest, at which an infinite plane ends.
const SMALLEST: f64 = 1e-4;
const LARGEST: f64 = 1e4;
/// A round shape stays round while its scales differ, or its axes lean, by less than this share, since a hull would err
/// by more. A box's hull is exact, so it is allowed less.
const ROUNDNESS: f64 = 0.01;
const SQUARENESS: f64 = 1e-4;
/// The sides of a hull about its axis, and the rings of points on a ball.
const SIDES: u32 = 48;
const RINGS: u32 = 24;
/// The balls of a tapered capsule resist rolling by this share of their radius, much as facets would. A weighted toy
/// would otherwise rock for ever.
const FACET_RESISTANCE: f32 = 0.03;

/// What a shape is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// It stops bodies, and is on one that nothing pushes.
    Obstacle,
    Dynamic,
    Trigger,
}

/// A shape whose sizes have been checked.
#[derive(Clone, Copy)]
pub enum Implicit {
    Plane { half_x: Option<f64>, half_z: Option<f64>, is_double_sided: bool },
    Sphere(f64),
    Cuboid(DVec3),
    Capsule(Taper),
    Cylinder(Taper),
}

#[derive(Clone, Copy)]
pub struct Taper {
    half_height: f64,
    /// At the bottom, and at the top.
    radii: [f64; 2],
}

/// A piece of a shape.
pub enum Piece {
    /// With its offset in the shape's frame.
    Ready(Collider, DVec3),
    /// A ball inside the shape's hull, whose mass the hull has.
    Ball(Collider, DVec3),
    /// The hull of the shape's `points`.
    Hull,
}

fn size(field: &str, given: Option<f64>, default: f64) -> Result<f64> {
    match given.unwrap_or(default) {
        size if size < 0.0 => Err(malformed(format_args!("its {field} is {size}"))),
        size => Ok(size),
    }
}

fn half_extent(size: f64) -> f32 {
    (if size < SMALLEST { 0.5 * LEAST_THICKNESS } else { size }) as f32
}

/// The one scale that these are, nearly.
fn common_scale(scales: &[f64]) -> Option<f64> {
    let mean = scales.iter().sum::<f64>() / scales.len() as f64;
    scales.iter().all(|scale| (scale - mean).abs() <= 0.5 * ROUNDNESS * mean).then_some(mean)
}

fn ring(radius: f64, height: f64) -> impl Iterator<Item = DVec3> {
    let corner = move |side| (TAU * f64::from(side) / f64::from(SIDES)).sin_cos();
    (0..SIDES).map(corner).map(move |(sine, cosine)| DVec3::new(radius * cosine, height, radius * sine))
}

fn ball(radius: f64, height: f64) -> impl Iterator<Item = DVec3> {
    let latitudes = (0..=RINGS).map(|nth| (PI * f64::from(nth) / f64::from(RINGS)).sin_cos());
    latitudes.flat_map(move |(sine, cosine)| ring(radius * sine, height + radius * cosine))
}

impl Taper {
    fn of(Tapered { height, radius_bottom, radius_top }: &Tapered) -> Result<Self> {
        let radii = [size("radiusBottom", *radius_bottom, 0.25)?, size("radiusTop", *radius_top, 0.25)?];
        Ok(Self { half_height: 0.5 * size("height", *height, 0.5)?, radii })
    }

    fn is_straight(self) -> bool {
        self.radii[0] == self.radii[1]
    }

    /// The radius and the height of each end.
    fn ends(self) -> [(f64, f64); 2] {
        [(self.radii[0], -self.half_height), (self.radii[1], self.half_height)]
    }

    /// The points of a capsule's hull: the rings at which its side touches its balls, and those balls at a share of
    /// their size.
    fn capsule_points(self, share: f64) -> Vec<DVec3> {
        let sine = ((self.radii[0] - self.radii[1]) / (2.0 * self.half_height).max(f64::MIN_POSITIVE)).clamp(-1.0, 1.0);
        let cosine = (1.0 - sine * sine).sqrt();
        let end = |(radius, height): (f64, f64)| {
            ring(radius * cosine, height + radius * sine).chain(ball(share * radius, height))
        };
        self.ends().into_iter().flat_map(end).collect()
    }
}

impl Implicit {
    /// None for a type that is not known.
    pub fn of(shape: &Shape) -> Result<Option<Self>> {
        Ok(Some(match shape.kind.as_str() {
            "plane" => {
                let Plane { size_x, size_z, double_sided } = shape.plane;
                let half = |field, given: Option<f64>| given.map(|_| Ok(0.5 * size(field, given, 0.0)?)).transpose();
                Self::Plane {
                    half_x: half("sizeX", size_x)?,
                    half_z: half("sizeZ", size_z)?,
                    is_double_sided: double_sided,
                }
            }
            "sphere" => Self::Sphere(size("radius", shape.sphere.radius, 0.5)?),
            "box" => {
                let sides = shape.cuboid.size.map_or(DVec3::ONE, DVec3::from);
                size("size", Some(sides.min_element()), 0.0)?;
                Self::Cuboid(0.5 * sides)
            }
            "capsule" => Self::Capsule(Taper::of(&shape.capsule)?),
            "cylinder" => Self::Cylinder(Taper::of(&shape.cylinder)?),
            _ => return Ok(None),
        }))
    }

    /// The shape's pieces in a frame, or the reason why it can have none. `note` is told where they only come near it.
    pub fn pieces(self, frame: &Frame, purpose: Purpose, note: impl Fn(&str)) -> Result<Vec<Piece>, &'static str> {
        let shear = if matches!(self, Self::Cuboid(_)) { SQUARENESS } else { ROUNDNESS };
        let scale = frame.scale_within(shear).map(DVec3::abs);
        let (even, across) =
            (scale.and_then(|all| common_scale(&all.to_array())), scale.and_then(|all| common_scale(&[all.x, all.z])));
        let whole = |collider| Ok(vec![Piece::Ready(collider, DVec3::ZERO)]);
        match (self, scale, even, across) {
            (Self::Plane { half_x, half_z, is_double_sided }, ..) => {
                plane([half_x, half_z], is_double_sided, frame, purpose).map(|piece| vec![piece])
            }
            (Self::Sphere(radius), _, Some(even), _) => whole(Collider::sphere(half_extent(radius * even))),
            (Self::Cuboid(half), Some(scale), ..) => {
                whole(Collider::cuboid((half * scale).to_array().map(half_extent).into()))
            }
            (Self::Cylinder(taper), Some(scale), _, Some(across)) if taper.is_straight() => whole(Collider::cylinder(
                half_extent(taper.half_height * scale.y),
                half_extent(taper.radii[0] * across),
            )),
            (Self::Capsule(taper), _, Some(even), _) if taper.is_straight() => {
                whole(Collider::capsule((taper.half_height * even) as f32, half_extent(taper.radii[0] * even)))
            }
            // True balls let it roll on its ends, and stand up if it is weighted.
            (Self::Capsule(taper), _, Some(even), _) if purpose != Purpose::Trigger => {
                let ball = |(radius, height): (f64, f64)| {
                    let radius = half_extent(radius * even);
                    let ball = Collider::sphere(radius).rolling_resistance(FACET_RESISTANCE * radius);
                    Piece::Ball(ball, frame.stretch * (DVec3::Y * height))
                };
                Ok([Piece::Hull].into_iter().chain(taper.ends().map(ball)).collect())
            }
            (Self::Sphere(_) | Self::Capsule(_), _, None, _) => {
                note("its scale is uneven, so its round shape is a hull of 128 points");
                Ok(vec![Piece::Hull])
            }
            _ => Ok(vec![Piece::Hull]),
        }
    }

    /// The points of a shape's hull, before any stretch. Where it `has_balls`, their part of it stays inside them.
    pub fn points(self, has_balls: bool) -> Vec<Vec3> {
        let corners = |half: DVec3| {
            let signs = move |bits: u32| DVec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }));
            (0..8).map(move |bits| half * signs(bits)).collect()
        };
        let points: Vec<DVec3> = match self {
            Self::Plane { half_x, half_z, .. } => {
                corners(DVec3::new(half_x.unwrap_or(0.0), 0.0, half_z.unwrap_or(0.0)))
            }
            Self::Sphere(radius) => ball(radius, 0.0).collect(),
            Self::Cuboid(half) => corners(half),
            Self::Capsule(taper) => taper.capsule_points(if has_balls { 0.98 } else { 1.0 }),
            Self::Cylinder(taper) => {
                taper.ends().into_iter().flat_map(|(radius, height)| ring(radius, height)).collect()
            }
        };
        points.into_iter().map(DVec3::as_vec3).collect()
    }
}

/// A mesh that reaches this far each way from the origin, and whose front is toward `z × x`. The engine drops slivers,
/// so a long one has several cells.
fn sheet(x: DVec3, z: DVec3) -> Collider {
    const CELL_ASPECT: f64 = 4000.0;
    const MAX_CELLS: f64 = 64.0;
    let (long, short) = if x.length() >= z.length() { (x, z) } else { (z, -x) };
    let cells = (long.length() / short.length() / CELL_ASPECT).ceil().clamp(1.0, MAX_CELLS) as u32;
    let middles = (0..=cells).map(|line| long * (2.0 * f64::from(line) / f64::from(cells) - 1.0));
    let corners: Vec<Vec3> = middles.flat_map(|middle| [middle - short, middle + short].map(DVec3::as_vec3)).collect();
    let triangles = (0..cells).flat_map(|cell| [[0, 1, 3], [0, 3, 2]].map(|each| each.map(|corner| 2 * cell + corner)));
    Collider::mesh(&corners, &Vec::from_iter(triangles))
}

fn plane(
    halves: [Option<f64>; 2],
    is_double_sided: bool,
    frame: &Frame,
    purpose: Purpose,
) -> Result<Piece, &'static str> {
    let is_finite = halves.iter().all(Option::is_some);
    let edge = |half: Option<f64>, axis: DVec3| {
        let along = frame.stretch * axis;
        half.map_or(along.normalize_or(axis) * LARGEST, |half| along * half)
    };
    let [x, z] = [edge(halves[0], DVec3::X), edge(halves[1], DVec3::Z)];
    // The front is where the node's Y points, in a mirror too.
    let up = z.cross(x).try_normalize().ok_or("its plane has no area, and is left out")?;
    let is_reversed = up.dot(frame.stretch * DVec3::Y) < 0.0;
    match purpose {
        Purpose::Obstacle => {
            let sheet = if is_reversed { sheet(-x, z) } else { sheet(x, z) }.two_sided(is_double_sided);
            match sheet.check() {
                Err(vulkan_physics::Error::BadGeometry(_)) => Err("its plane is too narrow, and is left out"),
                _ => Ok(Piece::Ready(sheet, DVec3::ZERO)),
            }
        }
        _ if is_finite => Ok(Piece::Hull),
        Purpose::Trigger if frame.scale().is_some() => {
            let depth = if is_double_sided { 0.5 * LEAST_THICKNESS } else { 0.1 * LARGEST };
            let half = DVec3::new(x.length(), depth, z.length()).min(DVec3::splat(LARGEST));
            let behind = if is_double_sided {
                0.0
            } else if is_reversed {
                depth
            } else {
                -depth
            };
            Ok(Piece::Ready(Collider::cuboid(half.as_vec3()), up * behind))
        }
        Purpose::Trigger => Err("its infinite plane is sheared, which a trigger cannot be, and is left out"),
        Purpose::Dynamic => Err("a dynamic body cannot have an infinite plane, so that is left out"),
    }
}
