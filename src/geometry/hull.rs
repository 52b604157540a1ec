//! Convex hulls, in the layout of `shaders/shared/shape/convex.glsl`.

use glam::{DVec3, Vec3};

use super::mass::Solid;
use super::prepared::{Prepared, quadword};
use super::quickhull::quickhull;
use crate::physics::{FEATURE_POINTS, ShapeType};
use crate::{Error, Result};

const MAX_VERTICES: usize = 128;
/// The distance within which triangles count as coplanar, as a fraction of the hull's size.
const FLATNESS: f64 = 2e-5;

pub fn hull(points: &[Vec3]) -> Result<Prepared> {
    let (low, high) =
        points.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), point| (low.min(*point), high.max(*point)));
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

    let inner_radius = faces.iter().map(|(normal, corners)| normal.dot(vertices[corners[0]])).fold(f64::MAX, f64::min);
    let mut quadwords = vec![[vertices.len() as u32, faces.len() as u32, 0, 0]];
    quadwords.extend(vertices.iter().map(|vertex| quadword(*vertex, 0.0)));
    for (normal, corners) in faces {
        let mut bytes = [0; 8];
        bytes.iter_mut().zip(&corners).for_each(|(byte, corner)| *byte = *corner as u8);
        let packed = u64::from_le_bytes(bytes);
        quadwords.extend([
            quadword(normal, normal.dot(vertices[corners[0]])),
            [corners.len() as u32, packed as u32, (packed >> 32) as u32, 0],
        ]);
    }
    Ok(Prepared {
        center: center + centroid.as_vec3(),
        core_radius: crate::physics::CORE_SHARE * inner_radius.max(0.0) as f32,
        solid: Some(Solid { offset: DVec3::ZERO, ..solid }),
        triangles: surface.iter().map(|corners| corners.map(|corner| corner.as_vec3())).collect(),
        ..Prepared::new(ShapeType::Hull, quadwords, reach.as_vec3())
    })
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
