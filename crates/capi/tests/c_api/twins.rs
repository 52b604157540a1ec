//! Builds what `tests/c/twins.c` does, from Rust. The hash covers every setting, so equal hashes show that each field
//! of each definition goes where it should, and that C's defaults are Rust's.

use vulkan_physics::glam::{Quat, Vec2, Vec3, vec3};
use vulkan_physics::*;

use crate::programs::{Program, in_crate};

const TURN: Quat = Quat::from_xyzw(0.0, 0.6, 0.0, 0.8);
const TILT: Quat = Quat::from_xyzw(0.28, 0.0, 0.0, 0.96);
const CORNERS: [Vec3; 4] = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
const FACES: [[u32; 3]; 4] = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];

fn ball_at(world: &mut World, x: f32) -> Result<BodyId> {
    world.add_body(Body::dynamic().position(vec3(x, 1.0, 0.0)).collider(Collider::sphere(0.5)))
}

fn bodies(world: &mut World) -> Result<()> {
    let rich = Collider::capsule(0.2, 0.3)
        .offset(vec3(0.1, 0.2, 0.3))
        .rotation(TURN)
        .density(700.0)
        .friction(0.7)
        .restitution(0.2)
        .friction_combine(Combine::Min)
        .restitution_combine(Combine::Multiply)
        .rolling_resistance(0.02)
        .surface_velocity(Vec3::X)
        .one_way(Vec3::Y)
        .impact_events(3.0)
        .groups(5, 7)
        .draw_key(9)
        .events(true);
    let body = Body::dynamic()
        .position(vec3(1.0, 2.0, 3.0))
        .rotation(TILT)
        .linear_velocity(Vec3::X)
        .angular_velocity(Vec3::Z)
        .collider(rich)
        .collider(Collider::cylinder(0.4, 0.1))
        .collider(Collider::convex_hull(&CORNERS).scale(vec3(1.0, 2.0, 1.0)))
        .collider(Collider::cone(0.3, 0.2))
        .collider(Collider::sphere(2.0).sensor(true))
        .mass(12.0)
        .center_of_mass(vec3(0.0, 0.1, 0.0))
        .inertia(vec3(2.0, 3.0, 4.0), TURN)
        .constant_force(vec3(0.0, 5.0, 0.0))
        .constant_torque(vec3(0.0, 0.0, 2.0))
        .linear_damping(0.1)
        .angular_damping(0.3)
        .gravity_scale(0.8)
        .lock_axes(Axes::TRANSLATION_Z | Axes::ROTATION_X)
        .user_data(77);
    world.add_body(body)?;
    let level = Body::fixed()
        .collider(Collider::heightfield(3, 2, &[0.0, 0.1, 0.2, 0.3, 0.4, 0.5], Vec2::new(20.0, 30.0)))
        .collider(Collider::mesh(&CORNERS, &FACES).two_sided(true))
        .collider(Collider::cuboid(Vec3::splat(0.5)).water(900.0, 2.0));
    world.add_bodies(&[level, Body::kinematic().enabled(false)]).map(drop)
}

fn joints(world: &mut World) -> Result<()> {
    let [a, b] = [ball_at(world, 0.0)?, ball_at(world, 2.0)?];
    let [anchor, anchor_b] = [vec3(0.5, 1.0, 0.0), vec3(1.5, 1.0, 0.0)];
    let six_axis = Joint::six_axis(a, b, anchor)
        .free(Axes::ROTATION_X)
        .range(Axes::TRANSLATION_X, -0.1, 0.2)
        .soft_range(Axes::TRANSLATION_Y, -0.1, 0.2, Spring::force(30.0, 2.0))
        .axis_drive(Axes::ROTATION_Y, 0.3, 0.4, Spring::acceleration(30.0, 2.0), 50.0)
        .axis_drive(Axes::ROTATION_Z, 0.0, 0.0, Spring::hertz(5.0, 1.0), f32::MAX);
    for joint in [
        Joint::ball(a, b, anchor),
        Joint::ball(a, b, anchor).axis(Vec3::Y).cone_limit(0.5).twist_limits(-0.2, 0.3).drive(TILT, 2.0, 0.7, 40.0),
        Joint::hinge(a, b, anchor, Vec3::Y).limits(-0.4, 0.6).motor(1.0, 20.0).rest(0.1).spring(3.0, 0.4),
        Joint::slider(a, b, anchor, Vec3::Y).break_force(1e7).break_torque(2e7).collide_connected(true),
        Joint::hinge(a, b, Vec3::ZERO, Vec3::X).local_frames(Vec3::X, TURN, Vec3::NEG_X, TILT),
        Joint::fixed(a, b),
        Joint::distance(a, b, anchor, anchor_b),
        six_axis,
        Joint::gear(a, b, Vec3::Y, Vec3::Z, 2.0),
        Joint::rack(a, b, Vec3::Y, Vec3::Z, 2.0),
        Joint::pulley(a, b, [anchor, anchor_b], [vec3(0.0, 5.0, 0.0), vec3(2.0, 6.0, 0.0)], 2.0),
    ] {
        world.add_joint(joint)?;
    }
    Ok(())
}

fn controllers(world: &mut World) -> Result<()> {
    world.add_character(Character::capsule(0.6, 0.3))?;
    let character = Character::capsule(0.5, 0.2)
        .position(vec3(5.0, 0.0, 0.0))
        .rotation(TURN)
        .step_height(0.25)
        .max_slope(0.6)
        .mass(60.0)
        .strength(300.0)
        .groups(3, 6)
        .events(true)
        .user_data(8);
    world.add_character(character)?;
    let wheel = Wheel::new(vec3(1.0, 0.0, 0.0), 0.4)
        .width(0.2)
        .suspension(0.35, 2.0, 0.6)
        .friction(1.2)
        .mass(9.0)
        .rolling_resistance(0.02)
        .steers(true)
        .driven(true)
        .handbrake(true);
    let vehicle = Vehicle::new(ball_at(world, 10.0)?).wheel(Wheel::new(Vec3::ZERO, 0.3)).wheel(wheel);
    world.add_vehicle(vehicle.anti_roll(0, 1, 0.5).groups(3, 6).top_speed(30.0)).map(drop)
}

fn particles(world: &mut World) -> Result<()> {
    let body = ball_at(world, 10.0)?;
    let particle = Particle::new(Vec3::Y)
        .velocity(Vec3::X)
        .mass(0.2)
        .radius(0.05)
        .lifetime(3.0)
        .rotation(TURN)
        .angular_velocity(Vec3::Z);
    let emitter = Emitter::new(particle, 200.0)
        .burst(3)
        .sphere(0.4)
        .cone(0.5)
        .speed_range(1.0, 2.0)
        .radius_range(0.01, 0.02)
        .lifetime_range(4.0, 5.0)
        .seed(6)
        .attached_to(body);
    let flakes = ParticleSystem::new(64)
        .damping(0.1)
        .gravity_scale(0.5)
        .bounds(Vec3::splat(-20.0), Vec3::splat(30.0), 0.3)
        .field(ForceField::point(Vec3::X, 2.0).softening(0.2))
        .field(ForceField::wind(Vec3::Z, 2.0))
        .field(ForceField::vortex(Vec3::X, Vec3::Z, 2.0))
        .field(ForceField::turbulence(2.0, 3.0).center(Vec3::X))
        .emitter(emitter)
        .emitter(Emitter::new(Particle::new(Vec3::ZERO), 100.0).cuboid(vec3(1.0, 2.0, 3.0)))
        .collide_with_bodies(true)
        .die_on_impact(true)
        .restitution(0.4)
        .friction(0.6)
        .flakes(1.2);
    let flakes = world.add_particle_system(flakes)?;
    world.spawn_particles(flakes, &[particle])?;
    let gravitation = Gravitation::new(0.5).softening(0.3).opening_angle(0.6).with_bodies(true);
    for system in [
        ParticleSystem::new(1024),
        ParticleSystem::new(64).heat(2.0, 0.5).growth(0.1),
        ParticleSystem::new(64).mutual_gravity(gravitation),
        ParticleSystem::liquid(64, Liquid::water(0.1)),
        ParticleSystem::liquid(64, Liquid::water(0.2).density(800.0).viscosity(2.0).surface_tension(3.0)),
        ParticleSystem::grains(64, Grains::sand(0.2).density(2000.0).angle_of_repose(0.4)),
    ] {
        world.add_particle_system(system)?;
    }
    Ok(())
}

fn soft_bodies(world: &mut World) -> Result<()> {
    let body = ball_at(world, 10.0)?;
    let balloon = SoftBody::cloth(&CORNERS, &FACES)
        .offset(vec3(5.0, 0.0, 0.0))
        .linear_velocity(Vec3::X)
        .angular_velocity(Vec3::Z)
        .density(0.5)
        .stretch(900.0)
        .shear(400.0)
        .bend(0.01)
        .pressure(20.0)
        .thickness(0.02)
        .friction(0.3)
        .damping(0.1)
        .wind(Vec3::Z)
        .groups(3, 6)
        .self_collision(true)
        .pin([0])
        .attach([1, 2], body)
        .user_data(8);
    for soft in [
        balloon,
        SoftBody::cloth_grid(Vec3::Y, Vec3::X, Vec3::Z, 2, 3),
        SoftBody::rope(&CORNERS),
        SoftBody::strands(&CORNERS, 4),
        SoftBody::solid(&CORNERS, &[[0, 1, 2, 3]]).young_modulus(5000.0).poisson_ratio(0.3),
        SoftBody::solid_from_mesh(&CORNERS, &FACES, 0.5),
    ] {
        world.add_soft_body(soft)?;
    }
    Ok(())
}

#[test]
fn worlds_made_in_c_have_the_hashes_of_those_made_in_rust() -> Result<()> {
    let tuned = WorldConfig::default()
        .gravity(vec3(1.0, -5.0, 0.0))
        .substeps(3)
        .fine_steps(2)
        .sleeping(false)
        .continuous(false)
        .max_pairs(999)
        .bounce_threshold(0.7)
        .max_simd_width(SimdWidth::Four);
    let mut expected = String::new();
    for (index, build) in [bodies, joints, controllers, particles, soft_bodies].into_iter().enumerate() {
        let mut world = World::cpu(if index == 0 { tuned.clone() } else { WorldConfig::default() })?;
        build(&mut world)?;
        let before = world.state_hash()?;
        world.step_many(1.0 / 60.0, 5)?;
        expected += &format!("{before:016x} {:016x}\n", world.state_hash()?);
    }
    assert_eq!(Program::build(&in_crate("tests/c/twins.c")).run(), expected);
    Ok(())
}
