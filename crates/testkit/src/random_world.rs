//! Seeded random bodies and edits, of every sort that the engine has.

use vulkan_physics::glam::{Vec2, Vec3};
use vulkan_physics::{
    Axes, Body, BodyId, BodyKind, Collider, Emitter, ForceField, Joint, Particle, ParticleSystem, World,
};

use scenes::Random;

fn collider(random: &mut Random) -> Collider {
    let size = if random.word().is_multiple_of(40) { 3.0 } else { random.between(0.1, 0.7) };
    let shape = match random.word() % 7 {
        0 | 1 => Collider::sphere(size),
        2 => Collider::capsule(size, 0.5 * size),
        3 => Collider::cylinder(0.7 * size, size),
        4 => Collider::convex_hull(&[(); 12].map(|()| random.vector(size))),
        _ => Collider::cuboid((Vec3::ONE + random.vector(0.6)) * size).rotation(random.rotation()),
    };
    shape
        .events(random.word().is_multiple_of(3))
        .sensor(random.word().is_multiple_of(15))
        .friction(random.between(0.0, 1.0))
        .restitution(random.between(-2.0, 1.0).max(0.0))
}

/// A body of any kind, somewhere within `reach` of the origin.
pub fn body(random: &mut Random, reach: f32) -> Body {
    let moving =
        |body: Body, random: &mut Random| body.linear_velocity(random.vector(3.0)).angular_velocity(random.vector(3.0));
    let body = match random.word() % 16 {
        0 => Body::fixed(),
        1 => moving(Body::kinematic(), random),
        2 => Body::dynamic().lock_axes(Axes::ROTATION_X | Axes::TRANSLATION_Z),
        3 => moving(Body::dynamic(), random).linear_damping(2.0).angular_damping(5.0).gravity_scale(0.3),
        4 => Body::dynamic().linear_velocity(random.vector(60.0)).angular_velocity(random.vector(30.0)),
        _ => moving(Body::dynamic(), random),
    };
    let body = body.position(random.vector(reach)).rotation(random.rotation()).user_data(random.word());
    match random.word() % 16 {
        0 => body,
        1 | 2 => (0..3).fold(body, |body, _| body.collider(collider(random).offset(random.vector(0.6)))),
        _ => body.collider(collider(random)),
    }
}

fn hills(random: &mut Random, reach: f32) -> Body {
    let blank = if random.word().is_multiple_of(2) {
        Body::fixed()
    } else {
        Body::kinematic().angular_velocity(random.vector(1.0))
    };
    blank.rotation(random.rotation()).collider(Collider::heightfield(
        9,
        7,
        &[(); 63].map(|()| random.between(-0.3, 0.3)),
        Vec2::splat(reach),
    ))
}

fn joint(world: &World, random: &mut Random, a: BodyId) -> Option<Joint> {
    let b = world.bodies().nth(random.word() as usize % 100).filter(|body| body.id() != a)?.id();
    let anchor = random.vector(0.5);
    let axis = random.vector(1.0);
    let joint = match random.word() % 5 {
        0 => Joint::ball(a, b, anchor).cone_limit(0.5).twist_limits(-0.1, 0.4),
        1 => Joint::hinge(a, b, anchor, axis).limits(-0.2, 0.2).motor(1.0, 50.0),
        2 => Joint::slider(a, b, anchor, axis).spring(2.0, 0.1).rest(0.2),
        3 => Joint::distance(a, b, anchor, axis).rest(2.0),
        _ => Joint::fixed(a, b),
    };
    // In the bodies' own frames, since a world's poses may not have been read back.
    let joint = joint
        .local_frames(anchor, random.rotation(), axis, random.rotation())
        .collide_connected(random.word().is_multiple_of(4));
    Some(joint.break_force(random.between(0.0, 3e6)))
}

pub fn fill(world: &mut World, seed: u64, bodies: u32, reach: f32) {
    let mut random = Random(seed);
    for _ in 0..bodies {
        world.add_body(body(&mut random, reach)).unwrap();
    }
    if bodies >= 100 {
        world.add_body(hills(&mut random, reach)).unwrap();
    }
}

/// Makes a few edits that depend on the seed and the ids alone, and never on what has been read back.
pub fn edit(world: &mut World, seed: u64, reach: f32) {
    let mut random = Random(seed);
    for _ in 0..random.word() % 8 {
        let ids: Vec<BodyId> = world.bodies().map(|body| body.id()).collect();
        let action = random.word() % 18;
        let vector = random.vector(reach);
        let rotation = random.rotation();
        if action < 2 || ids.is_empty() {
            world.add_body(body(&mut random, reach)).unwrap();
            continue;
        }
        let id = ids[random.word() as usize % ids.len()];
        let kind = world.body(id).unwrap().kind();
        let first_collider = world.body(id).unwrap().colliders().next();
        let is_level =
            first_collider.is_some_and(|id| world.collider(id).unwrap().shape() == vulkan_physics::Shape::Mesh);
        if action == 14
            && let Some(joint) = joint(world, &mut random, id)
        {
            world.add_joint(joint).unwrap();
        }
        let mut body = world.body_mut(id).unwrap();
        match action {
            2 | 3 => world.remove_body(id),
            4 => body.set_position(vector),
            5 => body.set_rotation(rotation),
            15 => body.add_collider(collider(&mut random)).map(drop),
            16 => body.set_groups(random.word() as u32 % 4, random.word() as u32 % 4),
            17 => first_collider.map_or(Ok(()), |collider| world.remove_collider(collider)),
            6 if !is_level => {
                body.set_kind([BodyKind::Dynamic, BodyKind::Kinematic, BodyKind::Fixed][random.word() as usize % 3])
            }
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

fn field(random: &mut Random, reach: f32) -> ForceField {
    match random.word() % 4 {
        0 => ForceField::point(random.vector(reach), random.between(-1.0, 1.0)),
        1 => ForceField::wind(random.vector(5.0), random.between(0.0, 0.1)),
        2 => ForceField::vortex(random.vector(reach), random.vector(1.0), random.between(-1.0, 1.0)),
        _ => ForceField::turbulence(random.between(0.0, 0.2), 2.0),
    }
}

fn particle(random: &mut Random, reach: f32) -> Particle {
    let moving = Particle::new(random.vector(reach)).velocity(random.vector(20.0)).angular_velocity(random.vector(9.0));
    moving.rotation(random.rotation()).mass(random.between(0.001, 0.1)).lifetime(random.between(0.01, 0.5))
}

fn emitter(world: &World, random: &mut Random, reach: f32) -> Emitter {
    let emitter = Emitter::new(particle(random, 1.0), random.between(0.0, 900.0)).burst(random.word() as u32 % 200);
    let emitter =
        emitter.sphere(reach).cone(random.between(0.0, 3.0)).radius_range(0.01, 0.2).lifetime_range(0.05, 0.6);
    world.bodies().nth(random.word() as usize % 60).iter().fold(emitter, |emitter, body| emitter.attached_to(body.id()))
}

/// Makes one such edit to the particle systems. Only those without emitters are spawned into, and never near to full.
pub fn edit_particles(world: &mut World, seed: u64, reach: f32) {
    let random = &mut Random(!seed);
    let ids: Vec<_> = world.particle_systems().collect();
    let action = random.word() % 12;
    let chosen = ids.get(random.word() as usize % 5).copied();
    match (action, chosen) {
        (0..=3, None) => {
            let emits = random.word().is_multiple_of(2);
            let mut system = ParticleSystem::new(if emits { random.word() as u32 % 600 } else { 3000 })
                .restitution(0.4)
                .damping(0.2);
            system = system.collide_with_bodies(action < 3).die_on_impact(action == 0).bounds(
                Vec3::splat(-reach),
                Vec3::splat(9.0),
                0.5,
            );
            system = (0..2).fold(system, |system, _| system.field(field(random, reach)));
            system = (0..2 * u32::from(emits)).fold(system, |system, _| system.emitter(emitter(world, random, reach)));
            world
                .add_particle_system(if random.word().is_multiple_of(2) { system.flakes(1.2) } else { system })
                .unwrap();
        }
        (0, Some(id)) => world.remove_particle_system(id).unwrap(),
        (1..=3, Some(id)) => world.set_force_field(id, 1, field(random, reach)).unwrap(),
        (_, Some(id)) => {
            let has_emitters = world.set_emitter(id, 1, emitter(world, random, reach)).is_ok();
            if !has_emitters {
                world
                    .spawn_particles(id, &(0..random.word() % 150).map(|_| particle(random, reach)).collect::<Vec<_>>())
                    .unwrap();
            }
        }
        _ => {}
    }
}
