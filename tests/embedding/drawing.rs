//! What the renderer draws, through everything that can happen to a world.

use vulkan_physics::glam::Vec3;
use vulkan_physics::{Backend, Body, Collider, GpuConfig, Shape};

use scenes::Random;
use testkit::embedding::Probe;
use testkit::embedding::{Fate, IN_FLIGHT, Rig};
use testkit::random_world;

#[test]
fn draws_follow_the_world_through_growth_overflow_fallback_and_a_discarded_frame() {
    let mut rig = Rig::on_new_device(GpuConfig::default().max_bodies(400).contacts_per_collider(0).timestamps(true));
    rig.run(4, Backend::Gpu);
    assert!(rig.last_drawn.is_empty());

    for seed in 0..4 {
        rig.edit(|world| random_world::fill(world, seed, 30, 30.0));
        rig.run(1, Backend::Gpu);
    }
    rig.run(10, Backend::Gpu);
    assert!(rig.generations.len() > 1 && rig.last_drawn.len() > 100);

    let overflows = rig.world.profile().overflows;
    rig.edit(|world| random_world::fill(world, 4, 60, 2.0));
    rig.run(16, Backend::Gpu);
    assert!(rig.world.profile().overflows > overflows);

    let extra = rig.edit(|world| {
        let row = |index| Body::dynamic().position(Vec3::new(index as f32, 50.0, 0.0)).collider(Collider::sphere(0.5));
        (0..2000).map(|index| world.add_body(row(index)).unwrap()).collect::<Vec<_>>()
    });
    rig.run(8, Backend::Cpu);
    assert!(rig.last_drawn.len() > 2000);
    rig.edit(|world| extra.iter().for_each(|id| world.remove_body(*id).unwrap()));
    rig.run(8, Backend::Gpu);

    rig.edit(|world| random_world::fill(world, 5, 5, 2.0));
    rig.frame(2, |request| request, Fate::Discarded);
    rig.run(12, Backend::Gpu);
    assert_eq!(rig.world.profile().submissions, 0);
    rig.end();
}

#[test]
fn long_steps_are_drawn_from_where_they_began() {
    let mut rig = Rig::new(GpuConfig::default().contacts_per_collider(30));
    rig.world.set_render_config(Probe::config().forces(true)).unwrap();
    rig.edit(|world| random_world::fill(world, 1, 30, 3.0));
    rig.force = Some(20.0);
    for dt in [0.1, 0.01, 0.1] {
        rig.dt = dt;
        rig.run(7, Backend::Gpu);
    }
    // On the CPU, each step waits for its frame's forces to come back.
    rig.world.set_gpu_enabled(false).unwrap();
    let owed: Vec<u32> = (0..10).map(|_| rig.frame(1, |request| request, Fate::Submitted)).collect();
    assert_eq!((rig.world.backend(), owed[9]), (Backend::Cpu, IN_FLIGHT as u32));
    rig.end();
}

/// Records random frames, and calls `before_frame` before each. Both backends must come to be used.
fn run_at_random(rig: &mut Rig, seed: u64, mut before_frame: impl FnMut(&mut Rig, &mut Random)) {
    let mut random = Random(seed);
    let mut backends = Vec::new();
    for _ in 0..70 {
        before_frame(rig, &mut random);
        if random.word().is_multiple_of(9) {
            rig.world.set_gpu_enabled(!rig.world.gpu_enabled()).unwrap();
        }
        let fate = if random.word().is_multiple_of(7) { Fate::Discarded } else { Fate::Submitted };
        let read: Vec<_> =
            rig.world.bodies().map(|body| body.id()).filter(|_| random.word().is_multiple_of(4)).collect();
        rig.frame((random.word() % 3) as u32, |request| request.read_bodies(read).read_stats(true), fate);
        backends.push(rig.world.backend());
    }
    assert!(backends.contains(&Backend::Gpu) && backends.contains(&Backend::Cpu));
}

#[test]
fn random_frames_and_edits_draw_and_end_as_a_cpu_world_does() {
    Rig::for_each(GpuConfig::default().contacts_per_collider(0), 0..3, |rig, seed| {
        run_at_random(rig, seed, |rig, random| {
            let seed = random.word();
            let bodies = if random.word().is_multiple_of(20) { 40 } else { 0 };
            rig.edit(|world| {
                random_world::fill(world, seed, bodies, 3.0);
                random_world::edit(world, seed, 3.0);
                random_world::edit_particles(world, seed, 3.0);
            });
        });
        rig.assert_same_as_reference();
    });
}

#[test]
fn forces_from_a_shader_act_as_applied_ones_do() {
    Rig::for_each(GpuConfig::default().contacts_per_collider(0), 3..6, |rig, seed| {
        rig.world.set_render_config(Probe::config().forces(true)).unwrap();
        rig.edit(|world| random_world::fill(world, seed, 80, 3.0));
        rig.frame(0, |request| request, Fate::Submitted);
        run_at_random(rig, seed, |rig, random| rig.force = Some(random.between(-900.0, 900.0)));
        for (enabled, backend) in [(false, Backend::Cpu), (true, Backend::Gpu)] {
            rig.world.set_gpu_enabled(enabled).unwrap();
            for _ in 0..12 {
                rig.frame(1, |request| request, Fate::Submitted);
            }
            assert_eq!(rig.world.backend(), backend);
        }
        rig.assert_same_as_reference();
    });
}

#[test]
fn instances_describe_their_colliders_and_a_teleport_is_not_interpolated() {
    let mut rig = Rig::new(GpuConfig::default());
    let plank = Collider::cuboid(Vec3::new(1.0, 2.0, 3.0)).offset(Vec3::X * 4.0);
    let id = rig.edit(|world| {
        world.add_body(Body::dynamic().collider(Collider::sphere(0.25)).collider(plank.clone())).unwrap()
    });
    rig.run(5, Backend::Gpu);
    let [ball, plank] = rig.last_drawn[..] else { panic!("{:?}", rig.last_drawn) };
    assert_eq!((ball.shape, ball.dimensions), (Shape::Sphere.code(), [0.25; 3]));
    assert_eq!((plank.shape, plank.dimensions, plank.offset), (Shape::Cuboid.code(), [1.0, 2.0, 3.0], [4.0, 0.0, 0.0]));
    assert!(ball.position[1] < ball.previous_position[1]);

    rig.edit(|world| world.body_mut(id).unwrap().set_position(Vec3::Z * 9.0).unwrap());
    rig.frame(0, |request| request, Fate::Submitted);
    rig.finish_frames();
    assert_eq!([rig.last_drawn[0].previous_position, rig.last_drawn[0].position], [[0.0, 0.0, 9.0]; 2]);
    rig.end();
}
