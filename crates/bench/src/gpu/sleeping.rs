//! A few bodies that are awake among many that sleep.

use std::time::Duration;

use anyhow::{Result, ensure};
use scenes::{DT, Scene};
use vulkan_physics::glam::Vec3;
use vulkan_physics::{Backend, Body, Collider, GpuPhysics, Stage, World, WorldConfig};

const AWAKE: u32 = 100;
const TIMED_STEPS: u32 = 20;

/// The device's time for a step, over the next few.
fn step_time(world: &mut World) -> Result<Duration> {
    let total = |world: &World| Stage::ALL.iter().map(|stage| world.profile().time(*stage)).sum::<Duration>();
    let before = total(world);
    world.step_many(DT, TIMED_STEPS)?;
    ensure!(world.backend() == Backend::Gpu, "fell back to the CPU: {:?}", world.fallback_reason());
    Ok((total(world) - before) / TIMED_STEPS)
}

pub fn measure(gpu: &GpuPhysics, bodies: u32) -> Result<()> {
    let mut world = World::with_gpu(WorldConfig::default(), gpu.clone())?;
    let sleepers = Scene::ManyPyramids.layout(bodies).add_to(&mut world)?.len();
    for index in 0..AWAKE {
        let high_up = Vec3::new(2.0 * index as f32, 5000.0, 0.0);
        world.add_body(Body::dynamic().position(high_up).collider(Collider::sphere(0.5)))?;
    }
    world.step(DT)?;
    let awake = step_time(&mut world)?;
    // In short batches, since each takes the advice of the one before.
    (0..20).try_for_each(|_| world.step_many(DT, 5))?;
    let asleep = step_time(&mut world)?;
    println!(
        "\nmany_pyramids {sleepers}, {} asleep: {:.3} ms a step, {:.1}% of the time with all awake; {:.1} MiB on the device",
        world.bodies().filter(|body| body.is_sleeping()).count(),
        1000.0 * asleep.as_secs_f64(),
        100.0 * asleep.div_duration_f64(awake),
        world.profile().device_bytes as f64 / f64::from(1 << 20),
    );
    Ok(())
}
