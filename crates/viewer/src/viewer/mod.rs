//! A viewer for any world, in a window or into a file. It uses only the engine's public API.

mod camera;
mod depth_image;
mod interactive;
mod loading;
mod model;
mod mouse_joint;
mod painter;
mod player;
mod scene_file;
mod swapchain;
mod window;

use std::path::Path;
use std::rc::Rc;

use anyhow::Result;
use vulkan_physics::ash::vk;
use vulkan_physics::{FrameRequest, GpuConfig, GpuInfo, GpuPhysics, World};

pub use camera::Camera;
use painter::Painter;
pub use scene_file::{Import, Props, SceneFile, Staged};
pub use window::{connect, show};

use crate::renderer::{Context, Frames, Setup};
use scenes::DT;
use scenes::marble_run::MarbleRun;

pub const FRAMES_IN_FLIGHT: usize = 2;

/// The world to show, and how to show it.
pub struct ViewerConfig<'a> {
    pub build: &'a dyn Fn(GpuPhysics) -> vulkan_physics::Result<World>,
    /// Makes the edits that the scene wants before so many steps in a window.
    pub direct: &'a dyn Fn(&mut World, u32) -> vulkan_physics::Result<()>,
    /// Sets up the game that a window plays in that world.
    pub game: Option<fn(&mut World) -> vulkan_physics::Result<MarbleRun>>,
    /// Those of the first particle systems.
    pub looks: &'a [scenes::Look],
    pub camera: Camera,
    /// A file to put into that world, whose own camera then counts.
    pub file: Option<&'a SceneFile>,
    /// For files that are dropped on a window.
    pub import: Import,
    pub size: vk::Extent2D,
    pub gpu: Option<&'a GpuInfo>,
    pub validation: bool,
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
    let mut world = (config.build)(gpu.clone())?;
    let staged = config.file.map(|file| file.stage(&mut world)).transpose()?;
    run(&mut world, &context)?;

    let (placed, samples) = (staged.as_ref().map(|staged| &staged.placed), vk::SampleCountFlags::TYPE_4);
    let painter = Painter::new(&context, &gpu, &mut world, config.looks, placed, config.size, samples)?;
    let camera = staged.map_or(config.camera, |staged| staged.camera);
    let mut frames = Frames::new(&context, 1)?;
    let commands = frames.begin(&mut world)?;
    // SAFETY: the command buffer has just begun, and is submitted here.
    unsafe {
        let frame = world.record_frame(commands, FrameRequest::new(DT, 0))?;
        painter.paint(commands, &frame, &camera, 1.0);
        frames.submit(frame, None, None)?;
    }
    frames.finish(&mut world)?;
    painter.target.save(path)
}
