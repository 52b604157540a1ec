//! The scenes with a liquid or with grains. They keep their spacing, and grow with the number of particles.

use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{Body, Collider, Grains, Liquid, ParticleSystem, ParticleSystemId, Result, World};

/// Metres.
pub const SPACING: f32 = 0.05;
/// With this many, the dam's water is 1 by 1.5 by 1.5 metres in a tank of 4.
pub const DAM_PARTICLES: u32 = 18_000;

pub(crate) fn add_ground(world: &mut World) -> Result<()> {
    world
        .add_body(Body::fixed().position(Vec3::NEG_Y * 0.5).collider(Collider::cuboid(Vec3::new(200.0, 0.5, 200.0))))
        .map(drop)
}

/// The greatest whole side, and at least `least`, for which `volume` is within `count`.
fn side_for(count: u32, least: u32, volume: impl Fn(u32) -> u64) -> u32 {
    (least..).find(|side| volume(side + 1) > count.into()).unwrap_or(least)
}

/// The size of the dam's water.
fn dam_water(count: u32) -> Vec3 {
    let thick = side_for(count, 2, |side| u64::from(side) * u64::from(3 * side / 2).pow(2));
    let wide = 3 * thick / 2;
    let tall = (count / (thick * wide)).max(1);
    Vec3::new(thick as f32, tall as f32, wide as f32) * SPACING
}

/// The upper corner of the tank, whose floor has the origin in its middle.
pub fn dam_corner(count: u32) -> Vec3 {
    dam_water(count) * Vec3::new(2.0, 1.0, 0.5)
}

/// A block of water at one end of a smooth tank. Its walls are the system's bounds.
pub fn dam(count: u32, world: &mut World) -> Result<ParticleSystemId> {
    let (water, corner) = (dam_water(count), dam_corner(count));
    let system = ParticleSystem::liquid(count.max(6), Liquid::water(SPACING));
    let id = world.add_particle_system(system.bounds(-corner.with_y(0.0), corner.with_y(1000.0), 0.0))?;
    let middle = Vec3::new(0.5 * water.x - corner.x, 0.5 * water.y, 0.0);
    world.fill_particles(id, &Collider::cuboid(0.5 * water), middle)?;
    Ok(id)
}

/// The same, with crates in its way, and rails that keep those in and hide nothing.
pub(crate) fn dam_with_crates(count: u32, world: &mut World) -> Result<()> {
    add_ground(world)?;
    let corner = dam_corner(count);
    let (bar, side) = (0.005 * corner.x, 0.15 * corner.z);
    let mut rails = Body::fixed();
    for height in (1..=4).map(|rail| (rail as f32 * 1.9 - 0.7) * side) {
        for (across, along) in [(Vec3::X, Vec3::Z), (Vec3::NEG_X, Vec3::Z), (Vec3::Z, Vec3::X), (Vec3::NEG_Z, Vec3::X)]
        {
            rails = rails
                .collider(Collider::cuboid(along * corner + bar).offset(across * (corner + bar) + Vec3::Y * height));
        }
    }
    world.add_body(rails)?;
    for index in 0..6u32 {
        let place = Vec3::new(0.22 * (index / 2) as f32 * corner.x, side, ((index % 2) as f32 - 0.5) * corner.z);
        let body = Body::dynamic().position(place).rotation(Quat::from_rotation_y(0.3 * index as f32));
        let wood = Collider::cuboid(Vec3::splat(side)).density(250.0 + 60.0 * index as f32);
        world.add_body(body.user_data(36_000 + 5000 * u64::from(index)).collider(wood))?;
    }
    dam(count, world).map(drop)
}

/// Half the width of the hourglass's neck, and half its depth.
const NECK: f32 = 2.5 * SPACING;
const DEPTH: f32 = 4.0 * SPACING;

/// How far the sand rises above the neck, and reaches to either side of it.
fn hourglass_rise(count: u32) -> f32 {
    side_for(count, 3, |side| 8 * u64::from(side) * u64::from(side + 5)) as f32 * SPACING
}

/// The upper corner of the glass, whose floor has the origin in its middle.
pub fn hourglass_corner(count: u32) -> Vec3 {
    Vec3::new(hourglass_rise(count) + NECK, 2.0 * hourglass_rise(count) + 0.3, DEPTH)
}

/// A flat hourglass: two slopes between panes, which are the system's bounds.
pub(crate) fn hourglass(count: u32, world: &mut World) -> Result<()> {
    add_ground(world)?;
    let (rise, corner) = (hourglass_rise(count), hourglass_corner(count));
    let neck = Vec3::Y * rise;
    let prism = |outline: &[[f32; 2]]| {
        let corners: Vec<Vec3> =
            outline.iter().flat_map(|[x, y]| [-DEPTH, DEPTH].map(|z| Vec3::new(*x, *y, z))).collect();
        Collider::convex_hull(&corners)
    };
    for side in [-1.0, 1.0] {
        let [inner, outer] = [side * NECK, side * corner.x];
        let slope = prism(&[[inner, 0.0], [outer, rise], [outer, rise - 0.1], [inner, -0.1]]);
        world.add_body(Body::fixed().position(neck).collider(slope.friction(0.1)))?;
    }
    let lid = Body::dynamic().position(Vec3::Y * (2.0 * rise + 0.15)).user_data(60_000);
    world.add_body(lid.collider(Collider::cuboid(Vec3::splat(0.14)).density(600.0)))?;
    let sand = ParticleSystem::grains(count.max(200), Grains::sand(SPACING));
    let id = world.add_particle_system(sand.bounds(-corner.with_y(1.0), corner.with_y(1000.0), 0.0))?;
    world.fill_particles(id, &prism(&[[-NECK, 0.0], [NECK, 0.0], [corner.x, rise], [-corner.x, rise]]), neck).map(drop)
}
