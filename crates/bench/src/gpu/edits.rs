//! The host's time for edits to a world on a device: the calls, and their recording. The device's time is left out, so
//! the figures hold on a software driver too.

use std::rc::Rc;
use std::time::Instant;

use anyhow::{Result, ensure};
use scenes::{DT, Random, Scene};
use viewer::renderer::{Context, Frames};
use vulkan_physics::glam::Vec3;
use vulkan_physics::{Backend, Body, BulkEdit, Collider, FrameRequest, GpuPhysics, World};

/// With more, the new bodies would outgrow a device whose buffers are of the least size.
const ROUNDS: usize = 4;

type Edit<'a> = &'a dyn Fn(&mut World) -> vulkan_physics::Result<()>;

pub fn measure(context: &Rc<Context>, gpu: &GpuPhysics, bodies: u32) -> Result<()> {
    let mut world = World::with_gpu(scenes::config(), gpu.clone())?;
    let in_order = Scene::SpherePile.layout(bodies).add_to(&mut world)?;
    world.reserve(bodies * (2 * ROUNDS as u32 + 2), 0)?;
    world.step(DT)?;
    let mut random = Random(1);
    let mut shuffled = in_order.clone();
    shuffled.sort_by_cached_key(|_| random.word());

    let values = vec![Vec3::X; in_order.len()];
    let balls = vec![Body::dynamic().collider(Collider::sphere(0.5)); in_order.len()];
    let edits: [(&str, Edit); 7] = [
        ("velocities", &|world| in_order.iter().try_for_each(|id| world.body_mut(*id)?.set_linear_velocity(Vec3::X))),
        ("velocities, in bulk", &|world| world.edit_bodies(&in_order, BulkEdit::LinearVelocities(&values))),
        ("impulses", &|world| in_order.iter().try_for_each(|id| world.body_mut(*id)?.apply_impulse(Vec3::X))),
        ("impulses, in bulk", &|world| world.edit_bodies(&in_order, BulkEdit::Impulses(&values))),
        ("the same, shuffled", &|world| world.edit_bodies(&shuffled, BulkEdit::Impulses(&values))),
        ("new bodies", &|world| balls.iter().try_for_each(|ball| world.add_body(ball.clone()).map(drop))),
        ("new bodies, in bulk", &|world| world.add_bodies(&balls).map(drop)),
    ];
    let mut frames = Frames::new(context, 1)?;
    println!("\n{bodies} edits in a frame, at best of {ROUNDS}:");
    for (name, edit) in edits {
        let mut best = f64::INFINITY;
        let mut bytes = 0;
        for _ in 0..ROUNDS {
            let commands = frames.begin(&mut world)?;
            let uploaded = world.profile().uploaded_bytes;
            let start = Instant::now();
            edit(&mut world)?;
            // SAFETY: the command buffer has just begun, and is submitted here.
            unsafe {
                let frame = world.record_frame(commands, FrameRequest::new(DT, 0))?;
                best = best.min(start.elapsed().as_secs_f64());
                frames.submit(frame, None, None)?;
            }
            bytes = world.profile().uploaded_bytes - uploaded;
        }
        ensure!(world.backend() == Backend::Gpu, "fell back to the CPU: {:?}", world.fallback_reason());
        println!("    {name:20}{:6.0} ns and {} bytes each", 1e9 * best / f64::from(bodies), bytes / u64::from(bodies));
    }
    frames.finish(&mut world)
}
