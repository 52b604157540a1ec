//! Draws a frame's bodies, particles and soft bodies straight from the engine's buffers: first their shadows, then the
//! depth of any liquid, and then the picture.

use std::rc::Rc;

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use scenes::Look;
use vulkan_physics::ash::vk;
use vulkan_physics::{BufferRange, Frame, GpuPhysics, ParticleSystemId, Shape, SoftBodyId, World};
use vulkan_physics_gltf::Placed;

use super::Camera;
use super::depth_image::DepthImage;
use super::model::Model;
use crate::renderer::{Attachments, Context, Cover, Meshes, Objects, Target};
use crate::shaders;

const SKY: [f32; 3] = [0.72, 0.78, 0.86];
const NIGHT_SKY: [f32; 3] = [0.002, 0.003, 0.008];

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

/// Whether rigid bodies are drawn, or hidden so that the debug lines in them show.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Surfaces {
    #[default]
    Shown,
    Hidden,
}

#[derive(Clone, Copy)]
pub struct View {
    pub camera: Camera,
    pub blend: f32,
    pub surfaces: Surfaces,
}

pub struct Painter {
    pub target: Target,
    shadows: DepthImage,
    liquid_depth: DepthImage,
    layout: vk::PipelineLayout,
    /// Each pass has a pipeline for bodies, and then one for solid particles.
    shadow_pipelines: [vk::Pipeline; 2],
    pipelines: [vk::Pipeline; 2],
    /// These two only if any system looks so: for a liquid's depth and for its surface, and for sprites.
    liquid_pipelines: Option<[vk::Pipeline; 2]>,
    sprite_pipeline: Option<vk::Pipeline>,
    line_pipeline: vk::Pipeline,
    systems: Vec<(ParticleSystemId, Look)>,
    soft_sets: Vec<SoftSet>,
    /// With the pipelines for its shadows and for itself.
    model: Option<(Model, [vk::Pipeline; 2])>,
    /// How many hulls there are, and how many meshes.
    geometry_counts: [u32; 2],
    meshes: Meshes,
    objects: Objects,
}

/// The soft bodies that are drawn as triangles, or those that are drawn as lines.
struct SoftSet {
    bodies: Vec<SoftBodyId>,
    shadow_pipeline: vk::Pipeline,
    pipeline: vk::Pipeline,
}

/// The `shape` of a draw's push constants, and its indirect command.
type Draw = (u32, BufferRange);

impl Painter {
    /// Makes the meshes and pipelines for a world, whose first particle systems have these `looks`, and which may hold
    /// a file's scene. With one sample, meshes and shadows are coarser too.
    pub fn new(
        context: &Rc<Context>,
        gpu: &GpuPhysics,
        world: &mut World,
        looks: &[Look],
        placed: Option<&Placed>,
        size: vk::Extent2D,
        samples: vk::SampleCountFlags,
    ) -> Result<Self> {
        let fine = samples != vk::SampleCountFlags::TYPE_1;
        let mut objects = Objects::new(context);
        let meshes = Meshes::new(&mut objects, if fine && world.stats().bodies < 50_000 { 8 } else { 3 }, world)?;
        world.set_render_config(meshes.config.clone())?;

        let shadows = DepthImage::for_shadows(context, if fine { 4096 } else { 1024 })?;
        let liquid_depth = DepthImage::plain(context, size)?;
        let model = placed.map(|placed| Model::new(&mut objects, placed)).transpose()?.flatten();
        let mut sets = vec![gpu.descriptor_set_layout(), shadows.layout, shadows.layout];
        sets.extend(model.as_ref().map(|model| model.layout));
        let layout = objects.pipeline_layout(&sets)?;
        let target = Target::new(context, size, Attachments::ColourAndDepth(samples))?;
        let mut pipeline = |target: &Target, vertex, fragment, cover| {
            target.covering_pipeline(&mut objects, layout, vertex, fragment, cover)
        };
        let shadow_pipelines = [
            pipeline(&shadows.target, shaders::BODY_SHADOW_VERT, None, Cover::Opaque)?,
            pipeline(&shadows.target, shaders::PARTICLE_SHADOW_VERT, None, Cover::Opaque)?,
        ];
        let pipelines = [
            pipeline(&target, shaders::BODY_VERT, Some(shaders::BODY_FRAG), Cover::Opaque)?,
            pipeline(&target, shaders::PARTICLE_VERT, Some(shaders::PARTICLE_FRAG), Cover::Opaque)?,
        ];
        let with_pipelines = |model| -> Result<_> {
            let shadow = pipeline(&shadows.target, shaders::MODEL_SHADOW_VERT, None, Cover::TwoSided)?;
            Ok((model, [shadow, pipeline(&target, shaders::MODEL_VERT, Some(shaders::MODEL_FRAG), Cover::TwoSided)?]))
        };
        let model = model.map(with_pipelines).transpose()?;
        let mut liquid_pipelines = None;
        if looks.contains(&Look::Liquid) {
            liquid_pipelines = Some([
                pipeline(&liquid_depth.target, shaders::DROP_VERT, Some(shaders::DROP_FRAG), Cover::Opaque)?,
                pipeline(&target, shaders::LIQUID_VERT, Some(shaders::LIQUID_FRAG), Cover::Translucent)?,
            ]);
        }
        let has_sprites = looks.contains(&Look::Smoke) || looks.contains(&Look::Stars);
        let sprite_pipeline = has_sprites
            .then(|| pipeline(&target, shaders::SPRITE_VERT, Some(shaders::SPRITE_FRAG), Cover::Haze))
            .transpose()?;
        let line_pipeline = pipeline(&target, shaders::LINE_VERT, Some(shaders::LINE_FRAG), Cover::Lines)?;
        let mut soft_sets = Vec::new();
        for cover in [Cover::Sheet, Cover::Lines] {
            let own = world.soft_bodies().filter(|body| body.is_thread() == (cover == Cover::Lines));
            let bodies: Vec<SoftBodyId> = own.map(|body| body.id()).collect();
            if !bodies.is_empty() {
                soft_sets.push(SoftSet {
                    bodies,
                    shadow_pipeline: pipeline(&shadows.target, shaders::SOFT_SHADOW_VERT, None, cover)?,
                    pipeline: pipeline(&target, shaders::SOFT_VERT, Some(shaders::SOFT_FRAG), cover)?,
                });
            }
        }

        let shapes =
            || world.bodies().flat_map(|body| body.colliders()).filter_map(|id| Some(world.collider(id).ok()?.shape()));
        let geometry_counts =
            [Shape::ConvexHull, Shape::Mesh].map(|shape| shapes().filter(|each| *each == shape).count() as u32);
        let all_looks = looks.iter().copied().chain(std::iter::repeat(Look::default()));
        let systems = world.particle_systems().zip(all_looks).collect();
        Ok(Self {
            target,
            shadows,
            liquid_depth,
            layout,
            shadow_pipelines,
            pipelines,
            liquid_pipelines,
            sprite_pipeline,
            line_pipeline,
            systems,
            soft_sets,
            model,
            geometry_counts,
            meshes,
            objects,
        })
    }

    pub fn resize(&mut self, size: vk::Extent2D) -> Result<()> {
        self.target = Target::new(&self.objects.context, size, self.target.attachments)?;
        self.liquid_depth = DepthImage::plain(&self.objects.context, size)?;
        Ok(())
    }

    /// `on_top` is called at the end of the picture's pass.
    ///
    /// # Safety
    /// `frame` has just been recorded into `commands`.
    pub unsafe fn paint(&self, commands: vk::CommandBuffer, frame: &Frame, view: View, on_top: impl FnOnce()) {
        let View { camera, blend, surfaces } = view;
        let device = &self.objects.context.device;
        let size = self.target.size;
        let sky = if self.systems.iter().any(|(_, look)| *look == Look::Stars) { NIGHT_SKY } else { SKY };
        let push = Push {
            projection: camera.projection(size.width as f32 / size.height as f32).to_cols_array(),
            eye: camera.eye().to_array(),
            blend,
            focus: camera.focus.to_array(),
            shadow_reach: camera.distance + (2.0 * camera.distance).min(10.0),
            sky,
            shape: 0,
        };
        let brush = Brush { painter: self, commands, push };
        let shapes = Shape::ALL.iter().map(|shape| (shape.code(), frame.buffers().draw_command(*shape)));
        let shapes: Vec<_> = shapes.chain(frame.buffers().wheel_draw_command().map(|draw| (WHEELS, draw))).collect();
        let draw_rigid = |bodies: vk::Pipeline, pass: usize| {
            if surfaces == Surfaces::Shown {
                // SAFETY: as below, where it is called.
                unsafe {
                    brush.draw_bodies(bodies, &shapes);
                    self.model.iter().for_each(|(model, pipelines)| brush.draw_model(pipelines[pass], model));
                }
            }
        };
        let solids = self.particle_draws(frame, &[Look::Solid, Look::Sand]);
        let liquids = self.particle_draws(frame, &[Look::Liquid]);
        let sprites = self.particle_draws(frame, &[Look::Smoke, Look::Stars]);
        let background = [sky[0], sky[1], sky[2], 1.0];
        // SAFETY: the caller's promise, and everything named lives until the device is idle.
        unsafe {
            let mut sets = vec![frame.descriptor_set(), self.shadows.set, self.liquid_depth.set];
            sets.extend(self.model.as_ref().map(|(model, _)| model.set));
            device.cmd_bind_descriptor_sets(commands, vk::PipelineBindPoint::GRAPHICS, self.layout, 0, &sets, &[]);
            self.meshes.bind(device, commands);
            self.shadows.target.draw(commands, background, || {
                draw_rigid(self.shadow_pipelines[0], 0);
                brush.draw(self.shadow_pipelines[1], &solids);
                brush.draw(self.shadow_pipelines[1], &liquids);
                self.soft_sets.iter().for_each(|set| brush.draw_soft(set.shadow_pipeline, &set.bodies, frame));
            });
            if let Some([depth, _]) = self.liquid_pipelines {
                self.liquid_depth.target.draw(commands, background, || brush.draw(depth, &liquids));
            }
            self.target.draw(commands, background, || {
                draw_rigid(self.pipelines[0], 1);
                if let Some(draw) = frame.buffers().debug_line_draw_command() {
                    brush.bind(self.line_pipeline);
                    brush.set_shape(0);
                    device.cmd_draw_indirect(commands, draw.buffer, draw.offset, 1, 0);
                }
                brush.draw(self.pipelines[1], &solids);
                self.soft_sets.iter().for_each(|set| brush.draw_soft(set.pipeline, &set.bodies, frame));
                if let (Some([_, surface]), Some((shape, _))) = (self.liquid_pipelines, liquids.first()) {
                    brush.bind(surface);
                    brush.set_shape(*shape);
                    let (first_index, vertex_offset) = self.meshes.square;
                    device.cmd_draw_indexed(commands, 6, 1, first_index, vertex_offset, 0);
                }
                self.sprite_pipeline.into_iter().for_each(|pipeline| brush.draw(pipeline, &sprites));
                on_top();
            });
        }
    }

    /// The draws of the systems that have any of these looks.
    fn particle_draws(&self, frame: &Frame, looks: &[Look]) -> Vec<Draw> {
        let draw_of = |&(id, look): &(ParticleSystemId, Look)| {
            Some(((look as u32) << 16 | id.slot(), frame.buffers().particle_draw_command(id)?))
        };
        self.systems.iter().filter(|(_, look)| looks.contains(look)).filter_map(draw_of).collect()
    }
}

/// Records draws. For all its functions, `commands` must be recording inside a pass that suits the pipeline.
struct Brush<'a> {
    painter: &'a Painter,
    commands: vk::CommandBuffer,
    push: Push,
}

impl Brush<'_> {
    unsafe fn bind(&self, pipeline: vk::Pipeline) {
        let device = &self.painter.objects.context.device;
        // SAFETY: the caller's promise.
        unsafe { device.cmd_bind_pipeline(self.commands, vk::PipelineBindPoint::GRAPHICS, pipeline) };
    }

    unsafe fn set_shape(&self, shape: u32) {
        let Painter { objects, layout, .. } = self.painter;
        let push = Push { shape, ..self.push };
        // SAFETY: the caller's promise.
        unsafe {
            objects.context.device.cmd_push_constants(
                self.commands,
                *layout,
                vk::ShaderStageFlags::ALL,
                0,
                bytemuck::bytes_of(&push),
            );
        }
    }

    unsafe fn draw(&self, pipeline: vk::Pipeline, draws: &[Draw]) {
        let device = &self.painter.objects.context.device;
        // SAFETY: the caller's promise.
        unsafe {
            self.bind(pipeline);
            for (shape, draw) in draws {
                self.set_shape(*shape);
                device.cmd_draw_indexed_indirect(self.commands, draw.buffer, draw.offset, 1, 0);
            }
        }
    }

    /// Their indices are the engine's, so the meshes' are bound again afterwards.
    unsafe fn draw_soft(&self, pipeline: vk::Pipeline, bodies: &[SoftBodyId], frame: &Frame) {
        let (device, buffers) = (&self.painter.objects.context.device, frame.buffers());
        let draws = bodies.iter().filter_map(|id| Some((id.slot(), buffers.soft_body_draw_command(*id)?)));
        // SAFETY: the caller's promise.
        unsafe {
            device.cmd_bind_index_buffer(self.commands, buffers.soft_indices.buffer, 0, vk::IndexType::UINT32);
            self.draw(pipeline, &draws.collect::<Vec<_>>());
            self.painter.meshes.bind(device, self.commands);
        }
    }

    unsafe fn draw_model(&self, pipeline: vk::Pipeline, model: &Model) {
        let device = &self.painter.objects.context.device;
        // SAFETY: the caller's promise.
        unsafe {
            self.bind(pipeline);
            model.draw(device, self.commands, |record| self.set_shape(record));
            self.painter.meshes.bind(device, self.commands);
        }
    }

    /// Each geometry is drawn for all of its shape's list, and the shader drops those that have another.
    unsafe fn draw_bodies(&self, pipeline: vk::Pipeline, shapes: &[Draw]) {
        let Painter { objects, meshes, geometry_counts, .. } = self.painter;
        // SAFETY: the caller's promise.
        unsafe {
            self.bind(pipeline);
            for (geometry, (shape, indices)) in &meshes.geometries {
                self.set_shape(geometry << 4 | shape.code());
                let count = geometry_counts[usize::from(*shape == Shape::Mesh)];
                objects.context.device.cmd_draw_indexed(
                    self.commands,
                    indices.len() as u32,
                    count,
                    indices.start,
                    0,
                    0,
                );
            }
            self.draw(pipeline, shapes);
        }
    }
}
