//! The shared buffers, as a renderer is given them.

use ash::vk;

use crate::physics::{PhysicsKey, PhysicsParticleSystem, PhysicsSoftBody};
use crate::vulkan::SharedBuffer;
use crate::{ParticleSystemId, Shape, SoftBodyId};

pub const COMMAND_BYTES: u64 = size_of::<vk::DrawIndexedIndirectCommand>() as u64;

/// Part of a Vulkan buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BufferRange {
    /// The buffer. It can be used as a storage buffer, for vertices, indices and indirect commands, and as the source
    /// of a copy.
    pub buffer: vk::Buffer,
    /// The start of the range, in bytes.
    pub offset: u64,
    /// The length of the range, in bytes.
    pub size: u64,
}

impl BufferRange {
    pub(super) fn whole(buffer: &SharedBuffer) -> Self {
        Self { buffer: buffer.handle, offset: 0, size: buffer.size }
    }

    /// The draw command that a record starts with.
    fn command_in<Record>(self, index: u32) -> Option<Self> {
        let offset = u64::from(index) * size_of::<Record>() as u64;
        (offset + COMMAND_BYTES <= self.size).then_some(Self { offset, size: COMMAND_BYTES, ..self })
    }
}

/// The buffers of a [`Frame`](crate::Frame), for renderers that make their own descriptor sets.
/// [`GLSL_INCLUDE`](crate::GLSL_INCLUDE) declares their layout. None is ever empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawBuffers {
    /// A number that differs from an earlier frame's if any of the buffers does.
    pub generation: u64,
    /// Binding 0: a `PhysicsBody` for each body slot.
    pub bodies: BufferRange,
    /// Binding 1: a `PhysicsInstance` for each collider slot.
    pub instances: BufferRange,
    /// Binding 2: `PhysicsLists`, then each shape's collider slots.
    pub lists: BufferRange,
    /// Binding 3: a `PhysicsForce` for each body slot, if [`RenderConfig::forces`](crate::RenderConfig::forces) is on.
    pub forces: Option<BufferRange>,
    /// Binding 4: each system's living `PhysicsParticle`s, if there is a [particle
    /// mesh](crate::RenderConfig::particle_mesh).
    pub particles: BufferRange,
    /// Binding 5: a `PhysicsParticleSystem` for each system slot, if there is a particle mesh.
    pub particle_systems: BufferRange,
    /// Binding 6: a `PhysicsRayHit` for each of the frame's [rays](crate::FrameRequest::cast_rays).
    pub ray_hits: BufferRange,
    /// Binding 7: a `PhysicsKey` for each draw key, up to the highest that has a
    /// [mesh](crate::RenderConfig::keyed_mesh).
    pub keys: BufferRange,
    /// Binding 8: each key's collider slots.
    pub key_entries: BufferRange,
    /// Binding 9: for each body slot, a word with `PHYSICS_SLEEPING` or `PHYSICS_DISABLED`.
    pub body_flags: BufferRange,
    /// Binding 10: for each collider slot, a word with `PHYSICS_SENSOR` and `PHYSICS_WATER`.
    pub instance_flags: BufferRange,
    /// Binding 11: a `PhysicsQueryResult` for each of the frame's [queries](crate::FrameRequest::queries).
    pub query_results: BufferRange,
    /// Binding 12: the `PhysicsOverlap`s that those list.
    pub overlaps: BufferRange,
    /// Binding 13: a `PhysicsInstance` for each vehicle's wheel.
    pub wheels: BufferRange,
    /// Binding 14: each soft body's `PhysicsSoftVertex`es.
    pub soft_vertices: BufferRange,
    /// Binding 15: a `PhysicsSoftBody` for each soft body slot.
    pub soft_bodies: BufferRange,
    /// Binding 16: each soft body's 32-bit indices. This is the index buffer of their draws.
    pub soft_indices: BufferRange,
    /// Binding 17: two `PhysicsDebugVertex`es for each of the frame's [debug lines](crate::FrameRequest::debug_lines).
    pub debug_vertices: BufferRange,
    pub(super) debug_command: Option<BufferRange>,
    pub(super) wheel_command: Option<BufferRange>,
    pub(super) key_count: u32,
    pub(super) commands: vk::Buffer,
}

impl DrawBuffers {
    /// One `VkDrawIndexedIndirectCommand`, which draws every living particle of a system. `None` if there
    /// is no [particle mesh](crate::RenderConfig::particle_mesh), or no room for a system newer than the frame.
    pub fn particle_draw_command(&self, system: ParticleSystemId) -> Option<BufferRange> {
        self.particle_systems.command_in::<PhysicsParticleSystem>(system.slot())
    }

    /// One `VkDrawIndexedIndirectCommand`, which draws a soft body from [`soft_indices`](Self::soft_indices): as a list
    /// of triangles, or for a rope or strands, of lines. `gl_VertexIndex` is then the vertex's own number. `None` if
    /// there is no room for a soft body newer than the frame.
    pub fn soft_body_draw_command(&self, body: SoftBodyId) -> Option<BufferRange> {
        self.soft_bodies.command_in::<PhysicsSoftBody>(body.slot())
    }

    /// One `VkDrawIndexedIndirectCommand`, which draws every collider that has this [key](crate::Collider::draw_key),
    /// unless its body is disabled. `None` above the highest key that has a [mesh](crate::RenderConfig::keyed_mesh).
    /// The commands of consecutive keys lie 32 bytes apart.
    pub fn keyed_draw_command(&self, key: u16) -> Option<BufferRange> {
        let offset = u64::from(key) * size_of::<PhysicsKey>() as u64;
        (u32::from(key) < self.key_count).then_some(BufferRange { offset, size: COMMAND_BYTES, ..self.keys })
    }

    /// One `VkDrawIndexedIndirectCommand`, which draws every vehicle's wheels with the cylinder's mesh, unless their
    /// chassis is disabled. `None` in a world that has had no vehicle.
    pub fn wheel_draw_command(&self) -> Option<BufferRange> {
        self.wheel_command
    }

    /// One `VkDrawIndirectCommand`, which draws [`debug_vertices`](Self::debug_vertices) as a list of lines, with no
    /// indices. `None` unless the frame [asked](crate::FrameRequest::debug_lines) for them.
    pub fn debug_line_draw_command(&self) -> Option<BufferRange> {
        self.debug_command
    }

    /// One `VkDrawIndexedIndirectCommand`, which draws every collider of that shape.
    pub fn draw_command(&self, shape: Shape) -> BufferRange {
        BufferRange { buffer: self.commands, offset: shape.index() as u64 * COMMAND_BYTES, size: COMMAND_BYTES }
    }
}
