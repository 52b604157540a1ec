//! A hull or a mesh, ready for the geometry table.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::mass::Solid;
use crate::common::mix;
use crate::physics::{self, Quadword, ShapeType};
use crate::simd::Scalar;

/// A hull or a mesh, as the geometry table holds it.
pub struct Prepared {
    pub shape: ShapeType,
    pub quadwords: Vec<Quadword>,
    pub hash: u64,
    /// Where the origin of `quadwords` lies among the user's points.
    pub center: Vec3,
    pub half_extents: Vec3,
    /// A hull's mass distribution. A mesh has none.
    pub solid: Option<Solid>,
    /// A hull's surface.
    pub triangles: Vec<[Vec3; 3]>,
    pub core_radius: f32,
    /// For a scaled copy, the original and the scale.
    pub source: Option<(Arc<Prepared>, Vec3)>,
}

impl Prepared {
    pub fn new(shape: ShapeType, quadwords: Vec<Quadword>, half_extents: Vec3) -> Self {
        let hash = quadwords.as_flattened().iter().fold(shape.word().into(), |hash, word| mix(hash, (*word).into()));
        Self {
            shape,
            quadwords,
            hash,
            center: Vec3::ZERO,
            half_extents,
            solid: None,
            triangles: Vec::new(),
            core_radius: 0.0,
            source: None,
        }
    }

    /// A collider's `shape`, for this geometry at this place in the table.
    pub fn shape_at(&self, place: u32) -> u32 {
        let is_scaled_mesh = self.shape == ShapeType::Mesh && self.source.is_some();
        self.shape.with_geometry_at(place) | if is_scaled_mesh { physics::SCALED_MESH } else { 0 }
    }

    /// What this is a scaled copy of, or else itself.
    pub fn original(&self) -> &Self {
        self.source.as_ref().map_or(self, |(original, _)| original)
    }

    /// A mesh's triangle, counted from zero.
    pub fn triangle(&self, index: u32) -> physics::Triangle {
        let triangle = physics::triangle_of(&self.original().quadwords, ShapeType::Mesh.word(), index);
        self.source.as_ref().map_or(triangle, |(_, scale)| physics::scaled_triangle(&triangle, scale.to_array()))
    }

    /// A hull's or a mesh's triangles, counter-clockwise from the front.
    pub fn surface(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let corners = (0..self.triangle_count()).map(|index| self.triangle(index).corners);
        let of_mesh = corners.map(|corners| [corners.x, corners.y, corners.z].map(Vec3::from));
        of_mesh.chain(self.triangles.iter().copied())
    }

    /// The user's numbers for a mesh's triangles, with `BACK_SIDE` where that applies.
    pub fn triangle_numbers(&self) -> &[u32] {
        let quadwords = &self.original().quadwords;
        let count = self.triangle_count() as usize;
        if count == 0 { &[] } else { &quadwords[quadwords[0][2] as usize..].as_flattened()[..count] }
    }

    pub fn is_two_sided(&self) -> bool {
        self.shape == ShapeType::Mesh && self.original().quadwords[0][3] != 0
    }

    /// The user's number for a triangle that is counted from one.
    pub fn triangle_number(&self, triangle: u32) -> Option<u32> {
        (triangle != 0).then(|| physics::triangle_number(&self.original().quadwords, self.shape.word(), triangle))
    }

    /// A mesh's number of triangles; zero for a hull.
    pub fn triangle_count(&self) -> u32 {
        if self.shape == ShapeType::Mesh { self.quadwords[0][0] } else { 0 }
    }
}

impl PartialEq for Prepared {
    fn eq(&self, other: &Self) -> bool {
        (self.hash, self.center) == (other.hash, other.center)
    }
}

impl std::fmt::Debug for Prepared {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Prepared").field("quadwords", &self.quadwords.len()).finish_non_exhaustive()
    }
}

/// Where a collider's geometry ends in the geometry table, going by its header there; zero if it has none.
pub fn end_in_table(table: &[Quadword], collider: &physics::Collider) -> u32 {
    let Some(start) = collider.geometry_start() else { return 0 };
    if physics::is_scaled::<Scalar>(collider.shape) {
        let original = physics::Collider { shape: physics::mesh_source(table, collider.shape), ..*collider };
        end_in_table(table, &original).max(start + 2)
    } else if collider.shape_type() == ShapeType::Mesh {
        let [triangles, _, first_number, _] = table[start as usize];
        start + first_number + triangles.div_ceil(4)
    } else {
        let [vertices, faces, ..] = table[start as usize];
        start + 1 + vertices + 2 * faces
    }
}

pub fn vector_of(quadword: &Quadword) -> Vec3 {
    Vec3::from_slice(&quadword.map(f32::from_bits))
}

pub fn quadword(vector: DVec3, last: f64) -> Quadword {
    let floats = vector.extend(last).as_vec4().to_array();
    physics::flush_to_zero4::<Scalar>(floats, physics::TINY).map(f32::to_bits)
}
