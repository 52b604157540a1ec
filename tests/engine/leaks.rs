//! Liquids and grains stay on their side of a surface, however fast they or it may be.

use testkit::harness::*;
use testkit::tanks::*;
use vulkan_physics::glam::Vec3;
use vulkan_physics::*;

/// Throws a crowd in all directions inside a mesh of an octahedron, and requires all to stay there.
fn assert_spray_stays_inside(sim: &mut Sim, system: ParticleSystem, holder: Body, speed: f32, steps: u32) {
    let corners = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z].map(|corner| 0.8 * corner);
    let octahedron: Vec<[u32; 3]> = (0..8).map(|face| [0, 1, 2].map(|axis| axis + 3 * (face >> axis & 1))).collect();
    let mut random = scenes::Random(3);
    let spray: Vec<Particle> =
        (0..300).map(|_| Particle::new(random.vector(0.25)).velocity(random.vector(1.0).normalize() * speed)).collect();
    let holder = sim.add(holder.collider(Collider::mesh(&corners, &octahedron).friction(0.0)));
    let id = sim.add_particle_system(system).unwrap();
    sim.spawn_particles(id, &spray).unwrap();
    sim.run(steps);
    let (origin, inward) = (sim.get(holder).position(), sim.get(holder).rotation().inverse());
    let is_inside = |each: &&ParticleState| (inward * (each.position - origin)).abs().element_sum() < 0.8;
    assert_eq!(sim.read_particles(id).unwrap().iter().filter(is_inside).count(), 300, "at {speed} m/s");
}

fn tumbling() -> Body {
    Body::kinematic().linear_velocity(Vec3::X * 20.0).angular_velocity(Vec3::new(3.0, 5.0, 8.0))
}

#[test]
fn spray_stays_inside_a_mesh_at_any_speed() {
    for (holder, speed) in [(Body::fixed(), 30.0), (Body::fixed(), 400.0), (tumbling(), 0.0), (tumbling(), 150.0)] {
        for system in [water(), sand()] {
            assert_spray_stays_inside(&mut Sim::cpu(config()), system, holder.clone(), speed, 30);
        }
    }
}

#[test]
fn spray_is_put_back_alike_on_both() {
    for (system, holder) in [(water(), tumbling()), (sand(), Body::fixed())] {
        on_both(config(), |sim| assert_spray_stays_inside(sim, system.clone(), holder.clone(), 300.0, 3));
    }
}

#[test]
fn particle_at_rest_is_not_knocked_through_a_thin_plate() {
    let corners = [Vec3::new(0.0, -9.0, -9.0), Vec3::new(0.0, 9.0, -9.0), Vec3::Z * 9.0];
    let plates = [Collider::cuboid(Vec3::new(0.002, 9.0, 9.0)), Collider::mesh(&corners, &[[0, 1, 2]])];
    for (system, plate) in
        [water(), sand()].into_iter().flat_map(|system| plates.clone().map(|plate| (system.clone(), plate)))
    {
        let mut sim = Sim::cpu(weightless());
        sim.add(Body::fixed().collider(plate));
        let id = sim.add_particle_system(system).unwrap();
        // Each target is beyond the reach of a wall, and has a bullet of its own speed.
        let pair = |index: u32| {
            let (target, speed) = (Vec3::new(-0.095, 0.0, 0.2 * index as f32 - 4.0), 20.0 + 3.0 * index as f32);
            [Particle::new(target), Particle::new(target - Vec3::X * 0.055).velocity(Vec3::X * speed)]
        };
        sim.spawn_particles(id, &(0..40).flat_map(pair).collect::<Vec<_>>()).unwrap();
        sim.run(5);
        assert_eq!(sim.read_particles(id).unwrap().iter().filter(|each| each.position.x > 0.0).count(), 0);
    }
}
