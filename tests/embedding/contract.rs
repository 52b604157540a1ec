//! What recording promises: its costs, its readback, and its errors.

use std::time::Duration;

use vulkan_physics::ash::vk;
use vulkan_physics::glam::Vec3;
use vulkan_physics::{
    Backend, Body, Error, FixedTimestep, FrameRequest, GpuConfig, GpuPhysics, SharedDevice, Stage, World,
};

use scenes::{DT, Scene, config};
use testkit::embedding::Probe;
use testkit::embedding::{Fate, IN_FLIGHT, Rig};
use viewer::renderer::Context;

/// The bytes that go up and come down in a frame with this many edits and bodies read.
fn steady_traffic(rig: &mut Rig, edits: usize, reads: usize) -> [u64; 2] {
    let ids: Vec<_> = rig.world.bodies().skip(5).map(|body| body.id()).collect();
    let before = rig.world.profile();
    rig.edit(|world| ids[..edits].iter().for_each(|id| world.body_mut(*id).unwrap().apply_impulse(Vec3::Y).unwrap()));
    rig.frame(1, |request| request.read_bodies(ids[..reads].iter().copied()).read_stats(true), Fate::Submitted);
    let after = rig.world.profile();
    assert_eq!((after.submissions, rig.world.backend()), (0, Backend::Gpu));
    [after.uploaded_bytes - before.uploaded_bytes, after.downloaded_bytes - before.downloaded_bytes]
}

#[test]
fn steady_frames_submit_nothing_and_move_only_edits_and_readback() {
    Rig::for_each(GpuConfig::default(), [50, 5000], |rig, bodies| {
        rig.edit(|world| Scene::SpherePile.layout(bodies).add_to(world).unwrap());
        rig.run(5, Backend::Gpu);
        let traffic = [(0, 0), (10, 0), (0, 10), (20, 20)].map(|(edits, reads)| steady_traffic(rig, edits, reads));
        assert_eq!(traffic, [[0, 56], [480, 56], [40, 696], [1040, 1336]], "{bodies} bodies");
        rig.assert_same_as_reference();
    });
}

#[test]
fn readback_is_stamped_and_never_overwrites_a_newer_edit() {
    let mut rig = Rig::new(GpuConfig::default().timestamps(true));
    let [read, moved, unread] = [(); 3].map(|()| rig.edit(|world| world.add_body(Body::dynamic()).unwrap()));
    for _ in 0..IN_FLIGHT {
        rig.frame(2, |request| request.read_bodies([read, moved]).read_stats(true), Fate::Submitted);
    }
    assert_eq!((rig.world.body(read).unwrap().step(), rig.world.body(read).unwrap().position()), (0, Vec3::ZERO));
    rig.edit(|world| world.body_mut(moved).unwrap().set_position(Vec3::X).unwrap());
    rig.finish_frames();

    let body = |id| rig.world.body(id).unwrap();
    assert_eq!((body(read).step(), body(read).position()), (6, rig.reference.body(read).unwrap().position()));
    assert_eq!((body(moved).position(), body(moved).linear_velocity()), (Vec3::X, body(read).linear_velocity()));
    assert_eq!((body(unread).step(), body(unread).position()), (0, Vec3::ZERO));
    assert!(rig.readbacks.iter().map(|readback| readback.step).eq([2, 4, 6]));
    assert_eq!((rig.readbacks[2].stats, rig.world.stats()), (Some(rig.reference.stats()), rig.reference.stats()));
    assert!(rig.world.profile().time(Stage::Integrate) > Duration::ZERO);
    rig.end();
}

#[test]
fn catching_up_is_capped() {
    let mut rig = Rig::new(GpuConfig::default());
    rig.world.set_render_config(Probe::config().catch_up_steps(2)).unwrap();
    rig.edit(|world| world.add_body(Body::dynamic()).unwrap());
    rig.frame(5, |request| request, Fate::Discarded);
    assert_eq!([(); 3].map(|()| rig.frame(1, |request| request, Fate::Submitted)), [3, 1, 0]);
    rig.end();
}

#[test]
fn running_ahead_and_bad_requests_are_errors() {
    let mut rig = Rig::new(GpuConfig::default());
    let gone =
        rig.edit(|world| world.add_body(Body::dynamic()).and_then(|id| world.remove_body(id).map(|()| id)).unwrap());
    rig.world.set_render_config(Probe::config().frames_in_flight(2)).unwrap();
    assert!(rig.world.set_render_config(Probe::config().frames_in_flight(4)).is_err());
    rig.run(2, Backend::Gpu);
    let commands = rig.frames.begin(&mut rig.world).unwrap();
    // SAFETY: the command buffer is recording.
    let refusal = |world: &mut World, request| unsafe { world.record_frame(commands, request) }.unwrap_err();
    assert!(matches!(refusal(&mut rig.world, FrameRequest::new(DT, 1)), Error::FramesInFlight { in_flight: 2, .. }));
    assert!(matches!(rig.world.step(DT), Err(Error::FramesInFlight { .. })));
    rig.finish_frames();
    assert!(matches!(refusal(&mut rig.world, FrameRequest::new(f32::NAN, 1)), Error::OutOfRange { field: "dt", .. }));
    assert_eq!(refusal(&mut rig.world, FrameRequest::new(DT, 1).read_bodies([gone])), Error::StaleBody(gone));
    assert!(matches!(refusal(&mut World::cpu(config()).unwrap(), FrameRequest::new(DT, 1)), Error::NoGpu(_)));
    rig.end();
}

#[test]
fn what_a_device_lacks_is_named() {
    let rig = Rig::new(GpuConfig::default());
    let Context { instance, physical_device, device, queue_family, queue, .. } = &*rig.context;
    let refusal = |version, family| {
        let shared = SharedDevice::new(instance, version, *physical_device, device, family, *queue);
        // SAFETY: the handles are valid, and the call fails before it uses the queue.
        unsafe { GpuPhysics::shared(shared, GpuConfig::default()) }.unwrap_err().to_string()
    };
    assert_eq!(
        refusal(vk::API_VERSION_1_1, *queue_family),
        "the device lacks Vulkan 1.2; the instance's API version is 1.1"
    );
    assert_eq!(refusal(vk::API_VERSION_1_2, 99), "the device lacks COMPUTE on queue family 99");
}

#[test]
fn clock_keeps_time_at_any_frame_rate_and_drops_a_stall() {
    for rate in [24, 60, 144, 1000] {
        let mut clock = FixedTimestep::new(DT).unwrap();
        let ticks: Vec<_> = (0..10 * rate).map(|_| clock.advance(Duration::from_secs(1) / rate)).collect();
        assert!(ticks.iter().map(|ticks| ticks.steps).sum::<u32>().abs_diff(600) <= 1);
        assert!(ticks.iter().all(|ticks| (0.0..=1.0).contains(&ticks.blend) && (rate != 60 || ticks.steps == 1)));
        assert_eq!(clock.advance(Duration::MAX).steps, 4);
        assert_eq!(clock.advance(Duration::ZERO).steps, 0);
    }
}

#[test]
fn frame_with_too_many_pairs_costs_only_its_own_steps_on_either_backend() {
    let mut hashes = Vec::new();
    Rig::for_each(GpuConfig::default(), [true, false], |rig, on_gpu| {
        let world = &mut rig.world;
        let frames = &mut rig.frames;
        world.set_gpu_enabled(on_gpu).unwrap();
        world.set_max_pairs(5).unwrap();
        let ball = Body::dynamic().collider(vulkan_physics::Collider::sphere(1.0));
        let mut clump: Vec<_> = (0..10).map(|_| world.add_body(ball.clone()).unwrap()).collect();
        let mut errors = 0;
        for _ in 0..10 {
            errors += u32::from(frames.complete(frames.current(), world).is_err());
            let commands = frames.begin(world).unwrap();
            // SAFETY: the command buffer has just begun.
            unsafe { frames.submit(world.record_frame(commands, FrameRequest::new(DT, 1)).unwrap(), None, None) }
                .unwrap();
            for id in clump.drain(1..) {
                world.remove_body(id).unwrap();
            }
        }
        frames.finish(world).unwrap();
        assert_eq!((errors, world.profile().steps, world.backend() == Backend::Gpu), (1, 9, on_gpu));
        hashes.push(world.state_hash().unwrap());
    });
    assert_eq!(hashes[0], hashes[1]);
}

/// The shaders of these tests are compiled from the file, and a user's from the constant.
#[test]
fn published_glsl_is_the_header_that_these_tests_draw_with() {
    assert_eq!(vulkan_physics::GLSL_INCLUDE, include_str!("../../shaders/include/vulkan_physics.glsl"));
}
