//! Lanes of seven bodies that bounce, slide over seams, ride and swing.

use std::f32::consts::{FRAC_PI_2, TAU};

use vulkan_physics::glam::{Quat, Vec2, Vec3};
use vulkan_physics::{Body, BodyId, Collider, Joint, Result, World};

use crate::Random;

/// A coin with a bevelled rim, as a hull.
pub fn coin(radius: f32) -> Collider {
    let rings = [(0.8, -0.3), (1.0, -0.15), (1.0, 0.15), (0.8, 0.3)];
    let ring = |(reach, height): (f32, f32)| {
        (0..10).map(move |corner| {
            Quat::from_rotation_y(TAU * corner as f32 / 10.0) * Vec3::new(reach, height, 0.0) * radius
        })
    };
    Collider::convex_hull(&rings.into_iter().flat_map(ring).collect::<Vec<_>>())
}

/// Each lane is 6 m by 4, about its origin.
pub fn build(origins: impl Iterator<Item = Vec3>, world: &mut World) -> Result<()> {
    let mut random = Random(11);
    let coin = coin(0.25);
    let tile = Collider::heightfield(3, 5, &[0.0; 15], Vec2::new(2.0, 4.0));
    for (lane, origin) in origins.enumerate() {
        let slab = |x: f32| {
            Body::fixed()
                .position(origin + Vec3::new(x, -0.5, 0.0))
                .collider(Collider::cuboid(Vec3::new(1.0, 0.5, 2.0)))
        };
        let floor = world.add_body(slab(-2.0))?;
        world.add_body(slab(0.0))?;
        world.add_body(Body::fixed().position(origin + Vec3::X * 2.0).collider(tile.clone()))?;
        let kerb = Collider::cuboid(Vec3::new(0.05, 0.3, 2.0)).restitution(0.8);
        world.add_body(Body::fixed().position(origin + Vec3::X * 2.95).collider(kerb))?;
        match lane % 4 {
            0 => add_cradle(origin, &mut random, world)?,
            1 => add_rope(origin, floor, world)?,
            2 => add_sliders(origin, &mut random, world)?,
            _ => add_turntable(origin, &coin, &mut random, world)?,
        }
    }
    Ok(())
}

fn add_cradle(origin: Vec3, random: &mut Random, world: &mut World) -> Result<()> {
    let ball = |x: f32| {
        let shape = Collider::sphere(0.15).friction(0.0).restitution(0.95);
        Body::dynamic().position(origin + Vec3::new(x, 0.15, 0.0)).collider(shape)
    };
    world.add_body(ball(-1.0).linear_velocity(Vec3::X * random.between(3.0, 9.0)))?;
    (0..6).try_for_each(|at| world.add_body(ball(0.3 * at as f32)).map(drop))
}

/// Thin links that are let go level, joined in turn by hinges and by short rods.
fn add_rope(origin: Vec3, mut last: BodyId, world: &mut World) -> Result<()> {
    for link in 0..7 {
        let start = origin + Vec3::new(0.34 * link as f32, 0.8, 0.0);
        let body = Body::dynamic().position(start + Vec3::X * 0.19).rotation(Quat::from_rotation_z(FRAC_PI_2));
        let next = world.add_body(body.collider(Collider::capsule(0.14, 0.01).restitution(0.5)))?;
        world.add_joint(match link % 3 {
            2 => Joint::distance(last, next, start, start + Vec3::X * 0.04),
            _ => Joint::hinge(last, next, start, Vec3::new(0.2, 0.0, 1.0)),
        })?;
        last = next;
    }
    Ok(())
}

/// Crates that slide over the seams, and rods that are thrown tumbling.
fn add_sliders(origin: Vec3, random: &mut Random, world: &mut World) -> Result<()> {
    for row in 0..7 {
        let body = Body::dynamic().linear_velocity(Vec3::X * random.between(3.0, 7.0));
        let place = origin + Vec3::new(-1.4, 0.15, 0.5 * (row - 3) as f32);
        world.add_body(if row % 2 == 0 {
            body.position(place).collider(Collider::cuboid(Vec3::splat(0.15)).friction(0.1))
        } else {
            let rod = Collider::cuboid(Vec3::new(0.01, 0.4, 0.01)).restitution(0.3);
            body.position(place + Vec3::Y * 0.4).angular_velocity(random.vector(20.0)).collider(rod)
        })?;
    }
    Ok(())
}

fn add_turntable(origin: Vec3, coin: &Collider, random: &mut Random, world: &mut World) -> Result<()> {
    world.add_body(
        Body::kinematic().position(origin).angular_velocity(Vec3::Y).collider(Collider::cylinder(0.1, 1.5)),
    )?;
    for level in 1..7 {
        let place = origin + Vec3::new(0.7, 0.2 * level as f32, 0.0) + random.vector(0.02);
        world.add_body(Body::dynamic().position(place).angular_velocity(random.vector(2.0)).collider(coin.clone()))?;
    }
    Ok(())
}
