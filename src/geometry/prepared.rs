//! A hull or a mesh, ready for the geometry table.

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
}

impl Prepared {
    /// Fills in a hull's reach.
    pub fn new(shape: ShapeType, mut quadwords: Vec<Quadword>, half_extents: Vec3) -> Self {
        if shape == ShapeType::Hull {
            let vertices = quadwords[1..][..quadwords[0][0] as usize].iter();
            let distances = vertices.map(|vertex| Vec3::from_slice(&vertex.map(f32::from_bits)).as_dvec3().length());
            quadwords[0][2] = (distances.fold(0.0, f64::max) as f32).next_up().max(physics::TINY).to_bits();
        }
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
        }
    }

    /// The user's number for a triangle that is counted from one.
    pub fn triangle_number(&self, triangle: u32) -> Option<u32> {
        (triangle != 0).then(|| physics::triangle_number(&self.quadwords, self.shape.word(), triangle))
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
    if collider.shape_type() == ShapeType::Mesh {
        let [triangles, _, first_number, _] = table[start as usize];
        start + first_number + triangles.div_ceil(4)
    } else {
        let [vertices, faces, ..] = table[start as usize];
        start + 1 + vertices + 2 * faces
    }
}

pub fn quadword(vector: DVec3, last: f64) -> Quadword {
    let floats = vector.extend(last).as_vec4().to_array();
    physics::flush_to_zero4::<Scalar>(floats, physics::TINY).map(f32::to_bits)
}
