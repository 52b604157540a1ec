//! A GPU that passes over what is fixed or asleep gives the CPU's results.

use scenes::Random;
use testkit::device;
use testkit::harness::*;
use testkit::random_world;
use vulkan_physics::glam::Vec3;
use vulkan_physics::{Backend, Body, Collider, Joint, Ray, World, WorldConfig};

/// Small heaps of every kind of contact, far enough apart to sleep and wake one by one.
fn build_heaps(world: &mut World, heaps: u32) {
    let ground = Collider::cuboid(Vec3::new(60.0, 0.5, 60.0));
    world.add_body(Body::fixed().position(Vec3::NEG_Y * 0.5).collider(ground)).unwrap();
    for heap in 0..heaps {
        let base = heap_position(heap);
        let lower = world.add_body(cube(base + Vec3::Y * 0.5)).unwrap();
        let top = Body::dynamic().position(base + Vec3::Y * 1.5);
        let upper = world
            .add_body(top.collider(match heap % 4 {
                0 => Collider::sphere(0.5),
                1 => Collider::cylinder(0.5, 0.4),
                _ => Collider::cuboid(Vec3::splat(0.5)).events(true),
            }))
            .unwrap();
        match heap % 5 {
            0 => _ = world.add_joint(Joint::ball(lower, upper, base + Vec3::Y)).unwrap(),
            1 => _ = world.add_body(Body::fixed().position(base).collider(Collider::sphere(1.2).sensor(true))).unwrap(),
            2 => _ = world.add_body(cube(base + Vec3::new(1.05, 0.5, 0.0))).unwrap(),
            _ => {}
        }
    }
}

fn heap_position(heap: u32) -> Vec3 {
    Vec3::new((heap % 6) as f32 * 3.0 - 7.5, 0.0, (heap / 6) as f32 * 3.0 - 7.5)
}

/// Disturbs the heaps in one of the ways that can make something active.
fn disturb(world: &mut World, seed: u64) {
    let mut random = Random(seed);
    let above = heap_position(random.word() as u32 % HEAPS) + Vec3::Y * 3.0;
    match random.word() % 8 {
        0..=2 => _ = world.add_body(cube(above).linear_velocity(Vec3::NEG_Y * (2 + seed % 40) as f32)).unwrap(),
        3..=5 => random_world::edit(world, seed, 8.0),
        6 => random_world::edit_particles(world, seed, 8.0),
        _ if seed.is_multiple_of(3) => world.set_gravity(world.gravity() + Vec3::Y * 0.01).unwrap(),
        _ => {}
    }
}

const HEAPS: u32 = 30;

#[test]
fn heaps_that_sleep_and_wake_one_by_one_end_as_on_the_cpu() {
    let seeds = std::env::var("ACTIVITY_SEEDS").map_or(1, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let config = WorldConfig::default().sleeping(seed % 8 != 7);
        let mut sims = [Sim::cramped_gpu(config.clone()), Sim::cpu(config)];
        sims.iter_mut().for_each(|sim| build_heaps(sim, HEAPS));
        let mut random = Random(seed);
        let mut most_asleep = 0;
        for round in 0..60 {
            let steps = if round < 6 { 10 } else { [1, 1, 2, 3, 7, 20][random.word() as usize % 6] };
            let dt = if round % 17 == 16 { 3.0 * DT } else { DT };
            let rays = Vec::from_iter((0..1024).map(|_| Ray::new(random.vector(9.0) + Vec3::Y * 9.0, Vec3::NEG_Y)));
            let [found, expected] = sims.each_mut().map(|sim| {
                if round >= 6 {
                    disturb(sim, 1000 * seed + round);
                }
                let hits = (round % 3 == 0).then(|| sim.cast_rays(&rays).unwrap());
                sim.step_many(dt, steps).unwrap();
                let profile = sim.profile();
                let counts = (profile.pairs, profile.point_manifolds, profile.patch_manifolds);
                (hits, counts, sim.stats(), sim.contacts().unwrap(), sim.drain_events())
            });
            let [gpu, cpu] = &mut sims;
            assert_same(gpu, cpu);
            assert!(
                found == expected,
                "seed {seed}, round {round}: {:?} {:?}",
                (found.1, found.2),
                (expected.1, expected.2)
            );
            most_asleep = most_asleep.max(gpu.bodies().filter(|body| body.is_sleeping()).count());
        }
        assert!(most_asleep >= 2 * HEAPS as usize || !sims[0].sleeping(), "{most_asleep}");
    }
}

#[test]
fn step_works_only_on_what_is_awake() {
    let gpu = device::tuned_gpu(|tuning| tuning.least_idle = 1000);
    let visited = [600, 1200].map(|heaps| {
        let mut sim = Sim::new(World::with_gpu(WorldConfig::default(), gpu.clone()).unwrap(), Backend::Gpu);
        sim.add_ground();
        for index in 0..heaps {
            let base = Vec3::new((index % 40) as f32 * 1.05 - 20.0, 0.5, (index / 40) as f32 * 1.05 - 20.0);
            sim.add(cube(base));
            sim.add(ball(base + Vec3::Y));
        }
        sim.add(ball(Vec3::Y * 500.0));
        sim.run(90);
        assert_eq!(sim.bodies().filter(|body| body.is_sleeping()).count(), 2 * heaps);
        assert!(sim.profile().pairs > 4 * heaps);
        vulkan_physics::testing::visited_by_last_step(&sim).unwrap()
    });
    // The falling ball: its body, its collider and its leaf, and no pair.
    assert_eq!(visited, [[1, 1, 1, 0]; 2]);
}

#[test]
fn sensor_sees_a_sleeper_cross_it_in_the_very_step_that_wakes_it() {
    let config = WorldConfig::default();
    let events = [Sim::cramped_gpu(config.clone()), Sim::cpu(config)].map(|mut sim| {
        sim.add_ground();
        // More than a workgroup has, and than a frame has room for events at first.
        let sleepers = Vec::from_iter((0..200).map(|index| {
            let place = Vec3::new((index % 20) as f32 * 3.0, 0.5, (index / 20) as f32 * 3.0);
            let lid = Collider::cuboid(Vec3::new(0.2, 0.1, 0.2)).sensor(true);
            sim.add(Body::fixed().position(place + Vec3::Y * 0.605).collider(lid));
            sim.add(cube(place))
        }));
        sim.run(60);
        assert!(sleepers.iter().all(|id| sim.get(*id).is_sleeping()) && sim.drain_events().is_empty());
        sim.set_gravity(Vec3::Y * 100.0).unwrap();
        sim.run(1);
        sim.drain_events()
    });
    assert_eq!(events[0].len(), 200);
    assert_eq!(events[0], events[1]);
}
