//! Real draws, whose vertex shader writes down what it reads, and a shader that writes forces.

use std::rc::Rc;

use bytemuck::{Pod, Zeroable};
use vulkan_physics::ash::vk;
use vulkan_physics::gpu_allocator::MemoryLocation;
use vulkan_physics::{Frame, GpuPhysics, ParticleSystemId, RenderConfig, Shape};

use viewer::renderer::{Attachments, Context, HostBuffer, Meshes, Objects, Target};

const MOST_COLLIDERS: usize = 8192;
/// The point of the unit shape that is followed.
pub const MARK: [f32; 3] = [1.0, 0.5, 0.25];

const BODY_SHADER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/probe_bodies.vert.spv"));
const PARTICLE_SHADER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/probe_particles.vert.spv"));
const FORCE_SHADER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/write_forces.comp.spv"));

/// The published layouts, written out again so that a change to them fails here.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Sighting {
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
    /// A bit for each shape in whose draw it came.
    pub draws: u32,
}

pub struct Probe {
    /// For each place in the ring of frames.
    notebooks: Vec<(HostBuffer, vk::DescriptorSet)>,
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
        let (mut notebooks, mut set_layout) = (Vec::new(), Default::default());
        for _ in 0..places {
            let buffer = objects.host_buffer(&vec![Sighting::zeroed(); MOST_COLLIDERS], MemoryLocation::GpuToCpu)?;
            let range = [vk::DescriptorBufferInfo { buffer: buffer.handle, offset: 0, range: vk::WHOLE_SIZE }];
            let write = vk::WriteDescriptorSet::default()
                .descriptor_type(vk::DescriptorType::STORAGE_BUFFER)
                .buffer_info(&range);
            // SAFETY: the buffer has just been made.
            let (layout, set) = unsafe { objects.descriptor_set(write) }?;
            notebooks.push((buffer, set));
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
            notebooks,
            layout,
            draws,
            particle_draws,
            forces,
            meshes: Meshes::new(&mut objects, 1, &vulkan_physics::World::cpu(Default::default())?)?,
            target,
            objects,
        })
    }

    pub fn config() -> RenderConfig {
        Shape::ALL
            .iter()
            .fold(RenderConfig::default().particle_mesh(3, 0, 0), |config, shape| config.mesh(*shape, 3, 0, 0))
    }

    /// Adds no barrier between the engine's commands and its own.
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
        let (device, sets) = (&self.objects.context.device, [frame.descriptor_set(), self.notebooks[place].1]);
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

    /// The count and the sum of the particles drawn. Call it before `take`.
    ///
    /// # Safety
    /// The frame at this place has run.
    pub unsafe fn take_particles(&mut self, place: usize) -> [u32; 2] {
        // SAFETY: the caller's promise.
        let words: &mut [u32; 2048] = unsafe { self.notebooks[place].0.contents() }.last_chunk_mut().unwrap();
        *std::mem::replace(words, [0; 2048]).last_chunk().unwrap()
    }

    /// In the order of their collider slots.
    ///
    /// # Safety
    /// The frame at this place has run.
    pub unsafe fn take(&mut self, place: usize) -> Vec<Sighting> {
        // SAFETY: the caller's promise.
        let sightings: &mut [Sighting] = unsafe { self.notebooks[place].0.contents() };
        sightings
            .iter_mut()
            .filter(|each| each.draws != 0)
            .map(|each| std::mem::replace(each, Sighting::zeroed()))
            .collect()
    }
}
