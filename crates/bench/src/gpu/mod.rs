//! The GPU benchmark.

mod copy_rate;
mod edits;
mod sleeping;
pub mod traffic;

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Parser;
use scenes::{DT, Layout, Scene, ShapeDef};
use viewer::renderer::{Context, Setup};
use vulkan_physics::glam::Vec3;
use vulkan_physics::{Backend, GpuConfig, GpuPhysics, Stage, World};

const STEPS_PER_BATCH: u32 = 20;

/// Times the piles on the GPU, from 1,000 bodies up.
#[derive(Parser)]
struct Options {
    /// The largest pile to time [default: 1,000,000, or 10,000 on a software driver]
    #[arg(long)]
    max_bodies: Option<u32>,
    /// How many particles to time [default: 10,000,000, or 100,000 on a software driver]
    #[arg(long)]
    particles: Option<u32>,
    /// The steps of each run, in whole batches of 20; a run also ends after 25 seconds
    #[arg(long, default_value_t = 300)]
    steps: u32,
    #[command(flatten)]
    gpu: viewer::GpuFlag,
}

pub fn run() -> Result<()> {
    let options = Options::parse();
    viewer::logger::install();
    let context = Context::new(Setup { gpu: options.gpu.chosen()?.as_ref(), ..Setup::default() })?;
    // SAFETY: this is dropped before the context, and there is no other thread.
    let gpu = unsafe { context.physics(GpuConfig::default().timestamps(true).max_bodies(u32::MAX)) }?;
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
    for bodies in [1_000, 10_000, 100_000, 1_000_000].into_iter().filter(|bodies| *bodies <= most) {
        for (scene, layout) in piles(bodies) {
            if let Err(error) = measure_pile(&gpu, scene, &layout, options.steps, copy_rate) {
                println!("{scene} {bodies}: {error}");
            }
        }
    }
    if let Err(error) = sleeping::measure(&gpu, most) {
        println!("many_pyramids {most}: {error}");
    }
    edits::measure(&context, &gpu, most.min(100_000))?;
    let particles = options.particles.unwrap_or(if gpu.is_software() { 100_000 } else { 10_000_000 });
    measure_particles(&gpu, particles, options.steps.max(1), copy_rate)
}

/// Cubes are the best case, since their inertia is the same about every axis. Bricks have three different sides.
fn piles(bodies: u32) -> [(&'static str, Layout); 3] {
    let mut bricks = Scene::BoxPile.layout(bodies);
    bricks.dynamic.iter_mut().for_each(|brick| brick.shape = ShapeDef::Cuboid(Vec3::new(0.7, 0.3, 0.4)));
    [
        ("sphere_pile", Scene::SpherePile.layout(bodies)),
        ("box_pile", Scene::BoxPile.layout(bodies)),
        ("brick_pile", bricks),
    ]
}

fn measure_particles(gpu: &GpuPhysics, count: u32, steps: u32, copy_rate: f64) -> Result<()> {
    let mut world = World::with_gpu(scenes::config(), gpu.clone())?;
    scenes::particles::attractor(count, &mut world)?;
    world.step(DT)?;
    let before = world.profile().time(Stage::Particles);
    world.step_many(DT, steps)?;
    ensure!(world.backend() == Backend::Gpu, "fell back to the CPU: {:?}", world.fallback_reason());
    let seconds = (world.profile().time(Stage::Particles) - before).as_secs_f64() / f64::from(steps);
    let rate = (traffic::PARTICLE * u64::from(count)) as f64 / seconds;
    println!(
        "\nattractor {count}: {:.3} ms a step; {:.1} GB/s, {:.0}% of the copy rate",
        1000.0 * seconds,
        rate / 1e9,
        100.0 * rate / copy_rate
    );
    Ok(())
}

fn measure_pile(gpu: &GpuPhysics, scene: &str, layout: &Layout, steps: u32, copy_rate: f64) -> Result<()> {
    const PATIENCE: Duration = Duration::from_secs(25);
    let mut world = World::with_gpu(scenes::config(), gpu.clone())?;
    let bodies = layout.add_to(&mut world)?.len() as u32;
    // Uploads the world, and on a software driver compiles the kernels.
    world.step(DT)?;

    let start = Instant::now();
    let first = world.profile();
    let mut bytes = vec![0.0; Stage::ALL.len()];
    let mut last = first;
    let mut last_batch = Duration::ZERO;
    for _ in (0..steps.max(1)).step_by(STEPS_PER_BATCH as usize).take_while(|_| start.elapsed() < PATIENCE) {
        world.step_many(DT, STEPS_PER_BATCH)?;
        ensure!(world.backend() == Backend::Gpu, "fell back to the CPU: {:?}", world.fallback_reason());
        let before = std::mem::replace(&mut last, world.profile());
        last_batch = Stage::ALL.iter().map(|stage| last.time(*stage) - before.time(*stage)).sum();
        for (sum, stage) in bytes.iter_mut().zip(Stage::ALL) {
            let ends = [before, last].map(|profile| traffic::bytes(*stage, bodies as usize, &profile));
            *sum += (ends[0] + ends[1]) as f64 / 2.0 * f64::from(STEPS_PER_BATCH);
        }
    }

    let wall = start.elapsed().as_secs_f64();
    let steps = (last.steps - first.steps) as f64;
    let seconds: Vec<f64> =
        Stage::ALL.iter().map(|stage| (last.time(*stage) - first.time(*stage)).as_secs_f64()).collect();
    println!(
        "\n{scene} {bodies}: {steps} steps; {:.0} dispatches a step; {:.1} MiB on the device; {} repeated; at the end {} pairs, {} contacts, hash {:016x}",
        (last.dispatches - first.dispatches) as f64 / steps,
        last.device_bytes as f64 / f64::from(1 << 20),
        last.overflows,
        last.pairs,
        last.point_manifolds + last.patch_manifolds,
        world.state_hash()?,
    );
    let row = |name: &dyn std::fmt::Display, seconds: f64, bytes: f64| {
        let time = 1000.0 * seconds / steps;
        let each = bytes / steps / f64::from(bodies);
        let rate = bytes / seconds;
        println!(
            "    {name:13}{time:9.3} ms {each:7.0} bytes a body {:8.1} GB/s {:4.0}% of the copy rate",
            rate / 1e9,
            100.0 * rate / copy_rate
        );
    };
    for ((stage, seconds), bytes) in Stage::ALL.iter().zip(&seconds).zip(&bytes).filter(|(_, bytes)| **bytes > 0.0) {
        row(stage, *seconds, *bytes);
    }
    row(&"step", seconds.iter().sum(), bytes.iter().sum());
    let settled = 1000.0 * last_batch.as_secs_f64() / f64::from(STEPS_PER_BATCH);
    println!("    {settled:.3} ms in the last batch; {:.3} ms with recording and readback", 1000.0 * wall / steps);
    Ok(())
}
