//! The scenes with particles.

use std::f32::consts::PI;

use clap::ValueEnum;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{Body, Collider, Emitter, ForceField, Particle, ParticleSystem, ParticleSystemId, Result, World};

use crate::matter::add_ground;
use crate::{Look, Random, SceneSet, matter, stars};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum ParticleScene {
    /// A jet that rains on tumbling bodies
    Fountain,
    /// A cloud in a box, around a point that pulls
    Attractor,
    /// Paper, blown down a street
    TickerTape,
    /// A wall of water that falls on floating crates
    Dam,
    /// Sand that runs through a neck, under a crate
    Hourglass,
    /// Flames and smoke in a breeze
    Campfire,
    /// Two discs of stars that pull each other apart
    Galaxies,
}

impl SceneSet for ParticleScene {
    fn default_count(self) -> u32 {
        match self {
            Self::Fountain => 30_000,
            Self::Attractor => 100_000,
            Self::TickerTape => 20_000,
            Self::Dam => matter::DAM_PARTICLES,
            Self::Hourglass | Self::Campfire => 8000,
            Self::Galaxies => 40_000,
        }
    }

    fn default_steps(self) -> u32 {
        match self {
            Self::Attractor => 600,
            Self::Dam => 60,
            _ => 300,
        }
    }

    fn looks(self) -> &'static [Look] {
        match self {
            Self::Dam => &[Look::Liquid],
            Self::Hourglass => &[Look::Sand],
            Self::Campfire => &[Look::Smoke; 2],
            Self::Galaxies => &[Look::Stars; 2],
            _ => &[],
        }
    }

    fn build(self, count: u32, world: &mut World) -> Result<()> {
        match self {
            Self::Fountain => fountain(count, world),
            Self::Attractor => attractor(count, world).map(drop),
            Self::TickerTape => ticker_tape(count, world),
            Self::Dam => matter::dam_with_crates(count, world),
            Self::Hourglass => matter::hourglass(count, world),
            Self::Campfire => campfire(count, world),
            Self::Galaxies => stars::galaxies(count, world),
        }
    }

    fn landmarks(self, count: u32) -> Vec<Vec3> {
        let corner = match self {
            Self::Fountain => Vec3::new(6.0, 14.0, 6.0),
            Self::Attractor => return vec![Vec3::splat(-140.0), Vec3::splat(140.0)],
            Self::TickerTape => Vec3::new(3.0, 7.0, 3.0),
            Self::Dam => matter::dam_corner(count),
            Self::Hourglass => matter::hourglass_corner(count),
            Self::Campfire => Vec3::new(1.0, 6.0, 1.0),
            Self::Galaxies => return vec![Vec3::splat(-15.0), Vec3::splat(15.0)],
        };
        vec![corner, -corner.with_y(0.0)]
    }
}

pub const ATTRACTOR_REACH: f32 = 100.0;
pub const ATTRACTOR_STRENGTH: f32 = 50.0;
pub const ATTRACTOR_DAMPING: f32 = 0.603;
pub const ATTRACTOR_RESTITUTION: f32 = 0.8;

/// The position, velocity, mass and radius of each of the attractor's particles.
pub fn attracted(count: u32) -> impl Iterator<Item = (Vec3, Vec3, f32, f32)> {
    let mut random = Random(3);
    (0..count).map(move |_| {
        (random.vector(ATTRACTOR_REACH), random.vector(5.0), random.between(1.0, 10.0), random.between(0.1, 0.6))
    })
}

pub fn attractor(count: u32, world: &mut World) -> Result<ParticleSystemId> {
    let system =
        ParticleSystem::new(count).field(ForceField::point(Vec3::ZERO, ATTRACTOR_STRENGTH)).damping(ATTRACTOR_DAMPING);
    let corner = Vec3::splat(ATTRACTOR_REACH);
    let id = world.add_particle_system(system.bounds(-corner, corner, ATTRACTOR_RESTITUTION))?;
    let describe =
        |(position, velocity, mass, radius)| Particle::new(position).velocity(velocity).mass(mass).radius(radius);
    world.spawn_particles(id, &attracted(count).map(describe).collect::<Vec<_>>())?;
    Ok(id)
}

fn fountain(count: u32, world: &mut World) -> Result<()> {
    add_ground(world)?;
    let paddle = Body::kinematic().position(Vec3::Y * 0.4).angular_velocity(Vec3::Y * 0.8).user_data(65_535);
    world.add_body(paddle.collider(Collider::cuboid(Vec3::new(7.0, 0.35, 0.2))))?;
    let mut random = Random(4);
    let mut last = None;
    for index in 0..48 {
        let place = Quat::from_rotation_y(index as f32 * 2.4)
            * Vec3::new(random.between(2.5, 6.0), 2.0 + 0.6 * index as f32, 0.0);
        let body = Body::dynamic().position(place).rotation(random.rotation()).angular_velocity(random.vector(3.0));
        let shape = if index % 4 == 3 { Collider::sphere(0.6) } else { Collider::cuboid(Vec3::splat(0.55)) };
        last = Some(world.add_body(body.user_data(36_000 + 600 * index).collider(shape))?);
    }

    let drop = Particle::new(Vec3::Y).velocity(Vec3::Y).mass(0.01);
    let jet = Emitter::new(drop, count as f32 / 4.5).sphere(0.15).cone(0.14).speed_range(11.0, 15.5);
    let water = ParticleSystem::new(count).emitter(jet.radius_range(0.02, 0.05).lifetime_range(3.5, 5.0));
    world.add_particle_system(water.collide_with_bodies(true).restitution(0.35).friction(0.05))?;

    let spark = Emitter::new(Particle::new(Vec3::Y * 0.7).radius(0.03).lifetime(1.0), count as f32 / 100.0)
        .cone(PI)
        .speed_range(1.0, 3.0);
    let sparks = ParticleSystem::new(count / 50).emitter(last.into_iter().fold(spark, Emitter::attached_to));
    world.add_particle_system(sparks.collide_with_bodies(true).die_on_impact(true)).map(|_| ())
}

fn ticker_tape(count: u32, world: &mut World) -> Result<()> {
    add_ground(world)?;
    world.add_body(Body::dynamic().position(Vec3::Y * 0.8).collider(Collider::cuboid(Vec3::new(1.2, 0.8, 0.8))))?;
    let radius = 0.045;
    let paper = 0.15;
    let flake =
        Particle::new(Vec3::new(-2.0, 8.0, 0.0)).radius(radius).mass(paper * PI * radius * radius).lifetime(12.0);
    let sky = Emitter::new(flake, count as f32 / 14.0).cuboid(Vec3::new(6.0, 1.0, 5.0)).burst(count / 8);
    let tape = ParticleSystem::new(count).flakes(1.2).emitter(sky).collide_with_bodies(true);
    let tape = tape.field(ForceField::wind(Vec3::X * 0.6, 1e-5)).field(ForceField::turbulence(1.5e-3, 5.0));
    world.add_particle_system(tape.field(ForceField::vortex(Vec3::ZERO, Vec3::Y, 2e-3).softening(2.0))).map(drop)
}

fn campfire(count: u32, world: &mut World) -> Result<()> {
    add_ground(world)?;
    for log in 0..5 {
        let around = Quat::from_rotation_y(log as f32 * 0.4 * PI);
        let body = Body::kinematic()
            .position(around * Vec3::new(0.42, 0.3, 0.0))
            .rotation(around * Quat::from_rotation_z(1.05));
        world.add_body(body.user_data(58_000).collider(Collider::cylinder(0.45, 0.08)))?;
    }
    let in_breeze = |system: ParticleSystem| {
        let breeze = ForceField::wind(Vec3::X * 0.4, 0.0015);
        system.gravity_scale(0.0).field(breeze).field(ForceField::turbulence(0.0012, 1.3)).collide_with_bodies(true)
    };
    let (puffs, flames) = (count - count / 4, count / 4);
    let puff = Particle::new(Vec3::Y * 0.9).velocity(Vec3::Y * 1.6).mass(0.001).radius(0.08);
    let smoke = Emitter::new(puff, puffs as f32 / 5.0).sphere(0.2).cone(0.4).lifetime_range(3.0, 6.0);
    world
        .add_particle_system(in_breeze(ParticleSystem::new(puffs)).emitter(smoke).gravity_scale(-0.13).growth(0.07))?;
    let flame = Particle::new(Vec3::Y * 0.3).velocity(Vec3::Y * 0.4).mass(0.001).radius(0.09);
    let fire = Emitter::new(flame, flames as f32 / 0.8).sphere(0.28).cone(0.6).lifetime_range(0.4, 1.0);
    world
        .add_particle_system(in_breeze(ParticleSystem::new(flames)).emitter(fire).heat(7.0, 1.6).growth(-0.04))
        .map(drop)
}
