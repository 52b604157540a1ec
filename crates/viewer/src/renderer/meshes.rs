//! A unit mesh for each shape, and a square for particles, in one vertex buffer and one index buffer.

use std::collections::BTreeMap;

use anyhow::Result;
use vulkan_physics::ash::{Device, vk};
use vulkan_physics::glam::Vec3;
use vulkan_physics::gpu_allocator::MemoryLocation;
use vulkan_physics::{RenderConfig, Shape, World};

use super::Objects;

/// The user data of a body that is drawn by a model of its own, and not by its colliders.
pub const HAS_MODEL: u64 = 0x4D4F_444C << 32;

pub struct Meshes {
    vertices: vk::Buffer,
    indices: vk::Buffer,
    /// Tells the world where each mesh lies in the buffers.
    pub config: RenderConfig,
    /// The world's hulls and meshes by their geometry's id, each with its shape and its run of indices.
    pub geometries: BTreeMap<u32, (Shape, std::ops::Range<u32>)>,
    /// The first of the square's six indices, and its vertex offset.
    pub square: (u32, i32),
}

impl Meshes {
    /// Builds and uploads the meshes. A round shape is a cube blown up, with `detail` squares along each edge.
    pub fn new(objects: &mut Objects, detail: u32, world: &World) -> Result<Self> {
        let mut vertices = Vec::new();
        let mut indices = Vec::new();
        let mut config = RenderConfig::default();
        for (shape, detail) in
            [(Shape::Cuboid, 1), (Shape::Sphere, detail), (Shape::Capsule, detail | 1), (Shape::Cylinder, detail)]
        {
            let (points, triangles) = divided_cube(detail);
            config = config.mesh(shape, triangles.len() as u32, indices.len() as u32, vertices.len() as i32);
            vertices.extend(points.into_iter().map(|point| blown_up(shape, point).to_array()));
            indices.extend(triangles);
        }
        let mut geometries = BTreeMap::new();
        let drawn = world.bodies().filter(|body| body.user_data() != HAS_MODEL);
        for collider in drawn.flat_map(|body| body.colliders()).filter_map(|id| world.collider(id).ok()) {
            let Some(id) = collider.geometry_id().filter(|id| !geometries.contains_key(id)) else { continue };
            let first_index = indices.len() as u32;
            let first_vertex = vertices.len() as u32;
            vertices.extend(collider.triangles().as_flattened().iter().map(Vec3::to_array));
            indices.extend(first_vertex..vertices.len() as u32);
            geometries.insert(id, (collider.shape(), first_index..indices.len() as u32));
        }
        let square = (indices.len() as u32, vertices.len() as i32);
        config = config.particle_mesh(6, square.0, square.1);
        vertices.extend([[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]]);
        indices.extend([0, 1, 2, 0, 2, 3]);
        let vertices = objects.host_buffer(&vertices, MemoryLocation::CpuToGpu)?.handle;
        Ok(Self {
            vertices,
            indices: objects.host_buffer(&indices, MemoryLocation::CpuToGpu)?.handle,
            config,
            geometries,
            square,
        })
    }

    /// # Safety
    /// `commands` is recording.
    pub unsafe fn bind(&self, device: &Device, commands: vk::CommandBuffer) {
        // SAFETY: the caller's promise.
        unsafe {
            device.cmd_bind_vertex_buffers(commands, 0, &[self.vertices], &[0]);
            device.cmd_bind_index_buffer(commands, self.indices, 0, vk::IndexType::UINT32);
        }
    }
}

fn blown_up(shape: Shape, point: Vec3) -> Vec3 {
    let across = point.with_y(0.0);
    match shape {
        Shape::Sphere => point.normalize(),
        Shape::Capsule => point.normalize() + Vec3::Y * point.y.signum(),
        Shape::Cylinder => (across.normalize_or_zero() * across.abs().max_element()).with_y(point.y),
        _ => point,
    }
}

/// A cube with corners at plus and minus one, whose triangles are counter-clockwise from outside.
fn divided_cube(detail: u32) -> (Vec<Vec3>, Vec<u32>) {
    let mut points = Vec::<Vec3>::new();
    let mut indices = Vec::new();
    for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let across = Vec3::new(normal.y, normal.z, normal.x);
        for (row, column) in (0..detail).flat_map(|row| (0..detail).map(move |column| (row, column))) {
            for (right, up) in [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)] {
                let [u, v] = [column + right, row + up].map(|line| 2.0 * line as f32 / detail as f32 - 1.0);
                let point = normal + across * u + normal.cross(across) * v;
                let known = points.iter().position(|each| each.abs_diff_eq(point, 1e-4));
                indices.push(known.unwrap_or(points.len()) as u32);
                if known.is_none() {
                    points.push(point);
                }
            }
        }
    }
    (points, indices)
}
