//! The host's time for edits to a world on a device: the calls, and their recording. The device's time is left out, so
//! the figures hold on a software driver too.

use std::rc::Rc;
use std::time::Instant;

use anyhow::Result;
use scenes::{DT, Random, Scene};
use viewer::renderer::{Context, Frames};
use vulkan_physics::glam::Vec3;
use vulkan_physics::{Body, BodyId, Collider, FrameRequest, GpuPhysics, World};

const ROUNDS: usize = 5;

type Edit = fn(&mut World, BodyId) -> vulkan_physics::Result<()>;

pub fn measure(context: &Rc<Context>, gpu: &GpuPhysics, bodies: u32) -> Result<()> {
    let mut world = World::with_gpu(scenes::config(), gpu.clone())?;
    let in_order = Scene::SpherePile.layout(bodies).add_to(&mut world)?;
    world.reserve(bodies * (ROUNDS as u32 + 2), 0)?;
    world.step(DT)?;
    let mut random = Random(1);
    let mut shuffled = in_order.clone();
    shuffled.sort_by_cached_key(|_| random.word());

    let velocity: Edit = |world, id| world.body_mut(id)?.set_linear_velocity(Vec3::X);
    let impulse: Edit = |world, id| world.body_mut(id)?.apply_impulse(Vec3::X);
    let spawn: Edit = |world, _| world.add_body(Body::dynamic().collider(Collider::sphere(0.5))).map(drop);
    let mut frames = Frames::new(context, 1)?;
    println!("\n{bodies} edits in a frame, at best of {ROUNDS}:");
    for (name, edit, ids) in [
        ("velocities", velocity, &in_order),
        ("impulses", impulse, &in_order),
        ("impulses, shuffled", impulse, &shuffled),
        ("new bodies", spawn, &in_order),
    ] {
        let mut best = f64::INFINITY;
        for _ in 0..ROUNDS {
            let commands = frames.begin(&mut world)?;
            let start = Instant::now();
            ids.iter().try_for_each(|id| edit(&mut world, *id))?;
            // SAFETY: the command buffer has just begun, and is submitted here.
            unsafe {
                let frame = world.record_frame(commands, FrameRequest::new(DT, 0))?;
                best = best.min(start.elapsed().as_secs_f64());
                frames.submit(frame, None, None)?;
            }
        }
        println!("    {name:20}{:6.0} ns each", 1e9 * best / f64::from(bodies));
    }
    frames.finish(&mut world)
}
