//! Convex hulls, in the layout of `shaders/shared/shape/convex.glsl`.

use glam::{DVec3, Vec3};

use super::mass::Solid;
use super::prepared::{Prepared, quadword, vector_of};
use super::quickhull::quickhull;
use crate::physics::{self, FEATURE_POINTS, Quadword, ShapeType};
use crate::{Error, Result};

const MAX_VERTICES: usize = 128;
/// The distance within which triangles count as coplanar, as a fraction of the hull's size.
const FLATNESS: f64 = 2e-5;

pub fn hull(points: &[Vec3]) -> Result<Prepared> {
    let [low, high] = super::bounds(points.iter().copied());
    let center = 0.5 * (low + high);
    let cloud: Vec<DVec3> = points.iter().map(|point| (*point - center).as_dvec3()).collect();
    let reach = cloud.iter().fold(DVec3::ZERO, |reach, point| reach.max(point.abs()));
    let flat = || Error::BadGeometry(format!("the convex hull of these {} points is empty or flat", points.len()));
    let triangles =
        (reach.min_element() > 0.0).then(|| quickhull(&cloud, reach, MAX_VERTICES)).flatten().ok_or_else(flat)?;

    let mut used: Vec<usize> = triangles.as_flattened().to_vec();
    used.sort_unstable();
    used.dedup();
    let surface: Vec<[DVec3; 3]> = triangles.iter().map(|corners| corners.map(|corner| cloud[corner])).collect();
    // The hull's origin must lie well inside it. The centroid does; the centre of its AABB need not.
    let solid = Solid::polyhedron(&surface);
    let centroid = solid.offset.as_vec3().as_dvec3();
    let vertices: Vec<DVec3> = used.iter().map(|index| cloud[*index] - centroid).collect();
    let surface: Vec<[DVec3; 3]> = surface.iter().map(|corners| corners.map(|corner| corner - centroid)).collect();
    let reach = vertices.iter().fold(DVec3::ZERO, |reach, point| reach.max(point.abs()));
    let faces = faces(&surface, &vertices, FLATNESS * reach.max_element());

    let mut face_quadwords = Vec::new();
    for (normal, corners) in faces {
        let mut bytes = [0; 8];
        bytes.iter_mut().zip(&corners).for_each(|(byte, corner)| *byte = *corner as u8);
        face_quadwords.extend(face(normal, normal.dot(vertices[corners[0]]), corners.len() as u32, bytes));
    }
    let vertices = vertices.iter().map(|vertex| quadword(*vertex, 0.0)).collect();
    let triangles = surface.iter().map(|corners| corners.map(|corner| corner.as_vec3())).collect();
    Ok(Prepared { center: center + centroid.as_vec3(), ..assemble(vertices, &face_quadwords, triangles, solid) })
}

/// A face's two quadwords: its plane, and the first `count` of `corners`.
pub(super) fn face(normal: DVec3, offset: f64, count: u32, corners: [u8; 8]) -> [Quadword; 2] {
    let packed = u64::from_le_bytes(corners);
    [quadword(normal, offset), [count, packed as u32, (packed >> 32) as u32, 0]]
}

/// A hull about its centroid, from a quadword for each of up to 256 vertices and two for each face.
pub fn assemble(mut vertices: Vec<Quadword>, faces: &[Quadword], triangles: Vec<[Vec3; 3]>, solid: Solid) -> Prepared {
    let points: Vec<Vec3> = vertices.iter().map(vector_of).collect();
    for (vertex, others) in vertices.iter_mut().zip(triangles_by_vertex(&points, &triangles)) {
        vertex[3] = u32::from_le_bytes(bytemuck::must_cast(others));
    }
    let reach = points.iter().map(|point| point.as_dvec3().length()).fold(0.0, f64::max);
    let reach = (reach as f32).next_up().max(physics::TINY);
    let half_extents = points.iter().fold(Vec3::ZERO, |extents, point| extents.max(point.abs()));
    let inner_radius = faces.iter().step_by(2).map(|plane| f32::from_bits(plane[3])).fold(reach, f32::min);
    let header = [points.len() as u32, faces.len() as u32 / 2, reach.to_bits(), 0];
    Prepared {
        core_radius: physics::CORE_SHARE * inner_radius.max(0.0),
        solid: Some(Solid { offset: DVec3::ZERO, ..solid }),
        triangles,
        ..Prepared::new(ShapeType::Hull, [&[header], &vertices[..], faces].concat(), half_extents)
    }
}

/// For each vertex, the other two corners of two triangles that it is a corner of, so that all are listed once.
///
/// Any k triangles of a closed convex surface have over k / 2 vertices, so by Hall's theorem there is such a matching.
/// Kuhn's augmenting paths find it.
fn triangles_by_vertex(points: &[Vec3], triangles: &[[Vec3; 3]]) -> Vec<[[u8; 2]; 2]> {
    type Corners = [usize; 3];
    fn place(mut corners: Corners, holders: &mut [Option<Corners>], tried: &mut [bool]) -> bool {
        for may_displace in [false, true] {
            for _ in 0..3 {
                corners.rotate_left(1);
                for seat in [2 * corners[0], 2 * corners[0] + 1] {
                    let is_free = match holders[seat] {
                        Some(holder) if may_displace && !tried[seat] => {
                            tried[seat] = true;
                            place(holder, holders, tried)
                        }
                        holder => holder.is_none(),
                    };
                    if is_free {
                        holders[seat] = Some(corners);
                        return true;
                    }
                }
            }
        }
        false
    }
    let nearest = |corner: Vec3| {
        let distance = |index: &usize| points[*index].distance_squared(corner);
        (0..points.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
    };
    let mut holders = vec![None; 2 * points.len()];
    for corners in triangles.iter().take(holders.len()) {
        place(corners.map(nearest), &mut holders, &mut vec![false; 2 * points.len()]);
    }
    let others = |holder: Option<Corners>| holder.map_or([0; 2], |[_, second, third]| [second as u8, third as u8]);
    holders.as_chunks().0.iter().map(|seats: &[_; 2]| seats.map(others)).collect()
}

/// Merges coplanar triangles into faces, each a normal and its corners. The largest triangles go first, since their
/// planes are the most accurate.
fn faces(surface: &[[DVec3; 3]], vertices: &[DVec3], tolerance: f64) -> Vec<(DVec3, Vec<usize>)> {
    let mut triangles: Vec<(DVec3, &[DVec3; 3])> =
        surface.iter().map(|corners @ [a, b, c]| ((b - a).cross(c - a), corners)).collect();
    triangles.sort_by(|a, b| b.0.length_squared().total_cmp(&a.0.length_squared()));
    let mut faces: Vec<(DVec3, Vec<usize>)> = Vec::new();
    for (area, corners) in triangles {
        let lies_in = |normal: DVec3, on: DVec3, point: DVec3| normal.dot(point - on).abs() <= tolerance;
        let is_known = faces
            .iter()
            .any(|(normal, face)| corners.iter().all(|corner| lies_in(*normal, vertices[face[0]], *corner)));
        if let Some(normal) = area.try_normalize().filter(|_| !is_known) {
            let members = (0..vertices.len()).filter(|vertex| lies_in(normal, corners[0], vertices[*vertex])).collect();
            faces.push((normal, outline(members, vertices, normal)));
        }
    }
    faces
}

/// Sorts a face's vertices by angle, then drops the corner that adds least area until at most `FEATURE_POINTS` are
/// left and none is negligible.
fn outline(mut corners: Vec<usize>, vertices: &[DVec3], normal: DVec3) -> Vec<usize> {
    let middle = corners.iter().map(|corner| vertices[*corner]).sum::<DVec3>() / corners.len() as f64;
    let (across, up) = normal.any_orthonormal_pair();
    // Monotonic in the angle, and free of `atan2`, whose result differs between platforms.
    let pseudo_angle = |corner: &usize| {
        let (x, y) = (across.dot(vertices[*corner] - middle), up.dot(vertices[*corner] - middle));
        (1.0 - x / (x.abs() + y.abs())).copysign(y)
    };
    corners.sort_by(|a, b| pseudo_angle(a).total_cmp(&pseudo_angle(b)));
    loop {
        let area = |at: usize| {
            let [before, corner, after] =
                [corners.len() - 1, 0, 1].map(|offset| vertices[corners[(at + offset) % corners.len()]]);
            (corner - before).cross(after - corner).dot(across.cross(up))
        };
        let areas: Vec<f64> = (0..corners.len()).map(area).collect();
        let least = (0..areas.len()).fold(0, |least, at| if areas[at] < areas[least] { at } else { least });
        let negligible = areas[least] < 1e-4 * areas.iter().sum::<f64>();
        if corners.len() <= 3 || (corners.len() <= FEATURE_POINTS as usize && !negligible) {
            return corners;
        }
        corners.remove(least);
    }
}
