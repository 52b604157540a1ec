//! Draws a frame's bodies straight from the engine's buffers: first their shadows, then themselves.

use std::rc::Rc;

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use vulkan_physics::ash::{Device, vk};
use vulkan_physics::{Frame, GpuPhysics, ParticleSystemId, Shape, World};

use super::Camera;
use crate::renderer::{Attachments, Context, Meshes, Objects, Target};
use crate::shaders;

const SKY: [f32; 3] = [0.72, 0.78, 0.86];

/// Stands for a shape's code in the draw of wheels, as in `scene.glsl`.
const WHEELS: u32 = 15;

/// The push constants, as `scene.glsl` declares them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Push {
    projection: [f32; 16],
    eye: [f32; 3],
    blend: f32,
    focus: [f32; 3],
    shadow_reach: f32,
    sky: [f32; 3],
    shape: u32,
}

pub struct Painter {
    pub target: Target,
    shadows: Target,
    shadow_set: vk::DescriptorSet,
    layout: vk::PipelineLayout,
    /// Each pass has a pipeline for bodies, and then one for particles.
    shadow_pipelines: [vk::Pipeline; 2],
    pipelines: [vk::Pipeline; 2],
    systems: Vec<ParticleSystemId>,
    /// How many hulls there are, and how many meshes.
    geometry_counts: [u32; 2],
    meshes: Meshes,
    objects: Objects,
}

impl Painter {
    /// Makes the meshes and pipelines for a world. With one sample, meshes and shadows are coarser too.
    pub fn new(
        context: &Rc<Context>,
        gpu: &GpuPhysics,
        world: &mut World,
        size: vk::Extent2D,
        samples: vk::SampleCountFlags,
    ) -> Result<Self> {
        let fine = samples != vk::SampleCountFlags::TYPE_1;
        let mut objects = Objects::new(context);
        let meshes = Meshes::new(&mut objects, if fine && world.stats().bodies < 50_000 { 8 } else { 3 }, world)?;
        world.set_render_config(meshes.config.clone())?;

        let side = if fine { 4096 } else { 1024 };
        let shadows = Target::new(context, vk::Extent2D { width: side, height: side }, Attachments::Depth)?;
        let (shadow_layout, shadow_set) = shadow_map(&mut objects, shadows.depth)?;
        let layout = objects.pipeline_layout(&[gpu.descriptor_set_layout(), shadow_layout])?;
        let target = Target::new(context, size, Attachments::ColourAndDepth(samples))?;
        let shadow_pipelines = [
            shadows.pipeline(&mut objects, layout, shaders::BODY_SHADOW_VERT, None)?,
            shadows.pipeline(&mut objects, layout, shaders::PARTICLE_SHADOW_VERT, None)?,
        ];
        let pipelines = [
            target.pipeline(&mut objects, layout, shaders::BODY_VERT, Some(shaders::BODY_FRAG))?,
            target.pipeline(&mut objects, layout, shaders::PARTICLE_VERT, Some(shaders::PARTICLE_FRAG))?,
        ];
        let shapes =
            || world.bodies().flat_map(|body| body.colliders()).filter_map(|id| Some(world.collider(id).ok()?.shape()));
        let geometry_counts =
            [Shape::ConvexHull, Shape::Mesh].map(|shape| shapes().filter(|each| *each == shape).count() as u32);
        let systems = world.particle_systems().collect();
        Ok(Self {
            target,
            shadows,
            shadow_set,
            layout,
            shadow_pipelines,
            pipelines,
            systems,
            geometry_counts,
            meshes,
            objects,
        })
    }

    pub fn resize(&mut self, size: vk::Extent2D) -> Result<()> {
        self.target = Target::new(&self.objects.context, size, self.target.attachments)?;
        Ok(())
    }

    /// # Safety
    /// `frame` has just been recorded into `commands`.
    pub unsafe fn paint(&self, commands: vk::CommandBuffer, frame: &Frame, camera: &Camera, blend: f32) {
        let device = &self.objects.context.device;
        let size = self.target.size;
        let graphics = vk::PipelineBindPoint::GRAPHICS;
        let push = Push {
            projection: camera.projection(size.width as f32 / size.height as f32).to_cols_array(),
            eye: camera.eye().to_array(),
            blend,
            focus: camera.focus.to_array(),
            shadow_reach: camera.distance + 10.0,
            sky: SKY,
            shape: 0,
        };
        let shapes = Shape::ALL.iter().map(|shape| (shape.code(), frame.buffers().draw_command(*shape)));
        let shapes: Vec<_> = shapes.chain(frame.buffers().wheel_draw_command().map(|draw| (WHEELS, draw))).collect();
        let systems: Vec<_> = self
            .systems
            .iter()
            .filter_map(|id| Some((id.slot(), frame.buffers().particle_draw_command(*id)?)))
            .collect();
        // SAFETY: the caller's promise, and everything named lives until the device is idle.
        unsafe {
            device.cmd_bind_descriptor_sets(
                commands,
                graphics,
                self.layout,
                0,
                &[frame.descriptor_set(), self.shadow_set],
                &[],
            );
            self.meshes.bind(device, commands);
            for (target, pipelines) in [(&self.shadows, self.shadow_pipelines), (&self.target, self.pipelines)] {
                target.draw(commands, [SKY[0], SKY[1], SKY[2], 1.0], || {
                    // Each geometry is drawn for all of its shape's list, and the shader drops those that have another.
                    device.cmd_bind_pipeline(commands, graphics, pipelines[0]);
                    for (geometry, (shape, indices)) in &self.meshes.geometries {
                        let push = Push { shape: geometry << 4 | shape.code(), ..push };
                        device.cmd_push_constants(
                            commands,
                            self.layout,
                            vk::ShaderStageFlags::ALL,
                            0,
                            bytemuck::bytes_of(&push),
                        );
                        device.cmd_draw_indexed(
                            commands,
                            indices.len() as u32,
                            self.geometry_counts[usize::from(*shape == Shape::Mesh)],
                            indices.start,
                            0,
                            0,
                        );
                    }
                    for (pipeline, draws) in pipelines.into_iter().zip([&shapes, &systems]) {
                        device.cmd_bind_pipeline(commands, graphics, pipeline);
                        for &(shape, draw) in draws {
                            let push = Push { shape, ..push };
                            device.cmd_push_constants(
                                commands,
                                self.layout,
                                vk::ShaderStageFlags::ALL,
                                0,
                                bytemuck::bytes_of(&push),
                            );
                            device.cmd_draw_indexed_indirect(commands, draw.buffer, draw.offset, 1, 0);
                        }
                    }
                });
            }
        }
    }
}

fn shadow_map(objects: &mut Objects, view: vk::ImageView) -> Result<(vk::DescriptorSetLayout, vk::DescriptorSet)> {
    let outside = vk::SamplerAddressMode::CLAMP_TO_BORDER;
    let info = vk::SamplerCreateInfo::default().mag_filter(vk::Filter::LINEAR).min_filter(vk::Filter::LINEAR);
    let info = info
        .address_mode_u(outside)
        .address_mode_v(outside)
        .compare_enable(true)
        .compare_op(vk::CompareOp::GREATER_OR_EQUAL);
    // SAFETY: the descriptions are complete, and the view is a depth image's.
    unsafe {
        let sampler = objects.make(Device::create_sampler, Device::destroy_sampler, info)?;
        let image = [vk::DescriptorImageInfo {
            sampler,
            image_view: view,
            image_layout: vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
        }];
        objects.descriptor_set(
            vk::WriteDescriptorSet::default()
                .descriptor_type(vk::DescriptorType::COMBINED_IMAGE_SAMPLER)
                .image_info(&image),
        )
    }
}
