//! The device memory that a step reads and writes, as metered kernels report it.

use benchmarks::gpu::traffic::StepTraffic;
use scenes::{DT, Scene};
use vulkan_physics::{Stage, World};

#[test]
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
    assert!(each <= 10_000.0, "{each:.0} bytes a body, with {:?}\n{}", world.profile(), traffic.by_kernel(bodies));
}
