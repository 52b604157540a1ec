//! Host-side preparation of shapes. It feeds the state, so it uses only arithmetic that is the same
//! on every platform: scalar `f64` operations and square roots.

mod convexity;
mod hull;
mod mass;
mod mass_tree;
mod mesh;
mod prepared;
mod quickhull;
mod scaling;
mod store;

pub use hull::{assemble as assemble_hull, hull};
pub use mass::{MassProperties, Solid};
pub use mass_tree::MassTree;
pub use mesh::{assemble as assemble_mesh, heightfield, mesh, split, with_sides};
pub use prepared::{Prepared, end_in_table, vector_of};
pub use scaling::{check_scale, scaled};
pub use store::Geometries;

/// The low and the high corner of the box about some points.
pub fn bounds(points: impl Iterator<Item = glam::Vec3>) -> [glam::Vec3; 2] {
    points.fold([glam::Vec3::MAX, glam::Vec3::MIN], |[low, high], point| [low.min(point), high.max(point)])
}
