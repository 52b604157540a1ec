//! Runs scenes on the GPU and on the CPU, and compares their whole states after every step.

#[path = "common/logger.rs"]
mod logger;
#[path = "common/scenes.rs"]
mod scenes;

use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum, value_parser};
use scenes::{DT, Layout, Scene};
use vulkan_physics::glam::Vec3;
use vulkan_physics::{Backend, BodyId, GpuConfig, GpuPhysics, World};

/// Metres by which a body may differ after one step on a driver that is not bit-exact.
const TOLERANCE: f32 = 1e-3;

/// Runs scenes on the GPU and on the CPU, and fails at the first bit that differs.
#[derive(Parser)]
struct Options {
    /// [default: all of them]
    #[arg(long)]
    scene: Option<Scene>,
    /// About how many bodies
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u32).range(1..=16_000_000))]
    bodies: u32,
    #[arg(long, default_value_t = 300)]
    steps: u32,
    /// Nudge one body of the GPU's world before this step, to see the check fail
    #[arg(long, value_name = "STEP")]
    plant: Option<u32>,
    /// Also measure the error of single steps, as is done on a driver that is not bit-exact
    #[arg(long)]
    errors: bool,
    /// Turn on Vulkan's validation layer
    #[arg(long)]
    validate: bool,
}

/// A GPU world and a CPU world of the same bodies, and the ids of the dynamic ones.
fn twins(gpu: &GpuPhysics, layout: &Layout) -> Result<(World, World, Vec<BodyId>)> {
    let (mut on_gpu, mut on_cpu) = (World::with_gpu(scenes::config(), gpu.clone())?, World::cpu(scenes::config())?);
    layout.add_to(&mut on_gpu)?;
    let ids = layout.add_to(&mut on_cpu)?;
    Ok((on_gpu, on_cpu, ids))
}

fn step_both(on_gpu: &mut World, on_cpu: &mut World) -> Result<()> {
    on_gpu.step(DT)?;
    ensure!(on_gpu.backend() == Backend::Gpu, "the GPU's world fell back: {:?}", on_gpu.fallback_reason());
    Ok(on_cpu.step(DT)?)
}

/// Returns whether the two agreed throughout.
fn compare(gpu: &GpuPhysics, scene: Scene, options: &Options) -> Result<bool> {
    let (mut on_gpu, mut on_cpu, ids) = twins(gpu, &scene.layout(options.bodies))?;
    for step in 1..=options.steps {
        if options.plant == Some(step) {
            let id = ids[ids.len() / 2];
            let velocity = on_gpu.body(id)?.linear_velocity();
            on_gpu.body_mut(id)?.set_linear_velocity(velocity + Vec3::X * 1e-6)?;
        }
        step_both(&mut on_gpu, &mut on_cpu)?;
        if let Some(difference) = on_gpu.first_difference(&mut on_cpu)? {
            println!("{scene}: GPU and CPU DIFFER at step {step}, {difference}");
            return Ok(false);
        }
    }
    let (steps, contacts) = (options.steps, on_cpu.stats().contacts);
    println!(
        "{scene}: equal for {steps} steps; {} bodies, {contacts} contacts, hash {:016x}",
        ids.len(),
        on_gpu.state_hash()?
    );
    Ok(true)
}

/// Differences grow from step to step, so each sample starts from a state that the CPU reached.
fn print_single_step_errors(gpu: &GpuPhysics, scene: Scene, options: &Options) -> Result<()> {
    let mut worst = 0f32;
    for quarter in 0..4 {
        let (mut on_gpu, mut on_cpu, _) = twins(gpu, &scene.layout(options.bodies))?;
        on_gpu.set_gpu_enabled(false)?;
        [&mut on_gpu, &mut on_cpu]
            .into_iter()
            .try_for_each(|world| world.step_many(DT, options.steps / 4 * quarter))?;
        on_gpu.set_gpu_enabled(true)?;
        step_both(&mut on_gpu, &mut on_cpu)?;
        worst = on_gpu
            .bodies()
            .zip(on_cpu.bodies())
            .map(|(a, b)| a.position().distance(b.position()))
            .fold(worst, f32::max);
    }
    let verdict = if worst <= TOLERANCE { "within" } else { "BEYOND" };
    println!("{scene}: one step errs by up to {worst:e} m, {verdict} the tolerance of {TOLERANCE} m");
    Ok(())
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    logger::install();
    let gpu = GpuPhysics::headless(GpuConfig::default().validation(options.validate))?;
    println!("device: {}{}", gpu.device_name(), if gpu.is_bit_exact() { "" } else { ", which is not bit-exact" });
    let mut equal = true;
    for &scene in options.scene.as_ref().map_or(Scene::value_variants(), std::slice::from_ref) {
        equal &= compare(&gpu, scene, &options)?;
        if options.errors || !gpu.is_bit_exact() {
            print_single_step_errors(&gpu, scene, &options)?;
        }
    }
    Ok(if equal { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
