//! Grains against experiment.

use std::f32::consts::TAU;

use testkit::harness::*;
use testkit::tanks::*;
use vulkan_physics::glam::{Vec3, Vec3Swizzles};
use vulkan_physics::*;

/// Lets a cylinder of grains go on rough ground. Returns the slope of their heap in degrees, and the share of its height
/// by which it then sinks in as long again.
fn heap(grains: Grains, steps: u32) -> (f32, f32) {
    let mut sim = Sim::long(config());
    sim.add(Body::fixed().position(Vec3::NEG_Y).collider(Collider::cuboid(Vec3::new(9.0, 1.0, 9.0)).friction(1.0)));
    let id = sim.add_particle_system(ParticleSystem::grains(3000, grains)).unwrap();
    sim.fill_particles(id, &Collider::cylinder(0.4, 0.4), Vec3::Y * 0.4).unwrap();
    sim.run(steps);
    // A cone's mean height is a quarter of its own, and its mean radius half.
    let height = level(&mut sim, id);
    let radius = mean(&sim.read_particles(id).unwrap(), |each| each.position.xz().length());
    sim.run(steps);
    ((height / radius).atan().to_degrees(), 1.0 - level(&mut sim, id) / height)
}

#[test]
fn sand_heaps_at_its_angle_of_repose_and_stays() {
    let (slope, sinking) = heap(Grains::sand(SPACING), 150);
    assert_near(slope, 31.0, 3.0);
    assert_near(sinking, 0.0, 0.001);
}

#[test]
#[ignore = "long; scripts/test --full runs it"]
fn grains_heap_at_any_angle_of_repose_and_stay() {
    for degrees in [15.0f32, 20.0, 25.0, 31.0, 36.0, 41.0, 45.0] {
        let (slope, sinking) = heap(Grains::sand(SPACING).angle_of_repose(degrees.to_radians()), 300);
        assert_near(slope, degrees, 3.0);
        assert_near(sinking, 0.0, 0.001);
    }
}

#[test]
fn hopper_runs_at_beverloos_rate_however_full_it_is() {
    const SIDES: u32 = 32;
    let mut sim = Sim::long(config());
    let outward =
        (0..SIDES).map(|side| side as f32 * TAU / SIDES as f32).map(|angle| Vec3::new(angle.cos(), 0.0, angle.sin()));
    let vertices: Vec<Vec3> = outward.flat_map(|out| [out * 0.2, out * 0.4, out * 0.4 + Vec3::Y * 2.0]).collect();
    let quads = (0..SIDES).flat_map(|side| [0, 1].map(|ring| [3 * side + ring, 3 * ((side + 1) % SIDES) + ring]));
    let triangles: Vec<[u32; 3]> = quads.flat_map(|[a, b]| [[a, b, a + 1], [b, b + 1, a + 1]]).collect();
    sim.add(Body::fixed().collider(Collider::mesh(&vertices, &triangles).friction(0.3)));
    let id = sim
        .add_particle_system(ParticleSystem::grains(6000, Grains::sand(SPACING).angle_of_repose(29f32.to_radians())))
        .unwrap();
    sim.fill_particles(id, &Collider::cylinder(0.8, 0.4), Vec3::Y * 0.8).unwrap();
    let mut drain_after = |steps| {
        sim.run(steps);
        sim.drain_particles(id, &Collider::cuboid(Vec3::splat(20.0)), Vec3::NEG_Y * 20.05).unwrap() as f32
    };
    drain_after(60);
    // For a hole of 0.4 m, which seems narrower by one and a half grains.
    let bulk_density = 0.6 / (0.45 * SPACING.powi(3));
    let beverloo = 0.58 * bulk_density * 9.81f32.sqrt() * (0.4 - 1.5 * 0.95 * SPACING).powf(2.5);
    (0..2).for_each(|_| assert_near(drain_after(60) / beverloo, 1.0, 0.2));
}

#[test]
fn bed_of_grains_carries_a_block_three_times_as_dense() {
    let mut sim = Sim::long(WorldConfig::default());
    add_tank(&mut sim, Vec3::new(0.7, 1.0, 0.7), 0.5);
    let id = add_filled(&mut sim, sand(), Vec3::new(0.7, 0.4, 0.7));
    sim.run(60);
    let top = level(&mut sim, id);
    let lead = Collider::cuboid(Vec3::new(0.2, 0.1, 0.2)).density(7800.0);
    let block = sim.add(Body::dynamic().position(Vec3::new(0.35, top + 0.16, 0.35)).collider(lead));
    sim.run(90);
    let height = sim.get(block).position().y;
    assert_near(height - 0.1, top, SPACING);
    sim.run(60);
    assert_near(sim.get(block).position().y, height, 1e-3);
}

#[test]
fn grain_holds_or_slides_on_a_slope_as_coulomb_says() {
    // The friction is the geometric mean of 0.5 and 0.5.
    for (pull, expected) in [(4.5, 0.0), (6.0, 1.0)] {
        let mut sim = Sim::long(config().gravity(Vec3::new(pull, -10.0, 0.0)));
        sim.add_ground();
        let id = sim.add_particle_system(sand()).unwrap();
        sim.spawn_particles(id, &[Particle::new(Vec3::Y * 0.025)]).unwrap();
        sim.run(30);
        let before = sim.read_particles(id).unwrap()[0].velocity.x;
        sim.run(60);
        let after = sim.read_particles(id).unwrap()[0].velocity.x;
        assert_near(after - before, expected, 0.01);
        assert!(expected > 0.0 || after.abs() < 1e-4);
    }
}

#[test]
fn gravel_sinks_in_water_and_pumice_floats() {
    let mut sim = Sim::long(config());
    add_tank(&mut sim, Vec3::new(0.5, 1.5, 0.5), 0.5);
    let [gravel, pumice] = [(2600.0, 0.3), (400.0, 0.15)].map(|(density, height)| {
        let id = sim.add_particle_system(ParticleSystem::grains(99, Grains::sand(SPACING).density(density))).unwrap();
        sim.fill_particles(id, &Collider::cuboid(Vec3::new(0.15, 0.025, 0.15)), Vec3::new(0.25, height, 0.25)).unwrap();
        id
    });
    add_filled(&mut sim, water(), Vec3::splat(0.5));
    sim.run(240);
    let heights = [gravel, pumice].map(|id| 0.5 * level(&mut sim, id));
    assert!(heights[0] < 0.12 && heights[1] > 0.36, "{heights:?}");
}
