//! Seeded random bodies and edits, of every sort that the engine has.

use vulkan_physics::glam::Vec3;
use vulkan_physics::{Axes, Body, BodyId, BodyKind, Collider, World};

use crate::random::Random;

fn collider(random: &mut Random) -> Collider {
    let size = if random.word().is_multiple_of(40) { 3.0 } else { random.between(0.1, 0.7) };
    let shape = match random.word() % 2 {
        0 => Collider::sphere(size),
        _ => Collider::cuboid((Vec3::ONE + random.vector(0.6)) * size).rotation(random.rotation()),
    };
    shape.friction(random.between(0.0, 1.0)).restitution(random.between(-2.0, 1.0).max(0.0))
}

/// Somewhere within `reach` of the origin.
pub fn body(random: &mut Random, reach: f32) -> Body {
    let moving =
        |body: Body, random: &mut Random| body.linear_velocity(random.vector(3.0)).angular_velocity(random.vector(3.0));
    let body = match random.word() % 16 {
        0 => Body::fixed(),
        1 => moving(Body::kinematic(), random),
        2 => Body::dynamic().lock_axes(Axes::ROTATION_X | Axes::TRANSLATION_Z),
        3 => moving(Body::dynamic(), random).linear_damping(2.0).angular_damping(5.0).gravity_scale(0.3),
        _ => moving(Body::dynamic(), random),
    };
    let body = body.position(random.vector(reach)).rotation(random.rotation()).user_data(random.word());
    match random.word() % 16 {
        0 => body,
        1 | 2 => (0..3).fold(body, |body, _| body.collider(collider(random).offset(random.vector(0.6)))),
        _ => body.collider(collider(random)),
    }
}

pub fn fill(world: &mut World, seed: u64, bodies: u32, reach: f32) {
    let mut random = Random(seed);
    (0..bodies).for_each(|_| _ = world.add_body(body(&mut random, reach)).unwrap());
}

/// Makes a few edits that depend on the seed and the ids alone, and never on what has been read back.
pub fn edit(world: &mut World, seed: u64, reach: f32) {
    let mut random = Random(seed);
    for _ in 0..random.word() % 8 {
        let ids: Vec<BodyId> = world.bodies().map(|body| body.id()).collect();
        let (action, vector, rotation) = (random.word() % 14, random.vector(reach), random.rotation());
        if action < 2 || ids.is_empty() {
            world.add_body(body(&mut random, reach)).unwrap();
            continue;
        }
        let id = ids[random.word() as usize % ids.len()];
        let kind = world.body(id).unwrap().kind();
        let mut body = world.body_mut(id).unwrap();
        match action {
            2 | 3 => world.remove_body(id),
            4 => body.set_position(vector),
            5 => body.set_rotation(rotation),
            6 => body.set_kind([BodyKind::Dynamic, BodyKind::Kinematic, BodyKind::Fixed][random.word() as usize % 3]),
            _ if kind == BodyKind::Kinematic => body.move_to(vector, rotation),
            7 if kind == BodyKind::Dynamic => body.set_linear_velocity(vector),
            8 if kind == BodyKind::Dynamic => body.set_angular_velocity(vector),
            9 => body.apply_force_at(vector * 100.0, Vec3::ZERO),
            10 => body.apply_impulse_at(vector * 10.0, Vec3::ONE),
            11 => body.apply_torque(vector * 100.0),
            _ => body.apply_impulse(vector * 10.0),
        }
        .unwrap();
    }
}
