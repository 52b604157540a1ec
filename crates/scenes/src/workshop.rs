//! Characters, cars and machines, whose orders wait for their steps.

use vulkan_physics::glam::{Quat, Vec2, Vec3};
use vulkan_physics::{Axes, Body, BodyId, Character, Collider, Joint, Result, Spring, Vehicle, Wheel, World};

use crate::Random;

fn part(world: &mut World, position: Vec3) -> Result<BodyId> {
    world.add_body(Body::dynamic().position(position).mass(4.0).collider(Collider::cuboid(Vec3::splat(0.15))))
}

/// A driven arm, which turns a gear by its hinge; a sprung platform; and two weights on a pulley.
fn add_machines(world: &mut World, ground: BodyId, at: Vec3, first: u64, random: &mut Random) -> Result<()> {
    let places = [0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0].map(|x| at + Vec3::X * x);
    let mut parts = Vec::new();
    for place in places {
        parts.push(part(world, place)?);
    }
    let shoulder = Joint::hinge(ground, parts[0], places[0], Vec3::X).drive(Quat::IDENTITY, 6.0, 1.0, 90.0);
    let elbow = Joint::ball(parts[0], parts[1], places[0].midpoint(places[1])).cone_limit(1.0);
    let arm = [world.add_joint(shoulder)?, world.add_joint(elbow.drive(Quat::IDENTITY, 9.0, 0.7, 30.0))?];
    for step in [2, 9, 30] {
        world.at_step(first + step)?.set_drive_targets(&arm, &[random.rotation(), random.rotation()])?;
    }
    world.add_joint(Joint::hinge(ground, parts[2], places[2], Vec3::Z))?;
    world.add_joint(Joint::gear(parts[0], parts[2], Vec3::X, Vec3::Z, -2.0))?;
    world.add_joint(Joint::slider(ground, parts[3], places[3], Vec3::Z))?;
    world.add_joint(Joint::rack(parts[2], parts[3], Vec3::Z, Vec3::Z, 0.05))?;
    let platform = Joint::six_axis(ground, parts[4], places[4] + Vec3::Z * 0.1)
        .axis_drive(Axes::TRANSLATION_Y, 0.2, 0.0, Spring::hertz(2.0, 0.5), 900.0)
        .range(Axes::ROTATION_X | Axes::ROTATION_Z, 0.0, 0.2)
        .soft_range(Axes::TRANSLATION_Z, -0.01, 0.01, Spring::force(500.0, 20.0));
    world.add_joint(platform)?;
    let ends = [places[5], places[6]];
    world.add_joint(Joint::pulley(parts[5], parts[6], ends, ends.map(|end| end + Vec3::Y * 3.0), 1.5)).map(drop)
}

/// A weight that is dropped on a light crate, and another on a welded bracket.
fn add_loads(world: &mut World, ground: BodyId, at: Vec3, random: &mut Random) -> Result<()> {
    let weight = |position, mass| Body::dynamic().position(position).mass(mass).collider(Collider::sphere(0.15));
    part(world, at + Vec3::Y * 0.15)?;
    world.add_body(weight(at + Vec3::Y * 0.6, random.between(40.0, 400.0)))?;
    let arm = part(world, at + Vec3::Y * 1.5)?;
    let load = world.add_body(weight(at + Vec3::new(0.0, 1.5, 0.5), random.between(10.0, 100.0)))?;
    world.add_joint(Joint::fixed(ground, arm))?;
    world.add_joint(Joint::fixed(arm, load)).map(drop)
}

pub fn build(lanes: impl Iterator<Item = Vec3>, world: &mut World) -> Result<()> {
    let (mut random, first) = (Random(12), world.next_step());
    let floor = Collider::cuboid(Vec3::new(200.0, 0.5, 5000.0));
    let ground = world.add_body(Body::fixed().position(Vec3::NEG_Y * 0.5).collider(floor))?;
    for origin in lanes {
        let heights = [(); 16].map(|()| random.between(0.0, 0.25));
        world.add_body(Body::fixed().position(origin).collider(Collider::heightfield(
            4,
            4,
            &heights,
            Vec2::splat(3.0),
        )))?;
        let step = Collider::cuboid(Vec3::new(0.4, 0.25, 0.5));
        world.add_body(Body::fixed().position(origin + Vec3::new(2.2, 0.0, 1.0)).collider(step))?;
        part(world, origin + Vec3::new(1.0, 0.45, 1.0))?;

        let walker = Character::capsule(0.6, 0.3).position(origin + Vec3::new(0.2, 1.17, 1.0)).events(true);
        let walker = world.add_character(walker)?;
        world.character_mut(walker)?.set_walk_velocity(Vec3::X * 4.0 + random.vector(0.5))?;
        world.at_step(first + 12)?.character_mut(walker)?.set_height(1.2)?;
        world.at_step(first + 35)?.character_mut(walker)?.jump(3.0)?;
        world.at_step(first + 50)?.character_mut(walker)?.set_walk_velocity(Vec3::ZERO)?;

        let chassis = Body::dynamic().position(origin + Vec3::new(-0.5, 0.6, -0.5)).mass(150.0);
        let chassis = world.add_body(chassis.collider(Collider::cuboid(Vec3::new(0.8, 0.1, 0.4))))?;
        let wheel = |(x, z): (f32, f32)| Wheel::new(Vec3::new(x, -0.1, z), 0.2).steers(x > 0.0).driven(x < 0.0);
        let wheels = [(0.6, -0.5), (0.6, 0.5), (-0.6, -0.5), (-0.6, 0.5)].map(wheel);
        let cart = wheels.into_iter().fold(Vehicle::new(chassis), Vehicle::wheel).anti_roll(0, 1, 0.5);
        let cart = world.add_vehicle(cart)?;
        world.vehicle_mut(cart)?.set_controls(80.0, 0.0, random.between(-0.3, 0.3))?;
        world.at_step(first + 45)?.vehicle_mut(cart)?.set_controls(0.0, 60.0, 0.0)?;

        add_machines(world, ground, origin + Vec3::new(-1.0, 2.6, -1.5), first, &mut random)?;
        add_loads(world, ground, origin + Vec3::new(3.0, 0.0, -1.0), &mut random)?;
    }
    Ok(())
}
