//! Stepping with a progress bar, and the report at the end.

use std::io::IsTerminal;
use std::time::Instant;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use vulkan_physics::{Backend, Stage, World};

use scenes::DT;

const STEPS_PER_BATCH: u32 = 10;

/// `direct` makes the edits that the scene wants before so many steps.
pub fn run(
    world: &mut World,
    name: &str,
    direct: impl Fn(&mut World, u32) -> vulkan_physics::Result<()>,
    steps: u32,
) -> Result<()> {
    println!("scene: {name}, {} bodies, {steps} steps", world.stats().bodies);
    let bar = ProgressBar::new(steps.into())
        .with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} steps, {eta} left")?);
    // The first step also uploads the world and compiles the kernels, so it is not timed.
    let take = |world: &mut World, steps| direct(world, steps).and_then(|()| world.step_many(DT, steps));
    take(world, steps.min(1))?;
    let start = Instant::now();
    let first = world.profile();
    for taken in (1..steps).step_by(STEPS_PER_BATCH as usize) {
        let reached = steps.min(taken + STEPS_PER_BATCH);
        take(world, reached - taken)?;
        bar.set_position(reached.into());
        if !std::io::stderr().is_terminal()
            && u64::from(reached) * 5 / u64::from(steps) > u64::from(taken) * 5 / u64::from(steps)
        {
            eprintln!("step {reached} of {steps}");
        }
    }
    bar.finish_and_clear();

    let elapsed = start.elapsed();
    let last = world.profile();
    let stats = world.stats();
    println!("backend: {}", world.backend());
    world.fallback_reason().inspect(|reason| println!("    because {reason}"));
    match world.gpu().filter(|_| world.backend() == Backend::Gpu) {
        Some(gpu) if gpu.is_software() => {
            println!("device: {} (a software driver: its times say nothing of a GPU)", gpu.device_name())
        }
        Some(gpu) => println!("device: {}", gpu.device_name()),
        None => println!("device: the processor, {} threads", rayon::current_num_threads()),
    }
    let per_step = 1000.0 / f64::from(steps.max(2) - 1);
    println!("time: {:.3} ms a step", elapsed.as_secs_f64() * per_step);
    for &stage in Stage::ALL {
        println!("    {stage:13} {:.3} ms", (last.time(stage) - first.time(stage)).as_secs_f64() * per_step);
    }
    println!("contacts: {}", stats.contacts);
    println!("awake bodies: {}", stats.awake_bodies);
    println!("kinetic energy: {:.1} J", stats.kinetic_energy);
    for id in world.particle_systems() {
        let stats = world.particle_stats(id)?;
        println!(
            "particle system {}: {} alive, {:.1} J, up to {:.1} m/s",
            id.slot(),
            stats.alive,
            stats.kinetic_energy,
            stats.max_speed
        );
    }
    if world.soft_bodies().next().is_some() {
        let vertices: usize = world.soft_bodies().map(|body| body.vertex_count()).sum();
        println!("soft bodies: {}, with {vertices} vertices", world.soft_bodies().count());
    }
    println!("state hash: {:016x}", world.state_hash()?);
    Ok(())
}
