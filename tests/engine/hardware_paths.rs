//! The paths that only a hardware GPU or a vast world takes, on a device tuned so that small worlds take them.

use scenes::{GameScene, ParticleScene, Random, Scene, SceneSet};
use testkit::device::miniature_gpu;
use testkit::harness::*;
use testkit::random_world;
use vulkan_physics::glam::Vec3;
use vulkan_physics::testing::spatial;
use vulkan_physics::{Backend, Body, Collider, Ray, World, WorldConfig};

/// Requires the CPU's state, events and rays' hits from a world that `build` fills.
fn assert_same_as_cpu(config: WorldConfig, steps: u32, build: impl Fn(&mut World)) {
    let mut gpu = Sim::new(World::with_gpu(config.clone(), miniature_gpu()).unwrap(), Backend::Gpu);
    let mut cpu = Sim::cpu(config);
    let mut random = Random(3);
    let rays: Vec<Ray> = (0..1024).map(|_| Ray::new(random.vector(6.0) + Vec3::Y, random.vector(1.0))).collect();
    let [found, expected] = [&mut gpu, &mut cpu].map(|sim| {
        build(sim);
        sim.step_many(DT, steps).unwrap();
        (sim.drain_events(), sim.cast_rays(&rays).unwrap())
    });
    assert_same(&mut gpu, &mut cpu);
    assert!(found == expected);
}

/// One workgroup solves the first, the second's small colours share dispatches, and the third's impacts have many.
const SCALES: [u32; 3] = [90, 250, 1200];

#[test]
#[ignore = "compiles kernels a second time"]
fn piles_take_wrapped_and_reversed_dispatches() {
    for bodies in SCALES {
        assert_same_as_cpu(WorldConfig::default().continuous(false), 30, |world| {
            Scene::BoxPile.build(bodies, world).unwrap();
            let bouncy = Collider::sphere(0.5).restitution(0.5);
            world.add_body(Body::dynamic().position(Vec3::Y * 0.6).collider(bouncy)).unwrap();
        });
    }
}

#[test]
#[ignore = "compiles every kernel a second time"]
fn everything_takes_wrapped_and_reversed_dispatches() {
    for bodies in SCALES {
        assert_same_as_cpu(WorldConfig::default(), 12, |world| {
            random_world::fill(world, 1, bodies, 0.45 * (bodies as f32).cbrt());
            (0..40).for_each(|seed| random_world::edit(world, seed, 3.0));
        });
    }
    assert_same_as_cpu(GameScene::config(), 40, |world| GameScene::Playground.build(60, world).unwrap());
    assert_same_as_cpu(GameScene::config(), 40, |world| GameScene::Fairground.build(300, world).unwrap());
    assert_same_as_cpu(GameScene::config(), 40, |world| GameScene::Workshop.build(700, world).unwrap());
    assert_same_as_cpu(config(), 12, |world| Scene::Terrain.build(500, world).unwrap());
    assert_same_as_cpu(config(), 6, |world| ParticleScene::Fountain.build(5000, world).unwrap());
}

#[test]
#[ignore = "compiles kernels a second time"]
fn particles_lie_in_several_chunks() {
    assert_same_as_cpu(config().continuous(false), 6, |world| {
        scenes::particles::attractor(5000, world).unwrap();
        scenes::particles::attractor(3000, world).unwrap();
    });
}

#[test]
#[ignore = "compiles kernels a second time"]
fn matter_and_stars_lie_in_several_chunks_and_take_wrapped_and_reversed_dispatches() {
    assert_same_as_cpu(WorldConfig::default(), 6, |world| {
        let dust = scenes::particles::attractor(3000, world).unwrap();
        testkit::tanks::add_mixture(world);
        ParticleScene::Galaxies.build(6000, world).unwrap();
        let water = world.particle_systems().nth(3).unwrap();
        for id in [dust, water] {
            assert!(world.drain_particles(id, &Collider::cuboid(Vec3::splat(50.0)), Vec3::X * 50.0).unwrap() > 0);
        }
    });
}

#[test]
fn sort_takes_wrapped_and_reversed_dispatches() {
    let mut random = Random(1);
    for count in [4000, 40_000] {
        let mut items: Vec<[u32; 2]> = (0..count).map(|value| [random.word() as u32, value]).collect();
        let sorted = spatial::sort_on_gpu(&miniature_gpu(), &items).unwrap();
        items.sort_by_key(|[key, _]| *key);
        assert!(sorted == items, "{count} items");
    }
}

#[test]
fn lone_workgroup_gets_through_the_impacts_of_the_largest_small_world() {
    // Nearly every contact of these blocks is hit in every substep.
    for (side, shape) in [(12, Collider::sphere(0.5)), (8, Collider::cuboid(Vec3::splat(0.5)))] {
        on_both(weightless().continuous(false), |sim| {
            let mut random = Random(1);
            for index in 0..side * side * side {
                let place = Vec3::from([index, index / side, index / side / side].map(|along| (along % side) as f32));
                let body = Body::dynamic().position(place * 1.002).linear_velocity(random.vector(2.0) - place);
                sim.add(body.collider(shape.clone().restitution(0.9)));
            }
            sim.run(4);
        });
    }
}
