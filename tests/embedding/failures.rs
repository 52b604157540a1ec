//! Frames on a device that refuses kernels or is lost, and frames too large for one submission.

use scenes::{DT, Scene, SceneSet, config};
use testkit::embedding::{Fate, Rig};
use testkit::harness::ball;
use vulkan_physics::glam::Vec3;
use vulkan_physics::testing::{Call, REFUSED, SilentLoss, set_fault_hook, with_seams};
use vulkan_physics::{Backend, Error, FallbackReason, FrameRequest, GpuConfig, ParticleSystem, Ray, World};

#[test]
fn frames_are_drawn_although_every_further_kernel_is_refused() {
    let mut rig = Rig::on_new_device(GpuConfig::default());
    let id = rig.edit(|world| world.add_body(ball(Vec3::Y * 9.0)).unwrap());
    rig.run(3, Backend::Gpu);

    set_fault_hook(Some(Box::new(|call| if call == Call::CreatePipeline { Err(REFUSED) } else { Ok(()) })));
    rig.allow_fallback(FallbackReason::KernelRefused);
    rig.edit(|world| Scene::BoxPile.build(20, world).unwrap());
    rig.edit(|world| scenes::particles::attractor(100, world).unwrap());
    let everything =
        |request: FrameRequest| request.read_bodies([id]).read_stats(true).cast_rays([Ray::new(Vec3::Y, Vec3::X)]);
    (0..4).for_each(|_| _ = rig.frame(1, everything, Fate::Submitted));
    rig.run(3, Backend::Cpu);
    assert_eq!(rig.world.fallback_reason(), Some(FallbackReason::KernelRefused));
    rig.end();
}

#[test]
fn steps_beyond_one_submission_are_owed_and_soon_taken() {
    Rig::for_each(GpuConfig::default(), [()], |rig, ()| {
        rig.edit(|world| world.add_body(ball(Vec3::ZERO)).unwrap());
        let mut owed = Vec::new();
        for (steps, fate) in [(400, Fate::Submitted), (0, Fate::Discarded)].into_iter().chain([(0, Fate::Submitted); 4])
        {
            let before = rig.world.profile().dispatches;
            owed.push(rig.frame(steps, |request| request, fate));
            assert!(rig.world.profile().dispatches - before <= 8000);
        }
        assert!(owed[0] > 0 && owed[1] == owed[2] && owed[5] == 0, "{owed:?}");
        rig.assert_same_as_reference();

        // The first particle system, in the frame that leaves the GPU and makes new draw buffers, draws nothing yet.
        rig.edit(|world| world.add_particle_system(ParticleSystem::new(10_000)).unwrap());
        rig.world.set_gpu_enabled(false).unwrap();
        rig.run(5, Backend::Cpu);
        rig.assert_same_as_reference();
    });
}

#[test]
fn frame_whose_fence_hides_a_loss_changes_no_body() {
    let mut rig = Rig::new(GpuConfig::default());
    let gpu = rig.world.gpu().unwrap().clone();
    let mut frames = viewer::renderer::Frames::new(&rig.context, 2).unwrap();
    for loss in [SilentLoss::Skips, SilentLoss::Scribbles] {
        let world = &mut rig.world;
        *world = World::with_gpu(config(), gpu.clone()).unwrap();
        let id = world.add_body(ball(Vec3::Y)).unwrap();
        world.step(DT).unwrap();
        let before = world.body(id).unwrap().position();

        with_seams(|seams| seams.silent_loss = Some(loss));
        for _ in 0..2 {
            let commands = frames.begin(world).unwrap();
            // SAFETY: the command buffer has just begun, and is submitted here.
            unsafe {
                let frame = world.record_frame(commands, FrameRequest::new(DT, 1).read_bodies([id])).unwrap();
                frames.submit(frame, None, None).unwrap();
            }
            with_seams(|seams| seams.silent_loss = None);
        }
        let error = frames.finish(world).unwrap_err().downcast().unwrap();
        assert!(matches!(error, Error::DeviceLost { steps_lost: 2, .. }), "{error}");
        // The second frame may still be running, and brings nothing back.
        assert!(matches!(world.step(DT), Err(Error::FramesInFlight { in_flight: 1, .. })));
        frames.finish(world).unwrap();
        assert_eq!(world.body(id).unwrap().position(), before);
        world.step(DT).unwrap();
        assert_eq!(world.fallback_reason(), Some(FallbackReason::DeviceLost));
    }
    drop((frames, gpu));
}
