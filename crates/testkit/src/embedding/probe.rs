//! Real draws, whose vertex shader writes down what it reads, and a shader that writes forces.

use std::rc::Rc;

use bytemuck::{Pod, Zeroable};
use vulkan_physics::ash::vk;
use vulkan_physics::gpu_allocator::MemoryLocation;
use vulkan_physics::{Frame, GpuPhysics, ParticleSystemId, RenderConfig, Shape, World};

use viewer::renderer::{Attachments, Context, HostBuffer, Meshes, Objects, Target};

const MOST_COLLIDERS: usize = 8192;
/// The point of the unit shape whose interpolated position is checked.
pub const MARK: [f32; 3] = [1.0, 0.5, 0.25];

const BODY_SHADER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/probe_bodies.vert.spv"));
const PARTICLE_SHADER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/probe_particles.vert.spv"));
const FORCE_SHADER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/write_forces.comp.spv"));

/// What `probe_bodies.vert` read of one collider. The published layouts are written out again, so that a change to them
/// fails here.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct DrawnInstance {
    pub position: [f32; 3],
    pub kind: u32,
    pub rotation: [f32; 4],
    pub previous_position: [f32; 3],
    pub generation: u32,
    pub previous_rotation: [f32; 4],
    pub linear_velocity: [f32; 3],
    pub user_data_low: u32,
    pub angular_velocity: [f32; 3],
    pub user_data_high: u32,
    pub offset: [f32; 3],
    pub body: u32,
    pub local_rotation: [f32; 4],
    pub dimensions: [f32; 3],
    pub shape: u32,
    pub collider: [u32; 2],
    reserved: [u32; 2],
    pub halfway: [f32; 3],
    /// A bit for each shape whose draw included this instance.
    pub draws: u32,
}

/// What `probe_particles.vert` works out from the particles that it draws.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct ParticleChecksum {
    count: u32,
    sum: u32,
}

impl ParticleChecksum {
    /// Works out the same from what the host reads.
    pub fn of(world: &mut World) -> Self {
        let mut checksum = Self::default();
        for id in world.particle_systems().collect::<Vec<_>>() {
            for particle in world.read_particles(id).unwrap() {
                let position = particle.position.abs().to_array().map(f32::to_bits);
                let velocity = particle.velocity.abs().to_array().map(f32::to_bits);
                let word = (0..3).fold((particle.radius + particle.heat).to_bits(), |word, axis| {
                    word ^ (position[axis] + velocity[axis])
                });
                checksum.count += 1;
                checksum.sum = checksum.sum.wrapping_add(word.wrapping_mul(2 * particle.slot + 1));
            }
        }
        checksum
    }
}

pub struct Probe {
    /// The buffer that the shaders write to, for each place in the ring of frames.
    outputs: Vec<(HostBuffer, vk::DescriptorSet)>,
    layout: vk::PipelineLayout,
    draws: vk::Pipeline,
    particle_draws: vk::Pipeline,
    forces: vk::Pipeline,
    meshes: Meshes,
    target: Target,
    objects: Objects,
}

impl Probe {
    pub fn new(context: &Rc<Context>, gpu: &GpuPhysics, places: usize) -> anyhow::Result<Self> {
        let mut objects = Objects::new(context);
        let mut outputs = Vec::new();
        let mut set_layout = Default::default();
        for _ in 0..places {
            let buffer =
                objects.host_buffer(&vec![DrawnInstance::zeroed(); MOST_COLLIDERS], MemoryLocation::GpuToCpu)?;
            let range = [vk::DescriptorBufferInfo { buffer: buffer.handle, offset: 0, range: vk::WHOLE_SIZE }];
            let write = vk::WriteDescriptorSet::default()
                .descriptor_type(vk::DescriptorType::STORAGE_BUFFER)
                .buffer_info(&range);
            // SAFETY: the buffer has just been made.
            let (layout, set) = unsafe { objects.descriptor_set(write) }?;
            outputs.push((buffer, set));
            set_layout = layout;
        }
        let layout = objects.pipeline_layout(&[gpu.descriptor_set_layout(), set_layout])?;
        let target = Target::new(context, vk::Extent2D { width: 1, height: 1 }, Attachments::Depth)?;
        let draws = target.pipeline(&mut objects, layout, BODY_SHADER, None)?;
        let particle_draws = target.pipeline(&mut objects, layout, PARTICLE_SHADER, None)?;
        let info = vk::ComputePipelineCreateInfo::default()
            .stage(objects.shader(vk::ShaderStageFlags::COMPUTE, FORCE_SHADER)?);
        // SAFETY: the description is complete.
        let forces = objects.keep_pipeline(unsafe {
            context.device.create_compute_pipelines(Default::default(), &[info.layout(layout)], None)
        })?;
        Ok(Self {
            outputs,
            layout,
            draws,
            particle_draws,
            forces,
            meshes: Meshes::new(&mut objects, 1, &World::cpu(Default::default())?)?,
            target,
            objects,
        })
    }

    pub fn config() -> RenderConfig {
        Shape::ALL
            .iter()
            .fold(RenderConfig::default().particle_mesh(3, 0, 0), |config, shape| config.mesh(*shape, 3, 0, 0))
    }

    /// Records the force shader, if `force` is given, and the draws. It adds no barrier between
    /// the engine's commands and its own.
    ///
    /// # Safety
    /// `frame` has just been recorded into `commands`.
    pub unsafe fn record(
        &self,
        commands: vk::CommandBuffer,
        frame: &Frame,
        place: usize,
        force: Option<f32>,
        systems: &[ParticleSystemId],
    ) {
        let device = &self.objects.context.device;
        let sets = [frame.descriptor_set(), self.outputs[place].1];
        let visible = [vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::SHADER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ)];
        // SAFETY: the caller's promise.
        unsafe {
            if let Some(strength) = force {
                device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, self.forces);
                device.cmd_bind_descriptor_sets(commands, vk::PipelineBindPoint::COMPUTE, self.layout, 0, &sets, &[]);
                device.cmd_push_constants(commands, self.layout, vk::ShaderStageFlags::ALL, 0, &strength.to_ne_bytes());
                device.cmd_dispatch(commands, MOST_COLLIDERS as u32 / 64, 1, 1);
            }
            self.target.draw(commands, [0.0; 4], || {
                device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, self.draws);
                device.cmd_bind_descriptor_sets(commands, vk::PipelineBindPoint::GRAPHICS, self.layout, 0, &sets, &[]);
                self.meshes.bind(device, commands);
                for &shape in Shape::ALL {
                    let draw = frame.buffers().draw_command(shape);
                    device.cmd_push_constants(
                        commands,
                        self.layout,
                        vk::ShaderStageFlags::ALL,
                        0,
                        &shape.code().to_ne_bytes(),
                    );
                    device.cmd_draw_indirect(commands, draw.buffer, draw.offset, 1, 0);
                }
            });
            self.target.draw(commands, [0.0; 4], || {
                device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, self.particle_draws);
                for (id, draw) in systems.iter().map(|id| (id, frame.buffers().particle_draw_command(*id).unwrap())) {
                    device.cmd_push_constants(
                        commands,
                        self.layout,
                        vk::ShaderStageFlags::ALL,
                        0,
                        &id.slot().to_ne_bytes(),
                    );
                    device.cmd_draw_indirect(commands, draw.buffer, draw.offset, 1, 0);
                }
            });
            device.cmd_pipeline_barrier(
                commands,
                vk::PipelineStageFlags::VERTEX_SHADER,
                vk::PipelineStageFlags::HOST,
                Default::default(),
                &visible,
                &[],
                &[],
            );
        }
    }

    /// Takes what the frame at this place drew: its instances in the order of their slots, and its particles.
    ///
    /// # Safety
    /// That frame has run.
    pub(super) unsafe fn take(&mut self, place: usize) -> (Vec<DrawnInstance>, ParticleChecksum) {
        // SAFETY: the caller's promise.
        let words: &mut [u32] = unsafe { self.outputs[place].0.contents() };
        let particle_words: &mut [u32; 2048] = words.last_chunk_mut().unwrap();
        let [.., count, sum] = std::mem::replace(particle_words, [0; 2048]);
        let instances: &mut [DrawnInstance] = bytemuck::cast_slice_mut(words);
        let drawn = instances.iter_mut().filter(|instance| instance.draws != 0);
        let drawn = drawn.map(|instance| std::mem::replace(instance, DrawnInstance::zeroed()));
        (drawn.collect(), ParticleChecksum { count, sum })
    }
}
