//! Steps a scene of rigid bodies: in a window, headless, or into a picture.

mod headless;
#[path = "../common/logger.rs"]
mod logger;
#[path = "../common/renderer/mod.rs"]
mod renderer;
#[path = "../common/scenes.rs"]
mod scenes;
#[path = "../common/viewer/mod.rs"]
mod viewer;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum, value_parser};
use scenes::Scene;
use viewer::{Camera, Subject};
use vulkan_physics::ash::vk;
use vulkan_physics::{GpuConfig, GpuPhysics, World};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Backend {
    Gpu,
    Cpu,
}

/// Steps a scene of rigid bodies, and shows it in a window if there is a display.
#[derive(Parser)]
struct Options {
    #[arg(long, default_value_t = Scene::Towers)]
    scene: Scene,
    /// About how many bodies [default: the scene's own]
    #[arg(long, value_parser = value_parser!(u32).range(1..=16_000_000))]
    bodies: Option<u32>,
    /// How many steps to take [default: the scene's own, or no end in a window]
    #[arg(long)]
    steps: Option<u32>,
    #[arg(long, value_enum, default_value_t = Backend::Gpu)]
    backend: Backend,
    /// Open no window
    #[arg(long)]
    headless: bool,
    /// Run headless, and save a picture of the last step
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// Of the window or the picture
    #[arg(long, default_value_t = 1280, value_parser = value_parser!(u32).range(1..=4096))]
    width: u32,
    #[arg(long, default_value_t = 720, value_parser = value_parser!(u32).range(1..=4096))]
    height: u32,
    /// Turn on Vulkan's validation layer
    #[arg(long)]
    validate: bool,
}

fn main() -> Result<()> {
    let options = Options::parse();
    logger::install();
    let layout = options.scene.layout(options.bodies.unwrap_or(options.scene.usual_bodies()));
    let run =
        |world: &mut World| headless::run(world, options.scene, options.steps.unwrap_or(options.scene.usual_steps()));
    let build = |gpu| {
        let mut world = World::with_gpu(scenes::config(), gpu)?;
        world.set_gpu_enabled(options.backend == Backend::Gpu)?;
        layout.add_to(&mut world).map(|_| world)
    };
    let subject = Subject {
        build: &build,
        camera: Camera::around(layout.standing()),
        size: vk::Extent2D { width: options.width, height: options.height },
        validation: options.validate,
    };

    if let Some(path) = &options.screenshot {
        return viewer::screenshot(&subject, path, run);
    }
    if !options.headless {
        match viewer::connect() {
            Some(events) => return viewer::show(events, &subject, options.steps),
            None => println!("There is no display, so this runs headless."),
        }
    }
    if options.backend == Backend::Cpu {
        let mut world = World::cpu(scenes::config())?;
        layout.add_to(&mut world)?;
        return run(&mut world);
    }
    let gpu = GpuPhysics::headless(GpuConfig::default().timestamps(true).validation(options.validate));
    run(&mut build(gpu.context("the GPU backend cannot start; try --backend cpu")?)?)
}
