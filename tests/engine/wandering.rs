//! Characters that walk at random through a generated level.

use scenes::Random;
use testkit::harness::*;
use testkit::props::*;
use vulkan_physics::glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use vulkan_physics::*;

const SPEED: f32 = 4.0;
const PITCH: f32 = 2.5;

/// A walled field of bumps, with stairs, ramps and tumbled blocks of every build. Returns how far it reaches.
fn add_level(sim: &mut Sim, side: u32, random: &mut Random) -> f32 {
    let (reach, points) = (0.5 * PITCH * side as f32, 3 * side + 1);
    let heights = Vec::from_iter((0..points * points).map(|_| random.between(0.0, 0.25)));
    sim.add(fixed(Vec3::ZERO, Collider::heightfield(points, points, &heights, Vec2::splat(2.0 * reach))));
    add_room(sim, reach, Walls::Triangles, |wall| wall);
    for index in 0..side * side / 3 {
        let (place, build) = (random.vector(reach).with_y(0.0), Build::ALL[random.word() as usize % 3]);
        let facing = Quat::from_rotation_y(random.between(-3.0, 3.0));
        let mut add = |position, rotation, collider| _ = sim.add(fixed(position, collider).rotation(rotation));
        match index % 3 {
            0 => (0..6)
                .map(|tier| tier as f32)
                .for_each(|tier| add(place + Vec3::Y * 0.22 * tier, facing, build.block(3.6 - 0.6 * tier, 0.44, 1.5))),
            1 => add(place, facing * Quat::from_rotation_z(random.between(0.2, 1.2)), build.block(3.0, 0.3, 2.0)),
            _ => add(place, random.rotation(), build.block(1.0, 0.7, 0.4)),
        }
    }
    reach
}

fn walk(sim: &mut Sim, id: CharacterId, angle: f32) {
    let heading = Vec2::from_angle(angle) * SPEED;
    sim.character_mut(id).unwrap().set_walk_velocity(Vec3::new(heading.x, 0.0, heading.y)).unwrap();
}

/// None may fall through, stick, or go faster than it walks and has fallen.
fn wander(sim: &mut Sim, side: u32, steps: u32) {
    let mut random = Random(side.into());
    let reach = add_level(sim, side, &mut random);
    let mut walkers = Vec::new();
    for index in 0..side * side {
        let place = (Vec2::new((index % side) as f32, (index / side) as f32) + 0.5) * PITCH - reach;
        let character = Character::capsule(0.6, 0.3).position(Vec3::new(place.x, 2.6, place.y));
        walkers.push((sim.add_character(character).unwrap(), 2.6f32));
    }
    for step in 0..steps {
        for (id, _) in walkers.iter().skip(step as usize % 6).step_by(6).filter(|_| step % 60 < 6) {
            walk(sim, *id, random.between(0.0, 6.3));
        }
        sim.run(1);
        for (id, top) in &mut walkers {
            let character = sim.character(*id).unwrap();
            let (position, velocity) = (character.position(), character.velocity());
            // A steep face turns its walk aside as it falls, and another may shove it with the speed of a fall of its own.
            let most = (1.4 * SPEED * SPEED + 2.0 * G * (*top - position.y).max(0.0)).sqrt();
            assert!(position.y > 0.88 && position.xz().abs().max_element() < reach - 0.28, "{step}: {character:?}");
            assert!(velocity.xz().length() < most, "{step}: {character:?} at {velocity}");
            assert!(character.is_grounded() || velocity.y < 0.5, "{step}: {character:?} at {velocity}");
            *top = if character.is_grounded() { position.y } else { top.max(position.y) };
        }
    }

    let places = |sim: &Sim| Vec::from_iter(sim.characters().map(|character| character.position()));
    let (start, mut is_free) = (places(sim), vec![false; walkers.len()]);
    for (id, _) in &walkers {
        let body = sim.character(*id).unwrap().body();
        sim.body_mut(body).unwrap().set_groups(2, 1).unwrap();
    }
    for turn in 0..8 {
        walkers.iter().for_each(|(id, _)| walk(sim, *id, 2.36 * turn as f32));
        sim.run(12);
        places(sim).iter().enumerate().for_each(|(at, place)| is_free[at] |= place.distance(start[at]) > 0.3);
    }
    assert_eq!(is_free.iter().position(|is_free| !is_free).map(|at| start[at]), None);
}

#[test]
fn some_wander_for_seconds() {
    on_both(config(), |sim| wander(sim, 6, 200));
    wander(&mut Sim::cpu(config()), 14, 600);
}

#[test]
#[ignore = "long; scripts/test --full runs it"]
fn a_thousand_wander_for_a_minute() {
    wander(&mut Sim::cpu(config()), 32, 3600);
}
