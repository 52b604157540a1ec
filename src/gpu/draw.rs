//! The buffers that a renderer reads and writes. Their layout is `shaders/include/vulkan_physics.glsl`.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use ash::vk;
use bytemuck::Zeroable;
use gpu_allocator::MemoryLocation;

use super::draw_particles::ParticleCanvas;
use super::kernels::{Kernel, Slot};
use super::memory::{Buffer, SharedBuffer};
use super::recorder::{Recorder, Size};
use super::{RayBatch, Simulation};
use crate::physics::{
    PhysicsBody, PhysicsForce, PhysicsInstance, PhysicsLists, PhysicsParticle, PhysicsParticleSystem, PhysicsRayHit,
    Ray, Wrench,
};
use crate::state::{Census, Particles, SLOTS, Scene};
use crate::{ParticleSystemId, Result, Shape};

/// Bodies, instances, lists, forces, particles, their systems, and rays' hits.
pub const BINDINGS: u32 = 7;
const COMMAND_BYTES: u64 = size_of::<vk::DrawIndexedIndirectCommand>() as u64;
const FORCE_BYTES: u64 = size_of::<PhysicsForce>() as u64;

/// Where a shape's mesh lies in the renderer's index and vertex buffers.
#[derive(Clone, Copy, Debug, Default)]
pub struct MeshRange {
    pub index_count: u32,
    pub first_index: u32,
    pub vertex_offset: i32,
}

/// What a renderer wants of its buffers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wishes {
    pub meshes: [MeshRange; Shape::ALL.len()],
    /// Without one, particles are not written out.
    pub particle_mesh: Option<MeshRange>,
    pub forces: bool,
}

/// Part of a Vulkan buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BufferRange {
    /// It can be used as a storage buffer, for indirect commands, and as the source of a copy.
    pub buffer: vk::Buffer,
    /// In bytes.
    pub offset: u64,
    /// In bytes.
    pub size: u64,
}

impl BufferRange {
    fn whole(buffer: &SharedBuffer) -> Self {
        Self { buffer: buffer.handle, offset: 0, size: buffer.size }
    }
}

/// The buffers of a [`Frame`](crate::Frame), for renderers that make their own descriptor sets.
/// [`GLSL_INCLUDE`](crate::GLSL_INCLUDE) declares their layout. None is ever empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawBuffers {
    /// Differs from an earlier frame's if any of the buffers does.
    pub generation: u64,
    /// Binding 0: a `PhysicsBody` for each body slot.
    pub bodies: BufferRange,
    /// Binding 1: a `PhysicsInstance` for each collider slot.
    pub instances: BufferRange,
    /// Binding 2: `PhysicsLists`, then each shape's collider slots.
    pub lists: BufferRange,
    /// Binding 3: a `PhysicsForce` for each body slot, if [`RenderConfig::forces`](crate::RenderConfig::forces) is on.
    pub forces: Option<BufferRange>,
    /// Binding 4: each system's living `PhysicsParticle`s, if there is a [particle mesh](crate::RenderConfig::particle_mesh).
    pub particles: BufferRange,
    /// Binding 5: a `PhysicsParticleSystem` for each system slot, on the same condition.
    pub particle_systems: BufferRange,
    /// Binding 6: a `PhysicsRayHit` for each of the frame's [rays](crate::FrameRequest::cast_rays).
    pub ray_hits: BufferRange,
    commands: vk::Buffer,
}

impl DrawBuffers {
    /// One `VkDrawIndexedIndirectCommand`, which draws every living particle of a system. `None` if there
    /// is no [particle mesh](crate::RenderConfig::particle_mesh), or no room for a system newer than the frame.
    pub fn particle_draw_command(&self, system: ParticleSystemId) -> Option<BufferRange> {
        let offset = u64::from(system.slot()) * size_of::<PhysicsParticleSystem>() as u64;
        (offset + COMMAND_BYTES <= self.particle_systems.size).then_some(BufferRange {
            offset,
            size: COMMAND_BYTES,
            ..self.particle_systems
        })
    }

    /// One `VkDrawIndexedIndirectCommand`, which draws every collider of that shape.
    pub fn draw_command(&self, shape: Shape) -> BufferRange {
        BufferRange { buffer: self.commands, offset: shape.index() as u64 * COMMAND_BYTES, size: COMMAND_BYTES }
    }
}

/// One frame's forces, kept until the steps that use them are known to have run.
#[derive(Clone)]
pub struct KeptForces {
    buffer: SharedBuffer,
    slots: u32,
}

impl KeptForces {
    pub(super) fn on_device(&self) -> (&SharedBuffer, u32) {
        (&self.buffer, self.slots)
    }

    /// A copy that the host can read once this frame has completed.
    pub fn download(&self, recorder: &mut Recorder) -> Result<Self> {
        Ok(Self { buffer: recorder.download(&self.buffer, u64::from(self.slots) * FORCE_BYTES)?, slots: self.slots })
    }

    pub fn is_for_host(&self) -> bool {
        self.buffer.location == MemoryLocation::GpuToCpu
    }

    /// The frame that made this copy for the host must have completed.
    pub fn wrenches(&self) -> &[Wrench] {
        self.buffer.read(self.slots as usize)
    }
}

/// Where the state to be drawn lives.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Device(&'a Simulation),
    Host(&'a Scene, &'a Particles),
}

/// The shared buffers. A clone shares them, and is what a discarded frame goes back to.
#[derive(Clone)]
pub struct Canvas {
    generation: u64,
    bodies: SharedBuffer,
    instances: SharedBuffer,
    lists: SharedBuffer,
    commands: SharedBuffer,
    forces: SharedBuffer,
    particles: SharedBuffer,
    particle_systems: SharedBuffer,
    ray_hits: SharedBuffer,
    has_forces: bool,
    body_slots: u32,
    instances_are_current: bool,
}

impl Canvas {
    /// `old`, or a canvas like it with room for the census.
    pub fn covering(
        old: Option<&Self>,
        recorder: &mut Recorder,
        census: &Census,
        wishes: &Wishes,
        rays: u32,
    ) -> Result<Self> {
        static GENERATIONS: AtomicU64 = AtomicU64::new(1);
        let (device, has_forces) = (recorder.device().clone(), wishes.forces);
        let mut grown = old.is_none_or(|old| old.has_forces != has_forces);
        let mut room = |name: &str, old: Option<&SharedBuffer>, bytes: u64| -> Result<SharedBuffer> {
            if let Some(old) = old.filter(|old| old.size >= bytes) {
                return Ok(old.clone());
            }
            grown = true;
            Buffer::new(&device, name, bytes, MemoryLocation::GpuOnly)
        };
        // Rounding up to a coarse grid makes growth geometric.
        let bytes = |slots: u32, reserved: u32, each: usize| {
            let most = u64::from(device.limits.max_storage_buffer_range) / each as u64;
            let wish = u64::from(slots.max(reserved).max(64));
            wish.next_multiple_of(wish.next_power_of_two() / 4).min(most).max(slots.into()) * each as u64
        };
        let body_bytes = bytes(census.body_slots, census.reserved_bodies, size_of::<PhysicsBody>());
        let bodies = room("bodies to draw", old.map(|old| &old.bodies), body_bytes)?;
        let instance_bytes = bytes(census.collider_slots, census.reserved_bodies, size_of::<PhysicsInstance>());
        let instances = room("instances", old.map(|old| &old.instances), instance_bytes)?;
        let list_bytes = size_of::<PhysicsLists>() as u64
            + 4 * Shape::ALL.len() as u64 * u64::from(length::<PhysicsInstance>(&instances));
        let lists = room("draw lists", old.map(|old| &old.lists), list_bytes)?;
        let commands = room("draw commands", old.map(|old| &old.commands), Shape::ALL.len() as u64 * COMMAND_BYTES)?;
        let shown = |slots: u32, each| if wishes.particle_mesh.is_some() { bytes(slots, 0, each) } else { 4 };
        let particle_bytes = shown(census.particles.pages * SLOTS as u32, size_of::<PhysicsParticle>());
        let particles = room("particles to draw", old.map(|old| &old.particles), particle_bytes)?;
        let system_bytes = shown(census.particles.systems, size_of::<PhysicsParticleSystem>());
        let particle_systems = room("particle draws", old.map(|old| &old.particle_systems), system_bytes)?;
        let ray_hits = room("ray hits", old.map(|old| &old.ray_hits), bytes(rays, 0, size_of::<PhysicsRayHit>()))?;
        let old_forces = old.filter(|old| old.has_forces == has_forces).map(|old| &old.forces);
        let forces = room(
            "forces",
            old_forces,
            FORCE_BYTES * if has_forces { length::<PhysicsBody>(&bodies).into() } else { 1 },
        )?;

        if old_forces.is_none_or(|old| old.handle != forces.handle) {
            old_forces.inspect(|old| recorder.copy(old, &forces, old.size));
            recorder.zero_from(&forces, old_forces.map_or(0, |old| old.size));
        }
        if old.is_none_or(|old| old.bodies.handle != bodies.handle) {
            recorder.zero_from(&bodies, 0);
        }
        if wishes.particle_mesh.is_none() || census.particles.systems == 0 {
            recorder.zero_from(&particle_systems, 0);
        }
        let kept = old.filter(|_| !grown);
        Ok(Self {
            generation: kept.map_or_else(|| GENERATIONS.fetch_add(1, Relaxed), |old| old.generation),
            instances_are_current: kept
                .is_some_and(|old| old.instances_are_current && old.body_slots == census.body_slots),
            body_slots: census.body_slots,
            bodies,
            instances,
            lists,
            commands,
            forces,
            particles,
            particle_systems,
            ray_hits,
            has_forces,
        })
    }

    pub fn ray_batch<'a>(&'a self, rays: &'a [Ray]) -> RayBatch<'a> {
        RayBatch { rays, target: Some(&self.ray_hits) }
    }

    pub fn publish_hits(&self, recorder: &mut Recorder, hits: &[PhysicsRayHit]) -> Result<()> {
        recorder.upload(hits, &self.ray_hits)
    }

    pub fn forget_instances(&mut self) {
        self.instances_are_current = false;
    }

    /// Drops what was written for the bodies that held these slots before.
    pub fn clear_forces(&self, recorder: &mut Recorder, slots: impl Iterator<Item = u32>) {
        let mut slots: Vec<u64> = slots.map(u64::from).filter(|_| self.has_forces).collect();
        slots.sort_unstable();
        slots.dedup();
        let runs = slots.chunk_by(|a, b| a + 1 == *b);
        recorder.zero(&self.forces, runs.map(|run| run[0] * FORCE_BYTES..(run[0] + run.len() as u64) * FORCE_BYTES));
    }

    /// Moves the forces written so far into a copy, and leaves zeros.
    pub fn take_forces(&self, recorder: &mut Recorder, for_host: bool) -> Result<KeptForces> {
        let bytes = u64::from(self.body_slots) * FORCE_BYTES;
        let buffer = if for_host { recorder.inbox(bytes)? } else { recorder.temporary(bytes)? };
        recorder.copy(&self.forces, &buffer, bytes);
        recorder.zero_from(&self.forces, 0);
        Ok(KeptForces { buffer, slots: self.body_slots })
    }

    /// Writes the state out, through the same kernels wherever it lives.
    pub fn publish(&mut self, recorder: &mut Recorder, source: Source, wishes: &Wishes) -> Result<()> {
        let particle_canvas = wishes.particle_mesh.map(|mesh| ParticleCanvas {
            particles: &self.particles,
            systems: &self.particle_systems,
            mesh,
        });
        match source {
            Source::Device(simulation) => {
                simulation.bind(recorder);
                let particle_canvas = particle_canvas.filter(|_| recorder.push.sizes.system_slots > 0);
                particle_canvas
                    .iter()
                    .try_for_each(|canvas| canvas.publish_from_device(recorder, simulation.storage()))?;
            }
            Source::Host(scene, particles) => {
                stage_scene(recorder, scene, !self.instances_are_current)?;
                particle_canvas.iter().try_for_each(|canvas| canvas.publish_from_host(recorder, particles))?;
            }
        }
        recorder.bind(Slot::DrawnBodies, &self.bodies);
        recorder.dispatch(Kernel::PublishBodies, Size::Items(self.body_slots), [self.body_slots])?;
        if std::mem::replace(&mut self.instances_are_current, true) {
            return Ok(());
        }

        let (room, sizes) = (length::<PhysicsInstance>(&self.instances), recorder.push.sizes);
        let mut lists: PhysicsLists =
            PhysicsLists { body_slots: self.body_slots, collider_slots: sizes.collider_slots, ..Zeroable::zeroed() };
        Shape::ALL.iter().for_each(|shape| lists.starts[shape.code() as usize] = shape.index() as u32 * room);
        let commands: Vec<[u32; 5]> = wishes
            .meshes
            .iter()
            .map(|mesh| [mesh.index_count, 0, mesh.first_index, mesh.vertex_offset as u32, 0])
            .collect();
        recorder.upload(&[lists], &self.lists)?;
        recorder.upload(&commands, &self.commands)?;
        recorder.bind(Slot::DrawnInstances, &self.instances);
        recorder.bind(Slot::DrawLists, &self.lists);
        recorder.bind(Slot::Words, &self.commands);
        recorder.dispatch(Kernel::PublishInstances, Size::Items(room), [room])
    }

    /// The buffers and a set of them, which live as long as the recorder's commands.
    pub fn share(&self, recorder: &mut Recorder) -> Result<(DrawBuffers, vk::DescriptorSet)> {
        let buffers = DrawBuffers {
            generation: self.generation,
            bodies: BufferRange::whole(&self.bodies),
            instances: BufferRange::whole(&self.instances),
            lists: BufferRange::whole(&self.lists),
            forces: self.has_forces.then(|| BufferRange::whole(&self.forces)),
            particles: BufferRange::whole(&self.particles),
            particle_systems: BufferRange::whole(&self.particle_systems),
            ray_hits: BufferRange::whole(&self.ray_hits),
            commands: self.commands.handle,
        };
        recorder.hold(&self.commands);
        let set = recorder.descriptor_set(
            recorder.device().draw_layout,
            &[
                &self.bodies,
                &self.instances,
                &self.lists,
                &self.forces,
                &self.particles,
                &self.particle_systems,
                &self.ray_hits,
            ],
        )?;
        Ok((buffers, set))
    }
}

fn length<T>(buffer: &SharedBuffer) -> u32 {
    (buffer.size / size_of::<T>() as u64) as u32
}

fn stage_scene(recorder: &mut Recorder, scene: &Scene, with_colliders: bool) -> Result<()> {
    let colliders = if with_colliders { &scene.colliders[..] } else { &[] };
    for (slot, buffer) in [
        (Slot::Poses, recorder.stage(&scene.poses)?),
        (Slot::PreviousPoses, recorder.stage(&scene.previous_poses)?),
        (Slot::Velocities, recorder.stage(&scene.velocities)?),
        (Slot::Identities, recorder.stage(&scene.identities)?),
        (Slot::Colliders, recorder.stage(colliders)?),
    ] {
        recorder.bind(slot, &buffer);
    }
    recorder.push.sizes.body_slots = scene.poses.len() as u32;
    recorder.push.sizes.collider_slots = scene.colliders.len() as u32;
    Ok(())
}
