//! Runs scenes on the GPU and on the CPU, and compares their whole states and their events after every
//! step, and at the end what rays hit and their debug lines.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum, value_parser};
use scenes::{AnyScene, DT, SceneSet};
use vulkan_physics::glam::Vec3;
use vulkan_physics::{Backend, BodyKind, DebugLayers, DebugLines, GpuConfig, GpuPhysics, Ray, World};

/// Metres by which a body may differ after one step on a driver that is not bit-exact.
const TOLERANCE: f32 = 1e-3;

/// Runs scenes on the GPU and on the CPU, and fails at the first bit that differs.
#[derive(Parser)]
struct Options {
    /// The one scene to check [default: all of them]
    #[arg(long, value_enum)]
    scene: Option<AnyScene>,
    /// About how many bodies, particles or vertices
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u32).range(1..=16_000_000))]
    bodies: u32,
    /// How many steps of each scene to compare
    #[arg(long, default_value_t = 300)]
    steps: u32,
    /// Nudge one body of the GPU's world before this step, to see the check fail
    #[arg(long, value_name = "STEP")]
    plant: Option<u32>,
    /// Also measure the error of single steps, as is done on a driver that is not bit-exact
    #[arg(long)]
    errors: bool,
    #[command(flatten)]
    gpu: viewer::GpuFlag,
    /// Turn on Vulkan's validation layer
    #[arg(long)]
    validate: bool,
}

/// A GPU world and a CPU world of the same scene.
fn twins(gpu: &GpuPhysics, scene: AnyScene, count: u32) -> Result<(World, World)> {
    let mut on_gpu = World::with_gpu(scene.world_config(), gpu.clone())?;
    let mut on_cpu = World::cpu(scene.world_config())?;
    scene.build(count, &mut on_gpu)?;
    scene.build(count, &mut on_cpu)?;
    Ok((on_gpu, on_cpu))
}

/// Changes the middle one of the dynamic bodies, or gravity if there is none.
fn nudge(world: &mut World) -> vulkan_physics::Result<()> {
    let dynamic: Vec<_> = world.bodies().filter(|body| body.kind() == BodyKind::Dynamic).collect();
    match dynamic.get(dynamic.len() / 2).map(|body| (body.id(), body.linear_velocity())) {
        Some((id, velocity)) => world.body_mut(id)?.set_linear_velocity(velocity + Vec3::X * 1e-6),
        None => world.set_gravity(world.gravity() + Vec3::X * 1e-6),
    }
}

/// The positions of the bodies, of the particles and of the soft bodies' vertices.
fn positions(world: &mut World) -> Result<Vec<Vec3>> {
    let mut positions: Vec<Vec3> = world.bodies().map(|body| body.position()).collect();
    for id in world.particle_systems().collect::<Vec<_>>() {
        positions.extend(world.read_particles(id)?.iter().map(|particle| particle.position));
    }
    for id in world.soft_bodies().map(|body| body.id()).collect::<Vec<_>>() {
        positions.extend(world.read_soft_body(id)?.positions);
    }
    Ok(positions)
}

fn step_both(scene: AnyScene, on_gpu: &mut World, on_cpu: &mut World) -> Result<()> {
    scene.direct(on_gpu, 1)?;
    scene.direct(on_cpu, 1)?;
    on_gpu.step(DT)?;
    ensure!(on_gpu.backend() == Backend::Gpu, "the GPU's world fell back: {:?}", on_gpu.fallback_reason());
    Ok(on_cpu.step(DT)?)
}

/// Steps a scene on both backends, and returns whether they agreed throughout.
fn compare(gpu: &GpuPhysics, scene: AnyScene, options: &Options) -> Result<bool> {
    let name = scene.name();
    let (mut on_gpu, mut on_cpu) = twins(gpu, scene, options.bodies)?;
    for step in 1..=options.steps {
        if options.plant == Some(step) {
            nudge(&mut on_gpu)?;
        }
        step_both(scene, &mut on_gpu, &mut on_cpu)?;
        if let Some(difference) = on_gpu.first_difference(&mut on_cpu)? {
            println!("{name}: GPU and CPU DIFFER at step {step}, {difference}");
            return Ok(false);
        }
        if on_gpu.drain_events() != on_cpu.drain_events() {
            println!("{name}: GPU and CPU DIFFER at step {step}, in their events");
            return Ok(false);
        }
    }
    let mut random = scenes::Random(1);
    let landmarks = scene.landmarks(options.bodies);
    let rays: Vec<Ray> = landmarks
        .iter()
        .cycle()
        .take(2048)
        .map(|point| Ray::new(*point + random.vector(3.0), random.vector(1.0)))
        .collect();
    if on_gpu.cast_rays(&rays)? != on_cpu.cast_rays(&rays)? {
        println!("{name}: GPU and CPU DIFFER in what rays hit");
        return Ok(false);
    }
    let lines = DebugLines::new(DebugLayers::ALL).within(landmarks[0], 10.0);
    if on_gpu.debug_lines(lines)? != on_cpu.debug_lines(lines)? {
        println!("{name}: GPU and CPU DIFFER in their debug lines");
        return Ok(false);
    }
    let steps = options.steps;
    let contacts = on_cpu.stats().contacts;
    println!(
        "{name}: equal for {steps} steps; {} bodies and particles, {contacts} contacts, hash {:016x}",
        positions(&mut on_cpu)?.len(),
        on_gpu.state_hash()?
    );
    Ok(true)
}

/// Measures the error of one GPU step. Differences grow, so each sample starts from a state that the CPU reached.
fn print_single_step_errors(gpu: &GpuPhysics, scene: AnyScene, options: &Options) -> Result<()> {
    let name = scene.name();
    let mut worst = 0f32;
    for quarter in 0..4 {
        let (mut on_gpu, mut on_cpu) = twins(gpu, scene, options.bodies)?;
        on_gpu.set_gpu_enabled(false)?;
        [&mut on_gpu, &mut on_cpu]
            .into_iter()
            .try_for_each(|world| world.step_many(DT, options.steps / 4 * quarter))?;
        on_gpu.set_gpu_enabled(true)?;
        step_both(scene, &mut on_gpu, &mut on_cpu)?;
        worst = positions(&mut on_gpu)?
            .into_iter()
            .zip(positions(&mut on_cpu)?)
            .map(|(a, b)| a.distance(b))
            .fold(worst, f32::max);
    }
    let relation = if worst <= TOLERANCE { "within" } else { "BEYOND" };
    println!("{name}: one step errs by up to {worst:e} m, {relation} the tolerance of {TOLERANCE} m");
    Ok(())
}

pub fn run() -> Result<ExitCode> {
    let options = Options::parse();
    viewer::logger::install();
    let gpu = options.gpu.open(GpuConfig::default().validation(options.validate))?;
    println!("device: {}{}", gpu.device_name(), if gpu.is_bit_exact() { "" } else { ", which is not bit-exact" });
    let mut equal = true;
    for &scene in options.scene.as_ref().map_or(AnyScene::value_variants(), std::slice::from_ref) {
        equal &= compare(&gpu, scene, &options)?;
        if options.errors || !gpu.is_bit_exact() {
            print_single_step_errors(&gpu, scene, &options)?;
        }
    }
    Ok(if equal { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
