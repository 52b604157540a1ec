//! The marble run: played in a window, or by a script.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::{Parser, value_parser};
use scenes::DT;
use scenes::marble_run::{Input, MarbleRun};
use vulkan_physics::ash::vk;
use vulkan_physics::{Backend, FixedTimestep, FrameRequest, GpuConfig, World};

use crate::renderer::{Context, Frames, Setup};
use crate::viewer::{self, Content, ViewerConfig};
use crate::{GpuFlag, logger};

/// Catch marbles in a cup. With no display, a script plays.
#[derive(Parser)]
struct Options {
    /// How many steps to take [default: 1,200, or no end in a window]
    #[arg(long)]
    steps: Option<u32>,
    /// Open no window, and have the script play
    #[arg(long)]
    headless: bool,
    /// The script's frames a second
    #[arg(long, default_value_t = 60, value_parser = value_parser!(u32).range(15..=1000))]
    fps: u32,
    /// Have the script play, and save a picture of the last step
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    #[command(flatten)]
    gpu: GpuFlag,
    /// Turn on Vulkan's validation layer
    #[arg(long)]
    validate: bool,
}

/// Has the script play up to `last_step`, in frames of `1 / fps` seconds, and completes them all.
pub fn play_script(
    game: &mut MarbleRun,
    world: &mut World,
    frames: &mut Frames,
    fps: u32,
    last_step: u64,
) -> Result<()> {
    let mut clock = FixedTimestep::new(DT)?;
    while world.next_step() < last_step {
        // This completes the oldest frame, which brings its events.
        let commands = frames.begin(world)?;
        let steps =
            u64::from(clock.advance(Duration::from_secs(1) / fps).steps).min(last_step - world.next_step()) as u32;
        game.update(world, steps, Input::scripted)?;
        // SAFETY: `begin` has waited for this place in the ring, and the frame is submitted here.
        unsafe {
            let frame = world.record_frame(commands, FrameRequest::new(DT, steps).read_awake(true))?;
            frames.submit(frame, None, None)?;
        }
    }
    frames.finish(world)?;
    Ok(game.update(world, 0, Input::scripted)?)
}

fn report(game: &MarbleRun, world: &mut World) -> Result<()> {
    println!("backend: {}", world.backend());
    println!("steps: {}, score: {}, clacks: {}", world.next_step(), game.score, game.clacks);
    println!("state hash: {:016x}", world.state_hash()?);
    Ok(())
}

pub fn run() -> Result<()> {
    let options = Options::parse();
    logger::install();
    let chosen = options.gpu.chosen()?;
    let config = ViewerConfig {
        content: Content::MarbleRun,
        backend: Backend::Gpu,
        lines: Default::default(),
        file: None,
        import: Default::default(),
        size: vk::Extent2D { width: 1280, height: 720 },
        gpu: chosen.as_ref(),
        validation: options.validate,
    };
    let play = |world: &mut World, context: &_| {
        let mut game = MarbleRun::new(world)?;
        let mut frames = Frames::new(context, viewer::FRAMES_IN_FLIGHT)?;
        play_script(&mut game, world, &mut frames, options.fps, options.steps.unwrap_or(1200).into())?;
        report(&game, world)
    };
    if let Some(path) = &options.screenshot {
        return viewer::screenshot(&config, path, play);
    }
    if !options.headless {
        match viewer::connect() {
            Some(events) => return viewer::show(events, &config, options.steps),
            None => println!("There is no display, so a script plays."),
        }
    }
    let context = Context::new(Setup { gpu: config.gpu, window: None, validation: config.validation })?;
    // SAFETY: the world is declared after the context, and so is dropped before it.
    let mut world = config.prepare(&unsafe { context.physics(GpuConfig::default()) }?)?.world;
    play(&mut world, &context)
}
