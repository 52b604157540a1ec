//! Convex hulls, and the decomposition of a mesh into them.
//!
//! A mesh is cut by planes, its worst piece first, until no piece's hull stands out from it by more than a tolerance.
//! Neighbours are then merged where that holds for their union. The measure is the collision-aware concavity of Wei,
//! Liu, Ling and Su's CoACD (2022), on the hull's surface alone. The mesh may be open, or made of shells that overlap.
//! Only plain arithmetic is used, so every machine gets the same parts.

mod hull;
mod merge;
mod solid;
mod split;

pub use hull::Hull;
use hull::bounds;
use solid::Solid;
use vulkan_physics::glam::Vec3;

use crate::error::Result;
use crate::options::Detail;

/// The share of the time that cutting takes, roughly.
const CUTTING_SHARE: f32 = 0.6;
/// A part of flat pieces has some mass all the same.
const LEAST_FILL: f32 = 0.1;

pub struct Convex {
    pub points: Vec<Vec3>,
    /// The share of its volume that counts toward the mass. Neighbours have the rest.
    pub fill: f32,
}

pub struct Decomposition {
    pub parts: Vec<Convex>,
    /// How far they may stand out from the mesh, as a share of its longest side.
    pub error: f32,
}

/// `up` is the scene's, in the space of the triangles. `report` is given the share that is done, and may stop the work.
pub fn decompose(
    triangles: &[[Vec3; 3]],
    up: Vec3,
    detail: Detail,
    report: &dyn Fn(f32) -> Result<()>,
) -> Result<Decomposition> {
    let [low, high] = bounds(triangles.as_flattened()).map(|corner| corner.as_dvec3());
    let (center, size) = (low.midpoint(high), (high - low).max_element());
    let to_unit = |point: Vec3| ((point.as_dvec3() - center) / size).as_vec3();
    let from_unit = |point: &Vec3| (point.as_dvec3() * size + center).as_vec3();
    let Some(solid) = Solid::new(triangles.iter().map(|corners| corners.map(to_unit)), up) else {
        return Ok(Decomposition { parts: Vec::new(), error: 0.0 });
    };
    let pieces = split::cut_up(&solid, detail, &|done| report(CUTTING_SHARE * done))?;
    let report = |done| report(CUTTING_SHARE + (1.0 - CUTTING_SHARE) * done);
    let (parts, error) = merge::merge(&solid, pieces, detail, &report)?;
    let convex = |merge::Part { hull, own_volume }| Convex {
        points: hull.points.iter().map(from_unit).collect(),
        fill: (own_volume / hull.volume).clamp(LEAST_FILL, 1.0),
    };
    Ok(Decomposition { parts: parts.into_iter().map(convex).collect(), error })
}
