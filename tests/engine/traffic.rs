//! The device memory that a step reads and writes, as metered kernels report it.

use benchmarks::gpu::traffic::StepTraffic;
use scenes::particles::ParticleScene;
use scenes::{DT, Scene, SceneSet};
use testkit::harness::cube;
use vulkan_physics::glam::Vec3;
use vulkan_physics::{Body, Collider, Joint, Stage, World, WorldConfig};

#[test]
#[ignore = "compiles kernels a second time"]
fn meter_finds_the_nine_components_that_a_particle_reads_and_the_six_that_it_writes() {
    const PARTICLES: u32 = 100 * 256;
    let mut world = World::cpu(scenes::config().continuous(false)).unwrap();
    scenes::particles::attractor(PARTICLES, &mut world).unwrap();
    let traffic = StepTraffic::measure(None, &world.snapshot().unwrap()).unwrap();
    let each = traffic.bytes_in(Stage::Particles) / f64::from(PARTICLES);
    // The rest is the pages' and the system's totals.
    assert!((60.0..61.0).contains(&each), "{}", traffic.by_kernel(PARTICLES as usize));
}

#[test]
#[ignore = "compiles every kernel a second time"]
fn step_of_a_box_pile_stays_within_its_budget_of_bytes() {
    let mut world = World::cpu(scenes::config()).unwrap();
    let bodies = Scene::BoxPile.layout(10_000).add_to(&mut world).unwrap().len();
    world.step_many(DT, 300).unwrap();
    let traffic = StepTraffic::measure(None, &world.snapshot().unwrap()).unwrap();
    let each = traffic.bytes() / bodies as f64;
    println!("{each:.0} bytes a body\n{}", traffic.by_kernel(bodies));
    assert!(each <= 11_400.0);
}

#[test]
#[ignore = "compiles every kernel a second time"]
fn sleeping_body_and_its_joint_cost_only_scans_of_flags() {
    const BODIES: u32 = 10_000;
    let mut world = World::cpu(WorldConfig::default()).unwrap();
    let floor = Collider::cuboid(Vec3::new(150.0, 0.5, 150.0));
    let ground = world.add_body(Body::fixed().position(Vec3::NEG_Y * 0.5).collider(floor)).unwrap();
    for index in 0..BODIES {
        let position = Vec3::new((index % 100) as f32 * 1.05, 0.5, (index / 100) as f32 * 1.05);
        let body = world.add_body(cube(position)).unwrap();
        world.add_joint(Joint::ball(ground, body, position)).unwrap();
    }
    world.step_many(DT, 90).unwrap();
    world.add_body(cube(Vec3::Y * 900.0)).unwrap();
    let traffic = StepTraffic::measure(None, &world.snapshot().unwrap()).unwrap();
    // Nine words for the body and its collider, and eight for the joint.
    assert!(traffic.bytes() < 68.0 * f64::from(BODIES), "{}", traffic.by_kernel(BODIES as usize));
}

#[test]
#[ignore = "compiles kernels a second time"]
fn steps_of_a_liquid_and_of_grains_stay_within_their_budgets_of_bytes() {
    for (scene, budget) in [(ParticleScene::Dam, 12_600.0), (ParticleScene::Hourglass, 13_200.0)] {
        let mut world = World::cpu(scenes::config()).unwrap();
        scene.build(1000, &mut world).unwrap();
        world.step_many(DT, 21).unwrap();
        let alive = world.particle_stats(world.particle_systems().next().unwrap()).unwrap().alive;
        let traffic = StepTraffic::measure(None, &world.snapshot().unwrap()).unwrap();
        assert!(traffic.bytes() <= budget * alive as f64, "{}", traffic.by_kernel(alive));
    }
}
