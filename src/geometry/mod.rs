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
pub use mesh::{heightfield, mesh};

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
    /// For each of a mesh's triangles, its number among the user's.
    pub origins: Vec<u32>,
}

impl Prepared {
    fn new(shape: u32, rows: Vec<Row>, half_extents: Vec3, origins: Vec<u32>) -> Self {
        let hash =
            rows.as_flattened().iter().chain(&origins).fold(shape.into(), |hash, word| mix(hash, (*word).into()));
        Self { shape, rows, hash, center: Vec3::ZERO, half_extents, solid: None, triangles: Vec::new(), origins }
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
