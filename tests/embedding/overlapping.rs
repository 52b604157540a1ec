//! Frames whose steps are recorded apart from the writing of the draw buffers. Software drivers have one queue, so
//! these tests put each frame's steps before the last frame's draws there, which is the worst that two queues can do.

use scenes::{Scene, SceneSet};
use testkit::embedding::Rig;
use testkit::random_world;
use viewer::renderer::queues::choose_compute_queue;
use vulkan_physics::ash::vk;
use vulkan_physics::{Backend, Error, GpuConfig, GpuPhysics, SharedDevice};

#[test]
fn steps_that_run_before_the_last_frame_is_drawn_change_nothing_that_it_draws() {
    let mut rig = Rig::new(GpuConfig::default().contacts_per_collider(0));
    rig.edit(|world| Scene::BoxPile.build(30, world).unwrap());
    rig.overlapping_frames(40, |number, rig| {
        // Buffers grow, steps overflow, and the world leaves the device and returns.
        rig.edit(|world| {
            random_world::fill(world, number, 3, 3.0);
            random_world::edit(world, number, 3.0);
            random_world::edit_particles(world, number, 3.0);
        });
        rig.world.set_gpu_enabled(!(20..26).contains(&number)).unwrap();
    });
    rig.run(12, Backend::Gpu);
    assert!(rig.world.profile().overflows > 0 && rig.generations.len() > 1);

    let context = &rig.context;
    let (family, queue) = (context.queue_family, context.queue);
    let lent = SharedDevice::new(
        &context.instance,
        context.api_version,
        context.physical_device,
        &context.device,
        family,
        queue,
    );
    // SAFETY: the handles are the rig's, and the device is refused.
    let refused = unsafe { GpuPhysics::shared(lent.draw_queue_family(99), GpuConfig::default()) };
    assert_eq!(refused.unwrap_err(), Error::Unsupported("a queue family 99".into()));
    rig.end();
}

#[test]
fn physics_gets_a_queue_that_cannot_draw_if_there_is_one() {
    use vk::QueueFlags as Flags;
    let family =
        |queue_flags, queue_count| vk::QueueFamilyProperties { queue_flags, queue_count, ..Default::default() };
    let all = Flags::GRAPHICS | Flags::COMPUTE | Flags::TRANSFER;
    let discrete = [family(all, 16), family(Flags::TRANSFER, 2), family(Flags::COMPUTE | Flags::TRANSFER, 8)];
    assert_eq!(choose_compute_queue(&discrete, 0), (2, 0));
    assert_eq!(choose_compute_queue(&discrete[..2], 0), (0, 1));
    assert_eq!(choose_compute_queue(&[family(all, 1)], 0), (0, 0));
}

#[test]
fn restore_leaves_the_draws_of_the_frame_before_alone() {
    let mut rig = Rig::new(GpuConfig::default());
    rig.edit(|world| Scene::BoxPile.build(30, world).unwrap());
    rig.overlapping_frames(6, |number, rig| {
        if number == 4 {
            let snapshot = rig.reference.snapshot().unwrap();
            rig.edit(|world| world.restore(&snapshot).unwrap());
        }
    });
    rig.end();
}
