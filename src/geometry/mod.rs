//! Host-side preparation of shapes. It feeds the state, so it uses only arithmetic that is the same
//! on every platform: scalar `f64` operations and square roots.

mod folds;
mod hull;
mod mass;
mod mesh;
mod quickhull;

use glam::{DVec3, Vec3};

pub use hull::hull;
pub use mass::{MassProperties, Solid};
pub use mesh::{assemble as assemble_mesh, heightfield, mesh, split};

use crate::state::{Row, mix};

/// A hull or a mesh, as the geometry buffer holds it.
pub struct Prepared {
    pub shape: u32,
    pub rows: Vec<Row>,
    pub hash: u64,
    /// Where the origin of `rows` lies among the user's points.
    pub center: Vec3,
    pub half_extents: Vec3,
    /// A mesh has none.
    pub solid: Option<Solid>,
    /// A hull's surface.
    pub triangles: Vec<[Vec3; 3]>,
    pub core: f32,
}

impl Prepared {
    pub fn new(shape: u32, rows: Vec<Row>, half_extents: Vec3) -> Self {
        let hash = rows.as_flattened().iter().fold(shape.into(), |hash, word| mix(hash, (*word).into()));
        Self { shape, rows, hash, center: Vec3::ZERO, half_extents, solid: None, triangles: Vec::new(), core: 0.0 }
    }

    /// The user's number for a triangle that is counted from one.
    pub fn triangle_number(&self, triangle: u32) -> Option<u32> {
        (triangle != 0).then(|| crate::physics::triangle_number(&self.rows, self.shape, triangle))
    }

    /// Zero for a hull.
    pub fn triangle_count(&self) -> u32 {
        if self.shape == crate::physics::SHAPE_MESH { self.rows[0][0] } else { 0 }
    }
}

impl PartialEq for Prepared {
    fn eq(&self, other: &Self) -> bool {
        (self.hash, self.center) == (other.hash, other.center)
    }
}

impl std::fmt::Debug for Prepared {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Prepared").field("rows", &self.rows.len()).finish_non_exhaustive()
    }
}

fn row(vector: DVec3, last: f64) -> Row {
    let floats = vector.extend(last).as_vec4().to_array();
    crate::physics::snapped4::<crate::simd::Scalar>(floats, crate::physics::TINY).map(f32::to_bits)
}
