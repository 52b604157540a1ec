//! Every kind of thing, thrown together far harder than in any scene. Shortcuts that only one backend takes show here
//! within a step or two.

use scenes::Random;
use testkit::harness::*;
use vulkan_physics::glam::{Vec2, Vec3};
use vulkan_physics::*;

const PLOTS: u32 = 12;
const FACES: [[u32; 3]; 4] = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];

fn any_collider(random: &mut Random) -> Collider {
    let size = random.vector(0.12) + 0.15;
    let shape = match random.word() % 6 {
        0 => Collider::sphere(size.x),
        1 => Collider::capsule(size.x, size.y),
        2 => Collider::cylinder(size.x, size.y),
        3 => Collider::convex_hull(&[(); 8].map(|()| random.vector(0.3))),
        _ => Collider::cuboid(size),
    };
    shape.restitution(if random.word().is_multiple_of(3) { 0.6 } else { 0.0 }).density(random.between(20.0, 2000.0))
}

fn any_soft_body(random: &mut Random, center: Vec3) -> SoftBody {
    let points = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|corner| center + 0.6 * corner + random.vector(0.1));
    let soft = match random.word() % 4 {
        0 => SoftBody::cloth_grid(points[0], Vec3::X, random.vector(0.5) + Vec3::Z, 3, 3).density(5.0),
        1 => SoftBody::cloth(&points, &FACES).density(5.0).pressure(100.0),
        2 => SoftBody::rope(&points),
        _ => SoftBody::solid(&points, &[[0, 1, 2, 3]]),
    };
    soft.self_collision(random.word().is_multiple_of(2))
}

fn pile_up(world: &mut World, seed: u64) -> Result<()> {
    let random = &mut Random(seed);
    let speed = [2.0, 10.0, 40.0][seed as usize % 3];
    let heights = [(); 100].map(|()| random.between(-0.2, 0.2));
    let floor = match seed % 2 {
        0 => Collider::cuboid(Vec3::new(99.0, 0.1, 99.0)),
        _ => Collider::heightfield(25, 4, &heights, Vec2::new(60.0, 6.0)),
    };
    world.add_body(Body::fixed().collider(floor))?;
    let mut systems = Vec::new();
    for system in [
        ParticleSystem::liquid(1000, Liquid::water(0.15)),
        ParticleSystem::grains(1000, Grains::sand(0.12)),
        ParticleSystem::new(1000).collide_with_bodies(true),
    ] {
        systems.push(world.add_particle_system(system)?);
    }
    for plot in 0..PLOTS {
        let center = Vec3::new(4.0 * plot as f32 - 24.0, 0.7, 0.0);
        let mut bodies = Vec::new();
        for _ in 0..6 {
            let body = Body::dynamic().position(center + random.vector(0.8)).rotation(random.rotation());
            let body = body.linear_velocity(random.vector(speed)).angular_velocity(random.vector(speed));
            bodies.push(world.add_body(body.collider(any_collider(random)))?);
        }
        world.add_body(Body::fixed().position(center + random.vector(0.8)).collider(any_collider(random)))?;
        world.add_joint(Joint::hinge(bodies[0], bodies[1], center, Vec3::Y).limits(-0.3, 0.3))?;
        world.add_vehicle(Vehicle::new(bodies[2]).wheel(Wheel::new(random.vector(0.3), 0.2)))?;
        let walker = world.add_character(Character::capsule(0.3, 0.2).position(center + random.vector(0.6)))?;
        world.character_mut(walker)?.set_walk_velocity(random.vector(speed))?;
        for attached in 0..2 {
            let place = center + random.vector(0.5);
            let soft = any_soft_body(random, place).attach(0..attached, bodies[3]);
            world.add_soft_body(soft.linear_velocity(random.vector(speed)).angular_velocity(random.vector(speed)))?;
        }
        for &system in &systems {
            let particles =
                [(); 20].map(|()| Particle::new(center + random.vector(0.6)).velocity(random.vector(speed)));
            world.spawn_particles(system, &particles)?;
        }
    }
    Ok(())
}

/// `PILE_UP_SEEDS` makes it run longer.
#[test]
fn pile_ups_of_every_kind_have_the_same_bits_on_both_backends() {
    for seed in 0..std::env::var("PILE_UP_SEEDS").map_or(3, |seeds| seeds.parse().unwrap()) {
        let config = WorldConfig::default().substeps(1 + seed as u32 / 6 % 2).fine_steps(4);
        let [mut cpu, mut gpu] = [Sim::cpu(config.clone()), Sim::gpu(config)];
        pile_up(&mut cpu, seed).unwrap();
        pile_up(&mut gpu, seed).unwrap();
        for step in 0..3 {
            cpu.run(1);
            gpu.run(1);
            assert_eq!(gpu.first_difference(&mut cpu).unwrap(), None, "seed {seed}, step {step}");
        }
    }
}
