//! What a renderer wants drawn.

use crate::Shape;

/// Where a shape's mesh lies in the renderer's index and vertex buffers.
#[derive(Clone, Copy, Debug, Default)]
pub struct MeshRange {
    pub index_count: u32,
    pub first_index: u32,
    pub vertex_offset: i32,
}

/// What a renderer wants of its buffers.
#[derive(Clone, Debug, Default)]
pub struct DrawConfig {
    /// By draw key, up to the highest that has one.
    pub keyed_meshes: Vec<MeshRange>,
    pub meshes: [MeshRange; Shape::ALL.len()],
    /// The particles' mesh. Without one, particles are not written out.
    pub particle_mesh: Option<MeshRange>,
    pub forces: bool,
}
