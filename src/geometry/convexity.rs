//! Edge convexity, which keeps bodies from catching on a mesh's internal edges (ghost collisions).
//!
//! Seen along an edge, a neighbour's far corner lies `outward` of the edge in the triangle's plane, and `rise` above
//! that plane. The surface falls away by an angle whose cosine, the convexity, is `outward / hypot(outward, rise)`.
//! A flat or concave edge has 1 and a boundary edge -1. Among several neighbours the greatest convexity counts.

use glam::DVec3;

use crate::physics::Quadword;
use crate::physics::{self, Axes, MESH_HEADER_QUADWORDS, ShapeType};
use crate::simd::Scalar;

/// A triangle's least height, as a fraction of its longest edge. A thinner one has no reliable normal, and is dropped.
pub const SLIVER: f64 = 1e-4;

/// Stores each edge's convexity in the last word of the quadword of the corner that it starts from.
pub fn measure(quadwords: &mut [Quadword], points: &[DVec3], triangles: &[[u32; 3]]) {
    let corner = |edge: usize, ahead: usize| triangles[edge / 3][(edge + ahead) % 3];
    let point = |edge: usize, ahead: usize| points[corner(edge, ahead) as usize];
    let ends = |edge: usize| (corner(edge, 0).min(corner(edge, 1)), corner(edge, 0).max(corner(edge, 1)), edge as u32);
    let mut edges: Vec<(u32, u32, u32)> = (0..3 * triangles.len()).map(ends).collect();
    edges.sort_unstable();

    for shared in edges.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        for edge in shared.iter().map(|(.., edge)| *edge as usize) {
            let corners = [0, 1, 2].map(|ahead| point(edge, ahead));
            // Real meshes have two triangles on an edge, and a few more at worst.
            let others = shared.iter().map(|(.., other)| *other as usize).filter(|other| *other != edge).take(8);
            let mut beyond: Vec<DVec3> = others.map(|other| point(other, 2)).collect();
            if beyond.is_empty() {
                beyond = touching_corners(quadwords, edge as u32 / 3, corners[0], corners[1]);
            }
            let convexity =
                beyond.into_iter().filter_map(|beyond| convexity_toward(corners, beyond)).fold(-1.0, f64::max);
            quadwords[MESH_HEADER_QUADWORDS as usize + edge][3] = super::prepared::quadword(DVec3::ZERO, convexity)[3];
        }
    }
}

/// The corners of the other triangles that touch the middle of an edge, as at a T-junction or a crack.
fn touching_corners(quadwords: &[Quadword], own: u32, start: DVec3, end: DVec3) -> Vec<DVec3> {
    let middle = start.midpoint(end);
    let tolerance = 2.0 * SLIVER * start.distance(end) + 1e-6 * middle.abs().max_element();
    let aabb = physics::swept_aabb::<Scalar>(middle.as_vec3().to_array(), [tolerance as f32; 3], [0.0; 3]);
    let mut index = 0;
    let mut budget = 2048;
    let mut found = Vec::new();
    while physics::find_triangle(quadwords, &aabb, ShapeType::Mesh.word(), &mut index, quadwords[0][0], &mut budget) {
        let Axes { x, y, z } = physics::triangle_of(quadwords, ShapeType::Mesh.word(), index).corners;
        let corners = [x, y, z].map(|corner| glam::Vec3::from(corner).as_dvec3());
        let twice_area = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        let is_own = index == own;
        index += 1;
        if is_own || twice_area.dot(middle - corners[0]).abs() > 2.0 * tolerance * twice_area.length() {
            continue;
        }
        let [x, y, z] = corners.map(|corner| (corner - middle).as_vec3().to_array());
        let nearest =
            physics::from_axes::<Scalar>(&Axes { x, y, z }, physics::triangle_barycentrics(&Axes { x, y, z }));
        if f64::from(physics::length3::<Scalar>(nearest)) <= tolerance {
            found.extend(corners);
        }
    }
    found
}

/// The convexity of the edge `start`-`end` towards a neighbour's corner, or `None` if that lies on the edge's line.
fn convexity_toward([start, end, opposite]: [DVec3; 3], point: DVec3) -> Option<f64> {
    let front = (end - start).cross(opposite - start).normalize();
    let outward = (end - start).cross(front).normalize().dot(point - start);
    let rise = front.dot(point - start);
    let distance = (outward * outward + rise * rise).sqrt();
    (distance > SLIVER * point.distance(start))
        .then(|| if rise > 1e-3 * outward.abs() { 1.0 } else { outward / distance })
}
