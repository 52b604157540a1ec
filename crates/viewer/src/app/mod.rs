//! What `rigid_bodies`, `particles` and `soft_bodies` share: their flags, and the choice among window, picture and
//! report.

mod headless;
pub mod marbles;
mod opening;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum, value_parser};
use scenes::{AnyScene, SceneSet};
use vulkan_physics::ash::vk;
use vulkan_physics::{GpuConfig, World};

use crate::viewer::{self, Content, Import, Layer, Lines, Prepared, Props, Surfaces, ViewerConfig};
use crate::{GpuFlag, logger};

/// How many steps a file takes without a window.
const FILE_STEPS: u32 = 300;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Backend {
    Gpu,
    Cpu,
}

/// Steps a scene, and shows it in a window if there is a display.
#[derive(Parser)]
struct Options<S: SceneSet> {
    /// A .glb or .gltf file to run, in place of a scene
    #[arg(conflicts_with = "scene")]
    file: Option<PathBuf>,
    /// Make a file without physics into dynamic props [default: a fixed level, with balls dropped on it]
    #[arg(long, value_enum)]
    props: Option<Props>,
    /// The scene to run [default: the first]
    #[arg(long, value_enum)]
    scene: Option<S>,
    /// About how many bodies, particles or vertices, or balls on a file's level [default: the scene's own]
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
    /// Draw these debug lines, such as outlines,contacts
    #[arg(long, value_enum, value_delimiter = ',')]
    lines: Vec<Layer>,
    /// Hide the rigid bodies, so that the lines inside them show
    #[arg(long, requires = "lines")]
    lines_alone: bool,
    /// Turn on Vulkan's validation layer
    #[arg(long)]
    validate: bool,
}

pub fn run<S: SceneSet + Into<AnyScene>>() -> Result<()> {
    let options = Options::<S>::parse();
    logger::install();
    let chosen = options.gpu.chosen()?;
    let import = Import { props: options.props, balls: options.bodies };
    let file = options.file.as_deref().map(|path| opening::open(path, import)).transpose()?;
    let scene: AnyScene = options.scene.unwrap_or(S::value_variants()[0]).into();
    let (content, name, steps) = match &file {
        Some(file) => (Content::File(file.path.clone()), file.path.display().to_string(), FILE_STEPS),
        None => {
            let count = options.bodies.unwrap_or(scene.default_count());
            (Content::Scene(scene, count), scene.name(), scene.default_steps())
        }
    };
    let direct = |world: &mut World, steps| content.direct(world, steps);
    let run = |world: &mut World| headless::run(world, &name, direct, options.steps.unwrap_or(steps));
    let surfaces = if options.lines_alone { Surfaces::Hidden } else { Surfaces::Shown };
    let config = ViewerConfig {
        content: content.clone(),
        backend: match options.backend {
            Backend::Gpu => vulkan_physics::Backend::Gpu,
            Backend::Cpu => vulkan_physics::Backend::Cpu,
        },
        lines: Lines { layers: options.lines.clone(), surfaces, ..Lines::default() },
        file: file.as_ref(),
        import,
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
    let mut prepared = if options.backend == Backend::Cpu {
        Prepared::new(World::cpu(content.world_config())?, &content, file.as_ref())?
    } else {
        let gpu = options.gpu.open(GpuConfig::default().timestamps(true).validation(options.validate));
        config.prepare(&gpu.context("the GPU backend cannot start; try --backend cpu")?)?
    };
    run(&mut prepared.world)
}
