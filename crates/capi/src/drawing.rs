//! What a renderer draws, and a frame's buffers and draw commands.

use std::mem::MaybeUninit;
use std::ptr;

use vulkan_physics::ash::vk::Buffer as VkBuffer;
use vulkan_physics::{BufferRange, DrawBuffers, RenderConfig, Shape};

use crate::args::{array, borrow, give};
use crate::choice::{choice, known};
use crate::collider_def::{VphShape, key_of};
use crate::def::{Def, initialise, read};
use crate::error::{Result, VphResult, run};
use crate::frames::VphFrameId;
use crate::ids::{VphParticleSystemId, VphSoftBodyId};
use crate::world::{VphWorld, engine, now};

/// Where a mesh lies in the renderer's index and vertex buffers. With no indices, it is no mesh.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct VphMeshRange {
    /// The number of its indices.
    pub index_count: u32,
    /// The place of its first index.
    pub first_index: u32,
    /// What is added to each index. With zero, its command also serves `vkCmdDrawIndirect`.
    pub vertex_offset: i32,
}

/// How a renderer uses a world; see `docs/embedding.md`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphRenderDef {
    /// `sizeof(VphRenderDef)`, which `vph_default_render_def` sets.
    pub size: usize,
    /// How many frames may be recorded and not yet completed, from 1 to 3. Default: 3.
    pub frames_in_flight: u32,
    /// How many owed steps a frame may take on top of its own, from 1 to 1,024. Default: 4.
    pub catch_up_steps: u32,
    /// The unit mesh of each `VphShape`, by its number. Default: none.
    pub meshes: [VphMeshRange; 16],
    /// The mesh of each draw key, by its number.
    pub keyed_meshes: *const VphMeshRange,
    /// The number of those meshes, up to 65,536.
    pub keyed_mesh_count: usize,
    /// The mesh of a particle. Without one, frames do not write the particles out. Default: none.
    pub particle_mesh: VphMeshRange,
    /// Whether there is a buffer into which the renderer's shaders can write forces. Default: no.
    pub forces: bool,
}

impl Def for VphRenderDef {
    const NAME: &str = "VphRenderDef";

    fn initial() -> Self {
        Self {
            size: size_of::<Self>(),
            frames_in_flight: 3,
            catch_up_steps: 4,
            meshes: Default::default(),
            keyed_meshes: ptr::null(),
            keyed_mesh_count: 0,
            particle_mesh: Default::default(),
            forces: false,
        }
    }
}

/// Sets a `VphRenderDef` of `size` bytes to its defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_init_render_def(def: *mut VphRenderDef, size: usize) -> VphResult {
    initialise(def, size)
}

impl VphRenderDef {
    unsafe fn describe(&self) -> Result<RenderConfig> {
        let mut config = RenderConfig::default()
            .frames_in_flight(self.frames_in_flight)
            .catch_up_steps(self.catch_up_steps)
            .forces(self.forces);
        for &shape in Shape::ALL {
            let mesh = self.meshes[VphShape::from(shape) as usize];
            config = config.mesh(shape, mesh.index_count, mesh.first_index, mesh.vertex_offset);
        }
        for (key, mesh) in (0..).zip(array(self.keyed_meshes, self.keyed_mesh_count, "keyed_meshes")?) {
            config = config.keyed_mesh(key_of(key)?, mesh.index_count, mesh.first_index, mesh.vertex_offset);
        }
        let mesh = self.particle_mesh;
        if mesh.index_count > 0 {
            config = config.particle_mesh(mesh.index_count, mesh.first_index, mesh.vertex_offset);
        }
        Ok(config)
    }
}

/// Tells the world about the renderer that records its frames. It applies from the next frame on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_set_render_def(world: *mut VphWorld, def: *const VphRenderDef) -> VphResult {
    run(|| Ok(now(world)?.set_render_config(read(def)?.describe()?)?))
}

/// Part of a Vulkan buffer. If there is no such thing in the frame, all is zero.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct VphBufferRange {
    /// The buffer. It serves as storage, for vertices, indices and indirect commands, and as the source of a copy.
    pub buffer: VkBuffer,
    /// The start of the range, in bytes.
    pub offset: u64,
    /// The length of the range, in bytes.
    pub size: u64,
}

/// One of a frame's buffers. The numbers are the bindings in `vulkan_physics.glsl`, which declares the layouts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum VphBinding {
    /// A `PhysicsBody` for each body slot.
    Bodies,
    /// A `PhysicsInstance` for each collider slot.
    Instances,
    /// `PhysicsLists`, then each shape's collider slots.
    Lists,
    /// A `PhysicsForce` for each body slot, if the renderer has asked for `forces`.
    Forces,
    /// Each system's living `PhysicsParticle`s, if there is a particle mesh.
    Particles,
    /// A `PhysicsParticleSystem` for each system slot, if there is a particle mesh.
    ParticleSystems,
    /// A `PhysicsRayHit` for each of the frame's rays.
    RayHits,
    /// A `PhysicsKey` for each draw key.
    Keys,
    /// Each key's collider slots.
    KeyEntries,
    /// A word of flags for each body slot.
    BodyFlags,
    /// A word of flags for each collider slot.
    InstanceFlags,
    /// A `PhysicsQueryResult` for each of the frame's queries.
    QueryResults,
    /// The `PhysicsOverlap`s that those list.
    Overlaps,
    /// A `PhysicsInstance` for each vehicle's wheel.
    Wheels,
    /// Each soft body's `PhysicsSoftVertex`es.
    SoftVertices,
    /// A `PhysicsSoftBody` for each soft body slot.
    SoftBodies,
    /// Each soft body's 32-bit indices. This is the index buffer of their draws.
    SoftIndices,
    /// Two `PhysicsDebugVertex`es for each of the frame's debug lines.
    DebugVertices,
}

choice!(VphBinding:
    Bodies, Instances, Lists, Forces, Particles, ParticleSystems, RayHits, Keys, KeyEntries, BodyFlags, InstanceFlags,
    QueryResults, Overlaps, Wheels, SoftVertices, SoftBodies, SoftIndices, DebugVertices
);

unsafe fn give_range(
    world: *const VphWorld,
    frame: VphFrameId,
    range: *mut VphBufferRange,
    choose: impl FnOnce(&DrawBuffers) -> Result<Option<BufferRange>>,
) -> VphResult {
    give(range, || {
        let world = borrow(world, "world")?;
        let (_, frame) = &world.frames[world.place_of(frame)?];
        let Some(range) = choose(frame.buffers())? else { return Ok(VphBufferRange::default()) };
        Ok(VphBufferRange { buffer: range.buffer, offset: range.offset, size: range.size })
    })
}

/// Finds one of a frame's buffers, for a renderer that makes its own descriptor sets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_frame_get_buffer(
    world: *const VphWorld,
    frame: VphFrameId,
    binding: MaybeUninit<VphBinding>,
    range: *mut VphBufferRange,
) -> VphResult {
    give_range(world, frame, range, |buffers| {
        Ok(Some(match known(binding)? {
            VphBinding::Bodies => buffers.bodies,
            VphBinding::Instances => buffers.instances,
            VphBinding::Lists => buffers.lists,
            VphBinding::Forces => return Ok(buffers.forces),
            VphBinding::Particles => buffers.particles,
            VphBinding::ParticleSystems => buffers.particle_systems,
            VphBinding::RayHits => buffers.ray_hits,
            VphBinding::Keys => buffers.keys,
            VphBinding::KeyEntries => buffers.key_entries,
            VphBinding::BodyFlags => buffers.body_flags,
            VphBinding::InstanceFlags => buffers.instance_flags,
            VphBinding::QueryResults => buffers.query_results,
            VphBinding::Overlaps => buffers.overlaps,
            VphBinding::Wheels => buffers.wheels,
            VphBinding::SoftVertices => buffers.soft_vertices,
            VphBinding::SoftBodies => buffers.soft_bodies,
            VphBinding::SoftIndices => buffers.soft_indices,
            VphBinding::DebugVertices => buffers.debug_vertices,
        }))
    })
}

/// Finds the `VkDrawIndexedIndirectCommand` that draws every collider of a shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_frame_get_shape_draw(
    world: *const VphWorld,
    frame: VphFrameId,
    shape: MaybeUninit<VphShape>,
    command: *mut VphBufferRange,
) -> VphResult {
    give_range(world, frame, command, |buffers| Ok(Some(buffers.draw_command(known(shape)?.into()))))
}

/// Finds the `VkDrawIndexedIndirectCommand` that draws every collider with this key. Those of consecutive keys lie
/// 32 bytes apart.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_frame_get_keyed_draw(
    world: *const VphWorld,
    frame: VphFrameId,
    key: u32,
    command: *mut VphBufferRange,
) -> VphResult {
    give_range(world, frame, command, |buffers| Ok(buffers.keyed_draw_command(key_of(key)?)))
}

/// Finds the `VkDrawIndexedIndirectCommand` that draws every vehicle's wheels with the cylinder's mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_frame_get_wheel_draw(
    world: *const VphWorld,
    frame: VphFrameId,
    command: *mut VphBufferRange,
) -> VphResult {
    give_range(world, frame, command, |buffers| Ok(buffers.wheel_draw_command()))
}

/// Finds the `VkDrawIndexedIndirectCommand` that draws every living particle of a system.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_frame_get_particle_draw(
    world: *const VphWorld,
    frame: VphFrameId,
    system: VphParticleSystemId,
    command: *mut VphBufferRange,
) -> VphResult {
    give_range(world, frame, command, |buffers| {
        engine(world)?.particle_stats(system.into())?;
        Ok(buffers.particle_draw_command(system.into()))
    })
}

/// Finds the `VkDrawIndexedIndirectCommand` that draws a soft body from `VPH_BINDING_SOFT_INDICES`: as triangles,
/// or for a rope or strands as lines.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_frame_get_soft_body_draw(
    world: *const VphWorld,
    frame: VphFrameId,
    soft_body: VphSoftBodyId,
    command: *mut VphBufferRange,
) -> VphResult {
    give_range(world, frame, command, |buffers| {
        Ok(buffers.soft_body_draw_command(engine(world)?.soft_body(soft_body.into())?.id()))
    })
}

/// Finds the `VkDrawIndirectCommand` that draws `VPH_BINDING_DEBUG_VERTICES` as a list of lines.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_frame_get_debug_line_draw(
    world: *const VphWorld,
    frame: VphFrameId,
    command: *mut VphBufferRange,
) -> VphResult {
    give_range(world, frame, command, |buffers| Ok(buffers.debug_line_draw_command()))
}
