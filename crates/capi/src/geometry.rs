//! Hulls and meshes, which are prepared once and shared.

use vulkan_physics::Collider;
use vulkan_physics::glam::Vec3;

use crate::args::{array, borrow, create, destroy, list, vectors};
use crate::error::{Result, VphResult};

/// A prepared hull or mesh. Any number of colliders in any worlds can share it, and each keeps it alive.
pub struct VphGeometry(pub Collider);

fn prepared(collider: Collider) -> Result<VphGeometry> {
    collider.check()?;
    Ok(VphGeometry(collider))
}

/// Makes the convex hull of points, of three floats each, that do not lie in a plane. It keeps up to 128 of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_create_convex_hull(
    points: *const f32,
    point_count: usize,
    geometry: *mut *mut VphGeometry,
) -> VphResult {
    create(geometry, || prepared(Collider::convex_hull(vectors(points, point_count, "points")?)))
}

/// Makes a cone along Y, with its tip at `half_height` and its base as far below. It is a hull of 48 sides.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_create_cone(half_height: f32, radius: f32, geometry: *mut *mut VphGeometry) -> VphResult {
    create(geometry, || prepared(Collider::cone(half_height, radius)))
}

/// Makes a triangle mesh, for a fixed or kinematic body. Each vertex is three floats, and each triangle three
/// indices, counter-clockwise from the front. They need not be welded, distinct or well shaped. Unless it is
/// `two_sided`, it stops bodies only from the front.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_create_mesh(
    vertices: *const f32,
    vertex_count: usize,
    triangles: *const u32,
    triangle_count: usize,
    two_sided: bool,
    geometry: *mut *mut VphGeometry,
) -> VphResult {
    create(geometry, || {
        let vertices = vectors(vertices, vertex_count, "vertices")?;
        prepared(Collider::mesh(vertices, array(triangles.cast(), triangle_count, "triangles")?).two_sided(two_sided))
    })
}

/// Makes a mesh of `heights[row * columns + column]`, centred on the origin, with columns along X and rows along Z.
/// The sizes are those of the whole, in metres.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_create_heightfield(
    columns: u32,
    rows: u32,
    heights: *const f32,
    size_x: f32,
    size_z: f32,
    two_sided: bool,
    geometry: *mut *mut VphGeometry,
) -> VphResult {
    create(geometry, || {
        let heights = array(heights, (columns as usize).saturating_mul(rows as usize), "heights")?;
        prepared(Collider::heightfield(columns, rows, heights, [size_x, size_z].into()).two_sided(two_sided))
    })
}

/// Gives up this handle. Colliders that were made from it keep the geometry.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_destroy_geometry(geometry: *mut VphGeometry) -> VphResult {
    destroy(geometry)
}

/// A triangle of a hull or a mesh.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphTriangle {
    /// Its corners, counter-clockwise from the front.
    pub corners: [[f32; 3]; 3],
}

impl From<[Vec3; 3]> for VphTriangle {
    fn from(corners: [Vec3; 3]) -> Self {
        Self { corners: corners.map(Into::into) }
    }
}

/// Lists the surface as it will collide, among the points that it was made from.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_geometry_get_triangles(
    geometry: *const VphGeometry,
    triangles: *mut VphTriangle,
    capacity: usize,
    count: *mut usize,
) -> VphResult {
    list(triangles, capacity, count, || Ok(borrow(geometry, "geometry")?.0.triangles()?.into_iter().map(Into::into)))
}
