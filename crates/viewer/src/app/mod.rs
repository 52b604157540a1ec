//! What `rigid_bodies`, `particles` and `soft_bodies` share: their flags, and the choice among window, picture and
//! report.

mod headless;
pub mod marbles;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum, value_parser};
use scenes::SceneSet;
use vulkan_physics::ash::vk;
use vulkan_physics::{GpuConfig, World};

use crate::viewer::{self, Camera, ViewerConfig};
use crate::{GpuFlag, logger};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Backend {
    Gpu,
    Cpu,
}

/// Steps a scene, and shows it in a window if there is a display.
#[derive(Parser)]
struct Options<S: SceneSet> {
    /// The scene to run [default: the first]
    #[arg(long, value_enum)]
    scene: Option<S>,
    /// About how many bodies, particles or vertices [default: the scene's own]
    #[arg(long, visible_aliases = ["particles", "vertices"], value_parser = value_parser!(u32).range(1..=16_000_000))]
    bodies: Option<u32>,
    /// How many steps to take [default: the scene's own, or no end in a window]
    #[arg(long)]
    steps: Option<u32>,
    /// Where to step
    #[arg(long, value_enum, default_value_t = Backend::Gpu)]
    backend: Backend,
    #[command(flatten)]
    gpu: GpuFlag,
    /// Open no window
    #[arg(long)]
    headless: bool,
    /// Run headless, and save a picture of the last step
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// The width of the window or the picture, in pixels
    #[arg(long, default_value_t = 1280, value_parser = value_parser!(u32).range(1..=4096))]
    width: u32,
    /// The height of the window or the picture, in pixels
    #[arg(long, default_value_t = 720, value_parser = value_parser!(u32).range(1..=4096))]
    height: u32,
    /// Turn on Vulkan's validation layer
    #[arg(long)]
    validate: bool,
}

pub fn run<S: SceneSet>() -> Result<()> {
    let options = Options::<S>::parse();
    logger::install();
    let chosen = options.gpu.chosen()?;
    let scene = options.scene.unwrap_or(S::value_variants()[0]);
    let count = options.bodies.unwrap_or(scene.default_count());
    let run = |world: &mut World| headless::run(world, scene, options.steps.unwrap_or(scene.default_steps()));
    let build = |gpu| {
        let mut world = World::with_gpu(scenes::config(), gpu)?;
        world.set_gpu_enabled(options.backend == Backend::Gpu)?;
        scene.build(count, &mut world).map(|()| world)
    };
    let camera = Camera::around(scene.landmarks(count).into_iter());
    let config = ViewerConfig {
        build: &build,
        direct: &|world, steps| scene.direct(world, steps),
        game: None,
        looks: scene.looks(),
        camera: if scene.has_fine_detail() { camera.close_up() } else { camera },
        size: vk::Extent2D { width: options.width, height: options.height },
        gpu: chosen.as_ref(),
        validation: options.validate,
    };

    if let Some(path) = &options.screenshot {
        return viewer::screenshot(&config, path, |world, _| run(world));
    }
    if !options.headless {
        match viewer::connect() {
            Some(events) => return viewer::show(events, &config, options.steps),
            None => println!("There is no display, so this runs headless."),
        }
    }
    if options.backend == Backend::Cpu {
        let mut world = World::cpu(scenes::config())?;
        scene.build(count, &mut world)?;
        return run(&mut world);
    }
    let gpu = options.gpu.open(GpuConfig::default().timestamps(true).validation(options.validate));
    run(&mut build(gpu.context("the GPU backend cannot start; try --backend cpu")?)?)
}
