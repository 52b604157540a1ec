//! A viewer for any world, in a window or into a file. It uses only the engine's public API.

mod camera;
mod depth_image;
mod history;
mod interactive;
mod lines;
mod loading;
mod model;
mod mouse_joint;
mod painter;
mod panel;
mod player;
mod scene_file;
mod session;
mod swapchain;
mod timings;
mod window;

use std::path::Path;
use std::rc::Rc;

use anyhow::Result;
use scenes::DT;
use vulkan_physics::ash::vk;
use vulkan_physics::{Backend, FrameRequest, GpuConfig, GpuInfo, GpuPhysics, World};
use vulkan_physics_gltf::Placed;

pub use camera::Camera;
pub use lines::{Layer, Lines};
pub use painter::Surfaces;
use painter::{Painter, View};
pub use scene_file::{Import, Props, SceneFile, Staged};
pub use session::Content;
pub use window::{connect, show};

use crate::renderer::{Context, Frames, Setup};

pub const FRAMES_IN_FLIGHT: usize = 2;

/// The world to show, and how to show it.
pub struct ViewerConfig<'a> {
    pub content: Content,
    /// What has been read, if that is a file.
    pub file: Option<&'a SceneFile>,
    pub backend: Backend,
    pub lines: Lines,
    /// For files that are dropped on a window.
    pub import: Import,
    pub size: vk::Extent2D,
    pub gpu: Option<&'a GpuInfo>,
    pub validation: bool,
}

impl ViewerConfig<'_> {
    pub fn prepare(&self, gpu: &GpuPhysics) -> Result<Prepared> {
        let mut world = World::with_gpu(self.content.world_config(), gpu.clone())?;
        world.set_gpu_enabled(self.backend == Backend::Gpu)?;
        Prepared::new(world, &self.content, self.file)
    }
}

/// A world with a scene or a file in it, and a camera that takes that in.
pub struct Prepared {
    pub world: World,
    placed: Option<Placed>,
    camera: Camera,
}

impl Prepared {
    pub fn new(mut world: World, content: &Content, file: Option<&SceneFile>) -> Result<Self> {
        content.build(&mut world)?;
        Ok(match file.map(|file| file.stage(&mut world)).transpose()? {
            Some(Staged { placed, camera }) => Self { world, placed: Some(placed), camera },
            None => Self { world, placed: None, camera: content.camera() },
        })
    }
}

/// Has `run` step the world, and then saves a picture of it.
pub fn screenshot(
    config: &ViewerConfig,
    path: &Path,
    run: impl FnOnce(&mut World, &Rc<Context>) -> Result<()>,
) -> Result<()> {
    let context = Context::new(Setup { gpu: config.gpu, window: None, validation: config.validation })?;
    // SAFETY: the world is declared after the context, and so is dropped before it.
    let gpu = unsafe { context.physics(GpuConfig::default().timestamps(true)) }?;
    let Prepared { mut world, placed, camera } = config.prepare(&gpu)?;
    run(&mut world, &context)?;

    let (looks, samples) = (config.content.looks(), vk::SampleCountFlags::TYPE_4);
    let painter = Painter::new(&context, &gpu, &mut world, looks, placed.as_ref(), config.size, samples)?;
    let view = View { camera, blend: 1.0, surfaces: config.lines.surfaces };
    let mut frames = Frames::new(&context, 1)?;
    let commands = frames.begin(&mut world)?;
    // SAFETY: the command buffer has just begun, and is submitted here.
    unsafe {
        let frame = world.record_frame(commands, config.lines.add_to(FrameRequest::new(DT, 0), view))?;
        painter.paint(commands, &frame, view, || ());
        frames.submit(frame, None, None)?;
    }
    frames.finish(&mut world)?;
    painter.target.save(path)
}
