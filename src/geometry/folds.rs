//! How a mesh's surface goes on beyond each edge of each triangle, which is what keeps bodies from
//! catching on edges inside it.

use glam::DVec3;

use super::mesh::SLIVER;
use crate::physics::{self, Axes, MESH_HEADER_ROWS, SHAPE_MESH};
use crate::simd::Scalar;
use crate::state::Row;

/// Fills in the last word of each triangle's rows.
pub fn measure(rows: &mut [Row], points: &[DVec3], triangles: &[[u32; 3]]) {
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
                beyond = touching(rows, edge as u32 / 3, corners[0], corners[1]);
            }
            let fold = beyond.into_iter().filter_map(|beyond| fold_toward(corners, beyond)).fold(-1.0, f64::max);
            rows[MESH_HEADER_ROWS as usize + edge][3] = super::row(DVec3::ZERO, fold)[3];
        }
    }
}

/// The corners of the other triangles that touch the middle of an edge, as at a T-junction or a crack.
fn touching(rows: &[Row], own: u32, start: DVec3, end: DVec3) -> Vec<DVec3> {
    let middle = start.midpoint(end);
    let tolerance = 2.0 * SLIVER * start.distance(end) + 1e-6 * middle.abs().max_element();
    let sweep = physics::sweep_along::<Scalar>(middle.as_vec3().to_array(), [tolerance as f32; 3], [0.0; 3]);
    let (mut index, mut budget, mut found) = (0, 4096, Vec::new());
    while physics::find_triangle(rows, &sweep, SHAPE_MESH, &mut index, rows[0][0], &mut budget) {
        let Axes { x, y, z } = physics::triangle_of(rows, SHAPE_MESH, index).corners;
        let corners = [x, y, z].map(|corner| glam::Vec3::from(corner).as_dvec3());
        let [x, y, z] = corners.map(|corner| (corner - middle).as_vec3().to_array());
        let nearest = physics::from_axes::<Scalar>(&Axes { x, y, z }, physics::triangle_weights(&Axes { x, y, z }));
        if index != own && f64::from(physics::length3::<Scalar>(nearest)) <= tolerance {
            found.extend(corners);
        }
        index += 1;
    }
    found
}

/// For the edge from the first corner to the second. `None` if the point lies on its line.
fn fold_toward([start, end, opposite]: [DVec3; 3], point: DVec3) -> Option<f64> {
    let front = (end - start).cross(opposite - start).normalize();
    let (outward, rise) = ((end - start).cross(front).normalize().dot(point - start), front.dot(point - start));
    let distance = (outward * outward + rise * rise).sqrt();
    (distance > SLIVER * point.distance(start))
        .then(|| if rise > 1e-3 * outward.abs() { 1.0 } else { outward / distance })
}
