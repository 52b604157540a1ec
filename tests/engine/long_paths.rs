//! Sweeps and particles' flights that are too long for one invocation, so that a workgroup shares them.

use scenes::{ParticleScene, Random, Scene, SceneSet};
use testkit::device;
use testkit::harness::*;
use vulkan_physics::glam::Vec3;
use vulkan_physics::{Backend, Body, Collider, Particle, ParticleSystem, World, WorldConfig};

/// More than Debian's lavapipe lets one invocation visit.
const CROWD: u32 = 40_000;

/// Requires the CPU's state from a GPU on which nearly every search is shared.
fn assert_same_when_shared(steps: u32, build: impl Fn(&mut World)) {
    let gpu = device::tuned_gpu(|tuning| tuning.path_nodes = 6);
    let mut sims = [Sim::new(World::with_gpu(config(), gpu).unwrap(), Backend::Gpu), Sim::cpu(config())];
    for sim in &mut sims {
        build(sim);
        sim.run(steps);
    }
    let [gpu, cpu] = &mut sims;
    assert_same(gpu, cpu);
}

#[test]
fn shared_sweeps_stop_bodies_just_where_the_cpu_does() {
    assert_same_when_shared(12, |world| {
        let ids = Scene::Terrain.layout(60).add_to(world).unwrap();
        let mut random = Random(1);
        for id in ids {
            world.body_mut(id).unwrap().set_linear_velocity(random.vector(40.0) - Vec3::Y * 60.0).unwrap();
        }
    });
}

#[test]
fn shared_flights_end_just_where_the_cpu_ends_them() {
    assert_same_when_shared(3, |world| {
        ParticleScene::Fountain.build(100, world).unwrap();
        let system =
            world.add_particle_system(ParticleSystem::new(40).collide_with_bodies(true).restitution(0.9)).unwrap();
        let mut random = Random(2);
        let spark = |_| Particle::new(random.vector(3.0) + Vec3::Y * 4.0).velocity(random.vector(300.0));
        world.spawn_particles(system, &Vec::from_iter((0..40).map(spark))).unwrap();
    });
}

/// Colliders along the X axis, which everything there must search but nothing hits, and then a thin wall at x = 9.
fn add_crowd_and_wall(world: &mut World) {
    let place = |index: u32| Vec3::X * (4.0 + 4.0 * index as f32 / CROWD as f32);
    let ghost = |index| Body::fixed().position(place(index)).collider(Collider::sphere(0.1).sensor(true).groups(0, 0));
    world.add_bodies(&Vec::from_iter((0..CROWD).map(ghost))).unwrap();
    // Its size puts it last in the tree.
    world
        .add_body(Body::fixed().position(Vec3::X * 9.0).collider(Collider::cuboid(Vec3::new(0.01, 9.0, 9.0))))
        .unwrap();
}

#[test]
fn wall_behind_a_crowd_of_colliders_stops_a_particle_and_a_flung_body() {
    on_both(WorldConfig::default().gravity(Vec3::ZERO), |sim| {
        add_crowd_and_wall(sim);
        let system = sim.add_particle_system(ParticleSystem::new(1).collide_with_bodies(true)).unwrap();
        sim.spawn_particles(system, &[Particle::new(Vec3::X * 2.0).velocity(Vec3::X * 900.0)]).unwrap();
        // A force acts within the step, so only the sweep after the solver can know of it.
        let body = sim.add(Body::dynamic().mass(1.0).collider(Collider::sphere(0.2)));
        sim.body_mut(body).unwrap().apply_force(Vec3::X * 1e5).unwrap();
        sim.run(1);
        assert_near(sim.get(body).position().x, 8.8, 0.1);
        assert_near(sim.read_particles(system).unwrap()[0].position.x, 8.9, 0.1);
    });
}
