//! Scaled copies of hulls and meshes.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::hull;
use super::mass::Solid;
use super::prepared::{Prepared, quadword, vector_of};
use crate::Result;
use crate::common::{limits, mix};
use crate::physics::{MAX_COORDINATE, ShapeType};

pub fn check_scale(original: &Prepared, scale: Vec3) -> Result<()> {
    limits::components("the magnitude of the scale", scale.abs(), limits::SCALE)?;
    let sizes = if original.shape == ShapeType::Mesh { 0.0..=MAX_COORDINATE } else { limits::SIZE };
    limits::components("the scaled half extent", original.half_extents * scale.abs(), sizes).map(drop)
}

/// A copy of `original`, whose colliders have the `shape` that is `source`. A mesh's only refers to it. A hull's has
/// its own vertices and planes, which the narrow phase reads too often to scale them as it goes.
pub fn scaled(original: &Arc<Prepared>, source: u32, scale: Vec3) -> Prepared {
    let copy = if original.shape == ShapeType::Mesh {
        let [triangles, top_level, numbers, _] = original.quadwords[0];
        let quadwords = vec![[triangles, top_level, numbers, source], quadword(scale.as_dvec3(), 0.0)];
        Prepared::new(ShapeType::Mesh, quadwords, original.half_extents * scale.abs())
    } else {
        scaled_hull(original, scale.as_dvec3())
    };
    let words = [source].into_iter().chain(scale.to_array().map(f32::to_bits));
    let hash = words.fold(original.hash, |hash, word| mix(hash, word.into()));
    Prepared { hash, source: Some((original.clone(), scale)), ..copy }
}

fn scaled_hull(original: &Prepared, scale: DVec3) -> Prepared {
    let is_mirrored = scale.element_product() < 0.0;
    let (vertices, faces) = original.quadwords[1..].split_at(original.quadwords[0][0] as usize);
    let vertices = vertices.iter().map(|vertex| quadword(vector_of(vertex).as_dvec3() * scale, 0.0)).collect();
    let face = |&[plane, [count, low, high, _]]: &[[u32; 4]; 2]| {
        let normal = vector_of(&plane).as_dvec3() / scale;
        let offset = f64::from(f32::from_bits(plane[3])) * normal.length_recip().min(f64::from(f32::MAX));
        let mut corners = (u64::from(high) << 32 | u64::from(low)).to_le_bytes();
        if is_mirrored {
            corners[..count as usize].reverse();
        }
        hull::face(normal.normalize_or_zero(), offset, count, corners)
    };
    let faces: Vec<_> = faces.as_chunks().0.iter().flat_map(face).collect();
    let triangle = |&[a, b, c]: &[Vec3; 3]| {
        if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|corner| corner.as_dvec3() * scale)
    };
    let surface: Vec<[DVec3; 3]> = original.triangles.iter().map(triangle).collect();
    let triangles = surface.iter().map(|corners| corners.map(|corner| corner.as_vec3())).collect();
    hull::assemble(vertices, &faces, triangles, Solid::polyhedron(&surface))
}
