//! Sleeping, rays, snapshots and a lost device, in recorded frames. Every test's end compares its events.

use vulkan_physics::ash::vk;
use vulkan_physics::glam::Vec3;
use vulkan_physics::gpu_allocator::MemoryLocation;
use vulkan_physics::{
    Backend, Body, Collider, Error, Event, FallbackReason, FrameRequest, GpuConfig, Hit, Joint, Ray, WorldConfig,
};

use scenes::Random;
use scenes::{DT, GameScene, SceneSet};
use testkit::embedding::Probe;
use testkit::embedding::{Fate, IN_FLIGHT, Rig};
use testkit::random_world;
use viewer::renderer::Objects;

#[test]
fn bodies_sleep_and_are_woken_by_bullets_and_by_a_shader() {
    let mut rig = Rig::with(WorldConfig::default(), GpuConfig::default().contacts_per_collider(0));
    rig.world.set_render_config(Probe::config().forces(true)).unwrap();
    rig.edit(|world| GameScene::Playground.build(60, world).unwrap());
    for (enabled, backend) in [(true, Backend::Gpu), (false, Backend::Cpu), (true, Backend::Gpu)] {
        rig.world.set_gpu_enabled(enabled).unwrap();
        for _ in 0..45 {
            rig.frame(2, |request| request.read_stats(true), Fate::Submitted);
        }
        assert!(rig.reference.bodies().any(|body| body.is_sleeping()) && rig.world.backend() == backend);
    }
    rig.force = Some(5.0);
    rig.run(9, Backend::Gpu);
    rig.finish_frames();
    assert!(rig.reference.bodies().all(|body| !body.is_sleeping()));
    rig.end();
}

/// A `PhysicsRayHit`, written out again so that a change to its layout fails here.
fn words_of(hit: Option<Hit>) -> [u32; 16] {
    let Some(Hit { body, collider, triangle, distance, point, local_point, normal, .. }) = hit else { return [0; 16] };
    let floats =
        [point.extend(distance), normal.extend(f32::from_bits(1))].map(|floats| floats.to_array().map(f32::to_bits));
    let ids =
        [body.to_bits(), body.to_bits() >> 32, collider.to_bits(), collider.to_bits() >> 32].map(|half| half as u32);
    let [x, y, z] = local_point.to_array().map(f32::to_bits);
    bytemuck::cast([floats[0], floats[1], ids, [triangle.unwrap_or(u32::MAX), x, y, z]])
}

#[test]
fn recorded_rays_hit_what_the_frame_draws_on_either_backend_and_through_overflows() {
    let mut rig = Rig::new(GpuConfig::default().contacts_per_collider(0));
    let mut random = Random(1);
    let rays: Vec<Ray> = (0..300).map(|_| Ray::new(random.vector(6.0), random.vector(1.0))).collect();
    let mut objects = Objects::new(&rig.context);
    let mut readback_buffers =
        [(); IN_FLIGHT].map(|()| objects.host_buffer(&[[0u32; 16]; 300], MemoryLocation::GpuToCpu).unwrap());
    rig.edit(|world| random_world::fill(world, 1, 150, 4.0));
    let mut expected = Vec::new();
    for frame in 0..40 {
        expected.push(rig.reference.cast_rays(&rays).unwrap().into_iter().map(words_of).collect::<Vec<_>>());
        rig.reference.step(DT).unwrap();
        rig.world.set_gpu_enabled(!(15..25).contains(&frame)).unwrap();
        let readback_buffer = &mut readback_buffers[rig.frames.current()];
        if let Some(readback) = rig.frames.complete(rig.frames.current(), &mut rig.world).unwrap() {
            // SAFETY: the frame that wrote it has just been waited for.
            assert!(
                unsafe { readback_buffer.contents::<[u32; 16]>() } == &expected[readback.step as usize][..],
                "frame {frame}"
            );
        }
        let commands = rig.frames.begin(&mut rig.world).unwrap();
        let device = &rig.context.device;
        let visible = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::TRANSFER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ);
        // SAFETY: frames are submitted in order, and the readback_buffer outlives them.
        unsafe {
            let frame = rig.world.record_frame(commands, FrameRequest::new(DT, 1).cast_rays(rays.clone())).unwrap();
            device.cmd_copy_buffer(
                commands,
                frame.buffers().ray_hits.buffer,
                readback_buffer.handle,
                &[vk::BufferCopy::default().size(64 * 300)],
            );
            device.cmd_pipeline_barrier(
                commands,
                vk::PipelineStageFlags::TRANSFER,
                vk::PipelineStageFlags::HOST,
                Default::default(),
                &[visible],
                &[],
                &[],
            );
            rig.frames.submit(frame, None, None).unwrap();
        }
        rig.assert_backend();
    }
    rig.frames.finish(&mut rig.world).unwrap();
    assert!(
        rig.world.profile().overflows > 0
            && rig.world.backend() == Backend::Gpu
            && expected[39].iter().any(|hit| hit[7] == 1)
    );
    drop(objects);
    rig.end();
}

#[test]
fn frames_go_on_from_a_snapshot() {
    let mut rig = Rig::new(GpuConfig::default());
    rig.edit(|world| random_world::fill(world, 1, 20, 3.0));
    rig.run(12, Backend::Gpu);
    let snapshot = rig.reference.snapshot().unwrap();
    rig.edit(|world| random_world::fill(world, 2, 200, 9.0));
    rig.run(2, Backend::Gpu);
    rig.finish_frames();
    rig.edit(|world| world.restore(&snapshot).unwrap());
    rig.forget_history();
    rig.run(12, Backend::Gpu);
    rig.end();
}

#[test]
fn renderer_that_loses_its_device_learns_the_steps_lost_and_can_give_another() {
    let mut rig = Rig::new(GpuConfig::default());
    let id = rig.world.add_body(Body::dynamic().collider(Collider::sphere(0.5))).unwrap();
    rig.world.step_many(DT, 30).unwrap();
    rig.assert_backend();
    let commands = rig.frames.begin(&mut rig.world).unwrap();
    // SAFETY: nothing is submitted.
    unsafe {
        let frame = rig.world.record_frame(commands, FrameRequest::new(DT, 7)).unwrap();
        rig.world.body_mut(id).unwrap().set_linear_velocity(Vec3::X).unwrap();
        assert_eq!((rig.world.device_lost(), rig.world.fallback_reason()), (7, Some(FallbackReason::DeviceLost)));
        assert_eq!(rig.world.complete_frame(frame).unwrap().step, 30);
        assert!(matches!(rig.world.record_frame(commands, FrameRequest::new(DT, 1)), Err(Error::DeviceLost { .. })));
    }
    rig.world.set_gpu(testkit::device::gpu()).unwrap();
    rig.world.step_many(DT, 30).unwrap();
    assert_eq!((rig.world.backend(), rig.world.body(id).unwrap().step()), (Backend::Gpu, 60));
    assert!(rig.world.body(id).unwrap().position().distance(Vec3::new(0.5, -2.47, 0.0)) < 0.01);
}

#[test]
fn lost_device_repeats_no_force_impulse_or_event() {
    let mut rig = Rig::new(GpuConfig::default());
    let [hook, pushed, hung] = [Body::fixed(), Body::dynamic().gravity_scale(0.0), Body::dynamic()]
        .map(|body| rig.edit(|world| world.add_body(body.clone()).unwrap()));
    rig.edit(|world| world.add_joint(Joint::fixed(hook, hung).break_force(1.0)).unwrap());
    rig.frame(0, |request| request, Fate::Submitted);
    for _ in 0..20 {
        rig.edit(|world| {
            let mut body = world.body_mut(pushed).unwrap();
            body.apply_force(Vec3::X * 60.0).unwrap();
            body.apply_impulse(Vec3::Y).unwrap();
        });
        rig.run(1, Backend::Gpu);
    }
    rig.finish_frames();
    rig.world.body_mut(pushed).unwrap().apply_force(Vec3::Z * 60.0).unwrap();
    // SAFETY: no frame is executing.
    assert_eq!(unsafe { rig.world.device_lost() }, 20);
    rig.world.step(DT).unwrap();
    assert_eq!(rig.world.fallback_reason(), Some(FallbackReason::DeviceLost));
    let velocity = rig.world.body(pushed).unwrap().linear_velocity();
    assert!(velocity.distance(Vec3::Z) < 1e-5, "{velocity}");
    assert!(
        matches!(rig.world.drain_events()[..], [Event::JointBroke { step: 1, .. }]) && rig.world.profile().steps == 21
    );
}
