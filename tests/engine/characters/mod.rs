//! Characters. Most tests lay their cases side by side in one world, a lane each.

mod bodies;
mod terrain;

use std::f32::consts::FRAC_PI_2;

use scenes::Random;
use testkit::harness::*;
use testkit::props::*;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::*;

/// The height of a person's centre above their feet.
const MIDDLE: f32 = 0.9;

fn person(feet: Vec3) -> Character {
    Character::capsule(0.6, 0.3).position(feet + Vec3::Y * MIDDLE)
}

fn lane(index: usize) -> Vec3 {
    Vec3::Z * (5.0 * index as f32 - 90.0)
}

fn walker(sim: &mut Sim, character: Character, velocity: Vec3) -> CharacterId {
    let id = sim.add_character(character).unwrap();
    walk(sim, id, velocity);
    id
}

fn walk(sim: &mut Sim, id: CharacterId, velocity: Vec3) {
    sim.character_mut(id).unwrap().set_walk_velocity(velocity).unwrap();
}

fn read(sim: &Sim, id: CharacterId) -> CharacterRef<'_> {
    sim.character(id).unwrap()
}

fn feet(sim: &Sim, id: CharacterId) -> Vec3 {
    read(sim, id).position() - Vec3::Y * read(sim, id).height() / 2.0
}

/// A ramp that rises along X from `foot`.
fn ramp(foot: Vec3, degrees: f32, length: f32, build: Build) -> Body {
    let rotation = Quat::from_rotation_z(degrees.to_radians());
    fixed(foot + rotation * Vec3::new(length / 2.0, -0.5, 0.0), build.block(length, 1.0, 4.0)).rotation(rotation)
}

/// Steps that rise along X from `foot`, and a landing 20 m long.
fn add_stairs(sim: &mut Sim, foot: Vec3, count: u32, [rise, run]: [f32; 2], build: Build) {
    for step in 0..count {
        let length = 20.0 + run * (count - step) as f32;
        let center = Vec3::new(run * step as f32 + length / 2.0, rise * (step as f32 + 0.5), 0.0);
        sim.add(fixed(foot + center, build.block(length, rise, 4.0)));
    }
}

#[test]
fn its_up_is_its_bodys_and_facing_blasts_and_teleports_work() {
    on_both(config().gravity(Vec3::NEG_Z * G), |sim| {
        let upright = Quat::from_rotation_x(FRAC_PI_2);
        sim.add(fixed(Vec3::NEG_Z * 0.5, block(100.0, 100.0, 1.0)));
        sim.add(fixed(Vec3::new(3.0, 0.0, 0.1), block(4.0, 4.0, 0.2)));
        let id = walker(sim, Character::capsule(0.6, 0.3).position(Vec3::Z * MIDDLE).rotation(upright), Vec3::X * 3.0);
        let body = read(sim, id).body();
        for step in 0..40 {
            sim.body_mut(body).unwrap().set_rotation(Quat::from_rotation_z(step as f32) * upright).unwrap();
            sim.run(1);
            assert!(read(sim, id).is_grounded());
        }
        assert_close(read(sim, id).position(), Vec3::new(2.0, 0.0, MIDDLE + 0.2), 0.03);

        walk(sim, id, Vec3::ZERO);
        sim.character_mut(id).unwrap().teleport(Vec3::new(-9.0, 0.0, MIDDLE)).unwrap();
        assert!(!read(sim, id).is_grounded());
        sim.run(5);
        assert_close(read(sim, id).position(), Vec3::new(-9.0, 0.0, MIDDLE), 0.002);
        sim.body_mut(body).unwrap().apply_impulse(Vec3::new(0.0, 4.0, G / 2.0) * 80.0).unwrap();
        sim.run(70);
        assert_close(read(sim, id).position(), Vec3::new(-9.0, 4.0, MIDDLE), 0.1);
    });
}

#[test]
fn bad_values_and_edits_that_would_break_a_character_are_refused() {
    let mut sim = Sim::cpu(config());
    let id = sim.add_character(person(Vec3::ZERO)).unwrap();
    let (body, collider) = (read(&sim, id).body(), read(&sim, id).collider());
    let before = sim.hash();
    for (character, name) in [
        (Character::capsule(0.6, 0.0), "the character's radius"),
        (Character::capsule(-1.0, 0.3), "the character's half height"),
        (person(Vec3::NAN), "the character's position"),
        (person(Vec3::ZERO).step_height(f32::INFINITY), "the character's step height"),
        (person(Vec3::ZERO).max_slope(45.0), "the character's max_slope, in radians"),
        (person(Vec3::ZERO).mass(0.0), "the character's mass"),
        (person(Vec3::ZERO).strength(-1.0), "the character's strength"),
    ] {
        assert_names(sim.add_character(character), name);
    }
    assert_names(sim.character_mut(id).unwrap().set_walk_velocity(Vec3::NAN), "the walk velocity");
    assert_names(sim.character_mut(id).unwrap().jump(-1.0), "the jump's speed");
    assert_names(sim.character_mut(id).unwrap().set_height(0.5), "the character's height");
    assert_names(sim.character_mut(id).unwrap().teleport(Vec3::INFINITY), "position");
    for refused in [
        sim.body_mut(body).unwrap().set_kind(BodyKind::Fixed),
        sim.body_mut(body).unwrap().set_locked_axes(Axes::NONE),
        sim.body_mut(body).unwrap().add_collider(block(1.0, 1.0, 1.0)).map(drop),
        sim.collider_mut(collider).unwrap().set_sensor(true),
        sim.collider_mut(collider).unwrap().set_offset(Vec3::X),
        sim.remove_collider(collider),
        sim.add_vehicle(Vehicle::new(body).wheel(Wheel::new(Vec3::ZERO, 0.3))).map(drop),
    ] {
        assert!(matches!(refused, Err(Error::OnCharacter { .. })), "{refused:?}");
    }
    assert_eq!(sim.hash(), before);
    assert!(matches!(sim.vehicle(VehicleId::from_bits(id.to_bits())), Err(Error::StaleVehicle(_))));
    sim.remove_body(body).unwrap();
    assert_eq!(sim.remove_character(id), Err(Error::StaleCharacter(id)));
    sim.run(1);
}
