//! The engine's hull of any points, flat ones too.

use vulkan_physics::Collider;
use vulkan_physics::glam::{DVec3, Vec3};

/// The least thickness of a hull, as a share of its length. Rounding would flatten a thinner one.
const LEAST_ASPECT: f64 = 1e-4;

pub fn bounds<'a>(points: impl IntoIterator<Item = &'a Vec3>) -> [Vec3; 2] {
    points.into_iter().fold([Vec3::MAX, Vec3::MIN], |[low, high], point| [low.min(*point), high.max(*point)])
}

pub fn twice_area([a, b, c]: &[Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

/// The points, spread to both sides along any direction in which they span less than `least`.
fn thickened(mut points: Vec<Vec3>, least: f64) -> Vec<Vec3> {
    let Some(origin) = points.first().map(|point| point.as_dvec3()) else { return points };
    let farthest = |measure: &dyn Fn(DVec3) -> DVec3| {
        let measures = points.iter().map(|point| measure(point.as_dvec3() - origin));
        measures.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
    };
    let length = farthest(&|offset| offset);
    let least = least.max(LEAST_ASPECT * length.length());
    let along = length.normalize_or(DVec3::X);
    let width = farthest(&|offset| offset.reject_from_normalized(along));
    let across = if width.length() > 1e-3 * least { width.normalize() } else { along.any_orthonormal_vector() };
    for direction in [along, across, along.cross(across)] {
        let heights = points.iter().map(|point| direction.dot(point.as_dvec3() - origin));
        let [low, high] = heights.fold([0.0; 2], |[low, high], height| [height.min(low), height.max(high)]);
        if high - low < least {
            let side = (direction * (0.5 * (least - (high - low)))).as_vec3();
            points = points.iter().flat_map(|point| [point - side, point + side]).collect();
        }
    }
    points
}

fn nearest(points: &[Vec3], to: Vec3) -> Vec3 {
    points.iter().copied().min_by(|a, b| a.distance_squared(to).total_cmp(&b.distance_squared(to))).unwrap_or(to)
}

fn distinct(mut points: Vec<Vec3>) -> Vec<Vec3> {
    points.sort_unstable_by_key(|point| point.to_array().map(f32::to_bits));
    points.dedup();
    points
}

/// A convex hull of up to 128 points.
#[derive(Clone)]
pub struct Hull {
    /// These stay flat if the given ones were, although the surface is then slightly thick.
    pub points: Vec<Vec3>,
    pub triangles: Vec<[Vec3; 3]>,
    pub volume: f32,
}

impl Hull {
    /// A collider for the hull of some points, which is at least this thick.
    pub fn collider(points: Vec<Vec3>, thickness: f64) -> Collider {
        Collider::convex_hull(&thickened(points, thickness))
    }

    /// The hull's surface as a mesh, if it is so wide and thin that [`collider`](Self::collider) would add more than
    /// `thickness` to it.
    pub fn sheet(points: &[Vec3], thickness: f64) -> Option<Collider> {
        let thick = thickened(points.to_vec(), thickness);
        let added = Some(*thick.get(1)? - thick[0]).filter(|_| thick.len() == 2 * points.len())?;
        let normal = Some(added.as_dvec3()).filter(|added| added.length() > 1.01 * thickness)?.normalize();
        let is_flat = points.iter().all(|point| normal.dot((*point - points[0]).as_dvec3()).abs() < thickness);
        let surface = Collider::convex_hull(&thick).triangles().ok()?;
        let faces_front = |corners: &[Vec3; 3]| twice_area(corners).as_dvec3().dot(normal) > 0.0;
        let triangles = surface.iter().map(|corners| corners.map(|corner| nearest(points, corner)));
        let corners: Vec<Vec3> = triangles.filter(|corners| !is_flat || faces_front(corners)).flatten().collect();
        let indices = Vec::from_iter(0..corners.len() as u32);
        let sheet = Collider::mesh(&corners, indices.as_chunks().0).two_sided(is_flat);
        sheet.check().is_ok().then_some(sheet)
    }

    /// Of points at any scale. None if they are all one.
    pub fn of(points: &[Vec3]) -> Option<Self> {
        // The engine's limits on size are for metres, which these need not be.
        const SIZE: f64 = 256.0;
        let [low, high] = bounds(points).map(|corner| corner.as_dvec3());
        let (center, scale) =
            (low.midpoint(high), Some((high - low).max_element() / SIZE).filter(|scale| *scale > 0.0)?);
        let scaled = points.iter().map(|point| ((point.as_dvec3() - center) / scale).as_vec3()).collect();
        let thick = thickened(scaled, 0.0);
        let surface = Collider::convex_hull(&thick).triangles().ok()?;
        let surface: Vec<_> = surface.iter().map(|corners| corners.map(|corner| corner.as_dvec3() * scale)).collect();
        let volume = surface.iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum::<f64>() as f32;
        let triangles: Vec<_> =
            surface.iter().map(|corners| corners.map(|corner| (corner + center).as_vec3())).collect();
        let mut kept = distinct(triangles.as_flattened().to_vec());
        if thick.len() > points.len() {
            kept = distinct(kept.iter().map(|vertex| nearest(points, *vertex)).collect());
        }
        Some(Self { points: kept, triangles, volume })
    }
}
