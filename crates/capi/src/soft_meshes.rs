//! The shapes of soft bodies, which are prepared once and shared.

use vulkan_physics::SoftBody;

use crate::args::{Float3, array, create, destroy, vectors};
use crate::error::VphResult;

/// The prepared shape at rest of cloth, a rope, strands or a solid, in world space. Any number of soft bodies can share
/// it. Its faults show when one is added. Each vertex or point is three floats, and keeps its number.
pub struct VphSoftMesh(pub SoftBody);

/// Makes cloth of any mesh with at most two triangles at an edge, each of three indices. Vertices at one place are
/// welded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_create_cloth(
    vertices: *const f32,
    vertex_count: usize,
    triangles: *const u32,
    triangle_count: usize,
    mesh: *mut *mut VphSoftMesh,
) -> VphResult {
    create(mesh, || {
        let vertices = vectors(vertices, vertex_count, "vertices")?;
        Ok(VphSoftMesh(SoftBody::cloth(vertices, array(triangles.cast(), triangle_count, "triangles")?)))
    })
}

/// Makes a parallelogram of cloth, whose whole sides from `corner` are `across` and `down`. The counts are of
/// cells. Its vertices go row by row, `columns + 1` in each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_create_cloth_grid(
    corner: Float3,
    across: Float3,
    down: Float3,
    columns: u32,
    rows: u32,
    mesh: *mut *mut VphSoftMesh,
) -> VphResult {
    create(mesh, || {
        Ok(VphSoftMesh(SoftBody::cloth_grid(
            corner.read("corner")?,
            across.read("across")?,
            down.read("down")?,
            columns,
            rows,
        )))
    })
}

/// Makes a rope through these points. If it resists bending, it is straight at rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_create_rope(
    points: *const f32,
    point_count: usize,
    mesh: *mut *mut VphSoftMesh,
) -> VphResult {
    create(mesh, || Ok(VphSoftMesh(SoftBody::rope(vectors(points, point_count, "points")?))))
}

/// Makes strands of hair that keep their curl, each of `points_each` points from its root.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_create_strands(
    points: *const f32,
    point_count: usize,
    points_each: u32,
    mesh: *mut *mut VphSoftMesh,
) -> VphResult {
    create(mesh, || Ok(VphSoftMesh(SoftBody::strands(vectors(points, point_count, "points")?, points_each))))
}

/// Makes an elastic solid of tetrahedra, each of four indices that may go either way round.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_create_solid(
    vertices: *const f32,
    vertex_count: usize,
    tetrahedra: *const u32,
    tetrahedron_count: usize,
    mesh: *mut *mut VphSoftMesh,
) -> VphResult {
    create(mesh, || {
        let vertices = vectors(vertices, vertex_count, "vertices")?;
        Ok(VphSoftMesh(SoftBody::solid(vertices, array(tetrahedra.cast(), tetrahedron_count, "tetrahedra")?)))
    })
}

/// Makes an elastic solid that fills a closed mesh with cells of at most about `cell` metres. The mesh is kept as
/// its skin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_create_solid_from_mesh(
    vertices: *const f32,
    vertex_count: usize,
    triangles: *const u32,
    triangle_count: usize,
    cell: f32,
    mesh: *mut *mut VphSoftMesh,
) -> VphResult {
    create(mesh, || {
        let vertices = vectors(vertices, vertex_count, "vertices")?;
        Ok(VphSoftMesh(SoftBody::solid_from_mesh(
            vertices,
            array(triangles.cast(), triangle_count, "triangles")?,
            cell,
        )))
    })
}

/// Gives up this handle. Soft bodies that were made from it keep the shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_destroy_soft_mesh(mesh: *mut VphSoftMesh) -> VphResult {
    destroy(mesh)
}
