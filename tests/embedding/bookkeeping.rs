//! What frames report of overflows and of edited bodies, and worlds that shrink between frames.

use scenes::Scene;
use testkit::embedding::{Fate, IN_FLIGHT, Probe, Rig};
use testkit::harness::ball;
use testkit::random_world;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{Axes, Backend, Body, BodyId, BodyMut, GpuConfig, World};

#[test]
fn steps_that_an_overflow_holds_up_are_owed() {
    let mut rig = Rig::new(GpuConfig::default().contacts_per_collider(0));
    rig.edit(|world| Scene::SpherePile.layout(50).add_to(world).unwrap());
    rig.edit(|world| (0..20).for_each(|index| _ = world.add_body(ball(Vec3::X * 0.1 * index as f32)).unwrap()));
    let owed: Vec<u32> = (0..20).map(|_| rig.frame(1, |request| request, Fate::Submitted)).collect();
    rig.finish_frames();
    assert!(rig.world.profile().overflows > 0 && owed[IN_FLIGHT] > 0 && owed[19] == 0, "{owed:?}");
    assert_eq!((rig.readbacks[0].steps_owed, rig.readbacks[19].steps_owed), (1, 0));
    for ((asked, readback), foreseen) in (1..).zip(&rig.readbacks).zip(owed) {
        assert!(readback.step + u64::from(readback.steps_owed) == asked && foreseen <= readback.steps_owed);
    }
    rig.end();
}

/// Each body gets one sort of edit in every frame, and the parts that it leaves alone must be those of its step.
fn edited_bodies_read_back(rig: &mut Rig, backend: Backend) {
    const SIDEWAYS: Vec3 = Vec3::new(4.0, 0.0, 0.0);
    type Edit = fn(&mut BodyMut) -> vulkan_physics::Result<()>;
    // With each edit, the words of `motion` that it changes.
    let edits: [(Edit, std::ops::Range<usize>); 7] = [
        (|body| body.set_position(Vec3::Y), 0..3),
        (|body| body.set_rotation(Quat::IDENTITY), 3..7),
        (|body| body.set_linear_velocity(SIDEWAYS), 7..10),
        (|body| body.set_linear_velocity_along(Axes::TRANSLATION_X, SIDEWAYS), 7..8),
        (|body| body.apply_impulse(SIDEWAYS), 7..8),
        (|body| body.set_angular_velocity(Vec3::X), 10..13),
        (|body| body.apply_force(SIDEWAYS).and_then(|()| body.set_linear_damping(0.1)), 0..0),
    ];
    let motion = |world: &World, id: BodyId| {
        let body = world.body(id).unwrap();
        let [position, linear, angular] =
            [body.position(), body.linear_velocity(), body.angular_velocity()].map(|vector| vector.to_array());
        [&position[..], &body.rotation().to_array(), &linear, &angular].concat()
    };
    rig.world.set_gpu_enabled(backend == Backend::Gpu).unwrap();
    let ids = [(); 7].map(|()| rig.edit(|world| world.add_body(Body::dynamic().angular_velocity(Vec3::Y)).unwrap()));
    let mut history = vec![ids.map(|id| motion(&rig.reference, id))];
    for frame in 1..=60u64 {
        for (id, (edit, _)) in ids.iter().zip(&edits) {
            rig.edit(|world| edit(&mut world.body_mut(*id).unwrap()).unwrap());
        }
        rig.frame(1, |request| request.read_bodies(ids), Fate::Submitted);
        history.push(ids.map(|id| motion(&rig.reference, id)));
        let age = if backend == Backend::Gpu { IN_FLIGHT as u64 } else { 0 };
        for (index, (_, edited)) in edits.iter().enumerate() {
            let step = rig.world.body(ids[index]).unwrap().step();
            let (read, then) = (motion(&rig.world, ids[index]), &history[step as usize][index]);
            assert_eq!(step, frame.saturating_sub(age));
            assert!((0..13).all(|word| edited.contains(&word) || read[word] == then[word]), "{index}: {read:?}");
        }
    }
    rig.finish_frames();
    let steered = rig.world.body(ids[3]).unwrap().position();
    assert!(steered.distance(Vec3::new(4.0, -4.92, 0.0)) < 0.05, "{steered}");
}

#[test]
fn body_that_is_edited_in_every_frame_reads_back_the_rest_with_its_step() {
    Rig::for_each(GpuConfig::default(), [Backend::Gpu, Backend::Cpu], |rig, backend| {
        edited_bodies_read_back(rig, backend);
        rig.assert_same_as_reference();
    });
}

/// The world is edited in every frame, so its journal is never empty.
#[test]
fn world_shrinks_between_frames_and_every_frame_draws_its_step() {
    Rig::for_each(GpuConfig::default(), [None, Some(1.0)], |rig, force| {
        rig.world.set_render_config(Probe::config().forces(force.is_some())).unwrap();
        rig.force = force;
        rig.edit(|world| random_world::fill(world, 1, 10, 3.0));
        let [steered, crowd @ ..]: [BodyId; 1000] = std::array::from_fn(|index| {
            rig.edit(|world| world.add_body(ball(Vec3::new(2.0 * index as f32, 80.0, 0.0))).unwrap())
        });
        rig.run(1, Backend::Gpu);
        let bytes = rig.world.profile().device_bytes;
        let generations = rig.generations.len();
        rig.edit(|world| crowd.iter().for_each(|id| world.remove_body(*id).unwrap()));
        for seed in 0..12 {
            // The reference world would give a shader's force to a body that is newer than it.
            if force.is_some() {
                rig.edit(|world| world.body_mut(steered).unwrap().set_angular_velocity(Vec3::X).unwrap());
            } else {
                rig.edit(|world| random_world::edit(world, seed, 3.0));
                rig.edit(|world| random_world::edit_particles(world, seed, 3.0));
            }
            // The frame that is discarded is the first that would have downloaded the state.
            rig.frame(1, |request| request, if seed == 3 { Fate::Discarded } else { Fate::Submitted });
        }
        rig.run(6, Backend::Gpu);
        let left = rig.world.profile().device_bytes;
        assert!(left < bytes / 2 && rig.generations.len() > generations, "{left} of {bytes}");
        rig.assert_same_as_reference();
    });
}
