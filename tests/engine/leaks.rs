//! Liquids and grains stay on their side of a surface, however hard they are thrown or pressed.

use std::f32::consts::FRAC_PI_4;

use testkit::harness::*;
use testkit::tanks::*;
use vulkan_physics::glam::{Quat, Vec3};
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

/// A mesh in the plane of the origin that faces along an axis.
fn sheet(axis: usize) -> Collider {
    let [across, up] = [1, 2].map(|next| 9.0 * Vec3::AXES[(axis + next) % 3]);
    Collider::mesh(&[-across - up, across - up, up], &[[0, 1, 2]])
}

fn assert_plate_stops_knocked_particles(sim: &mut Sim, system: ParticleSystem, plate: Collider, speed: f32) {
    let plate = sim.add(Body::kinematic().linear_velocity(Vec3::NEG_X * speed).collider(plate));
    let id = sim.add_particle_system(system).unwrap();
    // They lie beyond the reach of a wall, so nothing touches the plate until a slanted bat has flown past it.
    let row: Vec<_> = (0..20).map(|index| Particle::new(Vec3::new(-0.11, 0.0, 0.15 * index as f32 - 1.5))).collect();
    sim.spawn_particles(id, &row).unwrap();
    let bat = Body::kinematic().position(Vec3::new(-0.13, -0.1, 0.0)).rotation(Quat::from_rotation_z(FRAC_PI_4));
    sim.add(bat.linear_velocity(Vec3::Y * 120.0).collider(Collider::cuboid(Vec3::new(0.03, 0.03, 2.0))));
    sim.run(1);
    let limit = sim.get(plate).position().x;
    let nearest = sim.read_particles(id).unwrap().iter().map(|each| each.position.x - limit).fold(f32::MIN, f32::max);
    assert!((-SPACING..0.0).contains(&nearest), "{nearest}");
}

#[test]
fn particle_at_rest_is_not_knocked_through_a_thin_plate_that_stands_or_nears() {
    for plate in [Collider::cuboid(Vec3::new(0.002, 9.0, 9.0)), sheet(0)] {
        for (system, speed) in [(water(), 0.0), (water(), 3.0), (sand(), 0.0), (sand(), 3.0)] {
            assert_plate_stops_knocked_particles(&mut Sim::long(weightless()), system, plate.clone(), speed);
        }
    }
}

#[test]
fn crate_that_slams_onto_a_puddle_presses_none_of_it_through_a_mesh_floor() {
    for (system, speed) in [(water(), 6.0), (water(), 15.0), (sand(), 30.0)] {
        on_both(config(), |sim| {
            sim.add(Body::fixed().collider(sheet(1)));
            let id = add_filled(sim, system.clone(), Vec3::new(0.6, 0.1, 0.6));
            let block = Collider::cuboid(Vec3::splat(0.25)).density(8000.0);
            sim.add(
                Body::dynamic().position(Vec3::new(0.3, 0.4, 0.3)).linear_velocity(Vec3::NEG_Y * speed).collider(block),
            );
            sim.run(5);
            let is_beneath = |each: &&ParticleState| each.position.y < 0.0 && each.position.length() < 3.0;
            assert_eq!(sim.read_particles(id).unwrap().iter().filter(is_beneath).count(), 0);
        });
    }
}
