//! The GPU benchmark.

mod copy_rate;
mod edits;
mod instrument;
mod kernels;
mod matter;
mod piles;
mod race;
mod sleeping;
pub mod traffic;

use std::time::Instant;

use anyhow::{Result, ensure};
use clap::{Parser, value_parser};
use piles::{Detail, Pile, PileBench};
use race::Rival;
use scenes::{AnyScene, DT, SceneSet};
use viewer::renderer::{Context, Setup};
use vulkan_physics::{Backend, GpuConfig, GpuPhysics, Stage, World};

/// Nine components are read, and six written.
const PARTICLE_BYTES: u64 = 15 * 4;

/// Times the piles on the GPU, from 1,000 bodies up.
#[derive(Parser)]
struct Options {
    /// The largest pile to time [default: 1,000,000, or 10,000 on a software driver]
    #[arg(long)]
    max_bodies: Option<u32>,
    /// How many particles to time [default: 10,000,000, or 100,000 on a software driver]
    #[arg(long)]
    particles: Option<u32>,
    /// The most particles of liquid, sand, smoke or stars to time [default: 1,000,000, or 1,000 on a software driver]
    #[arg(long)]
    max_matter: Option<u32>,
    /// The most vertices of soft bodies to time [default: 250,000, or none on a software driver]
    #[arg(long)]
    max_vertices: Option<u32>,
    /// The steps of each run, in whole batches of 20; a run also ends after 25 seconds
    #[arg(long, default_value_t = 300)]
    steps: u32,
    /// How to report the bytes that a step moves, which compiles each kernel once more [default: stages, or none on a
    /// software driver]
    #[arg(long, value_enum)]
    bytes: Option<Detail>,
    /// Also time each kernel, over a few more steps of each run
    #[arg(long)]
    kernels: bool,
    /// Time only these scenes, four steps at a time
    #[arg(long, value_enum, value_delimiter = ',', hide_possible_values = true)]
    scene: Vec<AnyScene>,
    /// About how many bodies, particles or vertices those have, for a run each [default: the scene's own]
    #[arg(long, value_delimiter = ',', requires = "scene", value_parser = value_parser!(u32).range(1..=16_000_000))]
    count: Vec<u32>,
    /// What takes turns with them, and must end with the same bits: `cpu`, or another tuning such as
    /// `fused_bodies=512,fused_group_size=128`; may be repeated
    #[arg(long, requires = "scene")]
    against: Vec<Rival>,
    #[command(flatten)]
    gpu: viewer::GpuFlag,
}

pub fn run() -> Result<()> {
    let options = Options::parse();
    viewer::logger::install();
    let device = options.gpu.chosen()?;
    let context = Context::new(Setup { gpu: device.as_ref(), ..Setup::default() })?;
    let config = GpuConfig::default().timestamps(true).max_bodies(u32::MAX);
    // SAFETY: this is dropped before the context, and there is no other thread.
    let gpu = unsafe { context.physics(config.clone()) }?;
    let copy_rate = copy_rate::measure(&context)?;
    println!(
        "device: {}; bit-exact: {}; copies at {:.0} GB/s, read and written",
        gpu.device_name(),
        gpu.is_bit_exact(),
        copy_rate / 1e9
    );
    if gpu.is_software() {
        println!("This is a software driver: its times say nothing about a GPU.");
    } else {
        let start = Instant::now();
        gpu.compile_pipelines()?;
        println!("compiled every pipeline in {:.1} s", start.elapsed().as_secs_f64());
    }

    let most = options.max_bodies.unwrap_or(if gpu.is_software() { 10_000 } else { 1_000_000 });
    let detail = options.bytes.unwrap_or(if gpu.is_software() { Detail::None } else { Detail::Stages });
    let bench = PileBench {
        gpu: &gpu,
        device: device.as_ref(),
        steps: options.steps,
        detail,
        times_kernels: options.kernels,
        copy_rate,
    };
    if !options.scene.is_empty() {
        // SAFETY: as above.
        let rivals = options.against.iter().map(|rival| unsafe { rival.open(&context, &gpu, config.clone()) });
        let rivals = rivals.collect::<Result<Vec<_>>>()?;
        for scene in options.scene {
            let counts = if options.count.is_empty() { &[scene.default_count()][..] } else { &options.count };
            counts.iter().try_for_each(|count| race::measure(&bench, &rivals, scene, *count))?;
        }
        return Ok(());
    }
    for pile in Pile::ALL {
        let mut bytes = None;
        for bodies in [1_000, 10_000, 100_000, 1_000_000].into_iter().filter(|bodies| *bodies <= most) {
            if let Err(error) = bench.measure(pile, bodies, &mut bytes) {
                println!("{} {bodies}: {error}", pile.name());
            }
        }
    }
    if let Err(error) = sleeping::measure(&gpu, most) {
        println!("many_pyramids {most}: {error}");
    }
    edits::measure(&context, &gpu, most.clamp(1, 100_000))?;
    let most = options.max_matter.unwrap_or(if gpu.is_software() { 1000 } else { 1_000_000 });
    for scene in matter::SCENES {
        for count in [1_000, 10_000, 100_000, 1_000_000].into_iter().filter(|count| *count <= most) {
            if let Err(error) = matter::measure(&bench, scene, count) {
                println!("{} {count}: {error}", scene.name());
            }
        }
    }
    let most = options.max_vertices.unwrap_or(if gpu.is_software() { 0 } else { 250_000 });
    for &scene in <scenes::SoftScene as clap::ValueEnum>::value_variants() {
        for count in [1_000, 25_000, 250_000].into_iter().filter(|count| *count <= most) {
            if let Err(error) = matter::time(&bench, scene, count) {
                println!("{} {count}: {error}", scene.name());
            }
        }
    }
    let particles = options.particles.unwrap_or(if gpu.is_software() { 100_000 } else { 10_000_000 });
    measure_particles(&gpu, particles, options.steps.max(1), copy_rate)
}

fn measure_particles(gpu: &GpuPhysics, count: u32, steps: u32, copy_rate: f64) -> Result<()> {
    let mut world = World::with_gpu(scenes::config(), gpu.clone())?;
    scenes::particles::attractor(count, &mut world)?;
    world.step(DT)?;
    let before = world.profile().time(Stage::Particles);
    world.step_many(DT, steps)?;
    ensure!(world.backend() == Backend::Gpu, "fell back to the CPU: {:?}", world.fallback_reason());
    let seconds = (world.profile().time(Stage::Particles) - before).as_secs_f64() / f64::from(steps);
    let rate = (PARTICLE_BYTES * u64::from(count)) as f64 / seconds;
    println!(
        "\nattractor {count}: {:.3} ms a step; {:.1} GB/s, {:.0}% of the copy rate",
        1000.0 * seconds,
        rate / 1e9,
        100.0 * rate / copy_rate
    );
    Ok(())
}
