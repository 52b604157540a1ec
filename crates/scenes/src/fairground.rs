//! Lanes of seven bodies that float, roll, ride and are blown apart.

use vulkan_physics::glam::{Quat, Vec2, Vec3};
use vulkan_physics::{Body, Collider, Combine, Result, World};

use crate::{Random, coin};

/// Each lane is 6 m by 4, about its origin.
pub fn build(origins: impl Iterator<Item = Vec3>, world: &mut World) -> Result<()> {
    let mut random = Random(15);
    let heights = [0.2, 0.1, 0.2, 0.1, 0.0, 0.1, 0.2, 0.1, 0.2];
    let dish = Collider::heightfield(3, 3, &heights, Vec2::splat(2.0));
    let slab = |x: f32, y: f32| Collider::cuboid(Vec3::new(x, y, 2.0));
    let shapes = [
        Collider::sphere(0.2).rolling_resistance(0.01).restitution(0.5),
        Collider::cuboid(Vec3::new(0.4, 0.05, 0.15)).impact_events(5.0),
        Collider::capsule(0.2, 0.1).rolling_resistance(0.005),
        Collider::cylinder(0.1, 0.25).friction_combine(Combine::Max),
        Collider::cone(0.2, 0.2).impact_events(1.0),
        coin(0.25).scale(Vec3::new(1.0, 2.0, -0.7)),
        Collider::sphere(0.15).restitution(0.9).restitution_combine(Combine::WeakAverage),
    ];
    for (lane, origin) in origins.enumerate() {
        let fixed = |y: f32, collider: Collider| Body::fixed().position(origin + Vec3::Y * y).collider(collider);
        let floor = match lane % 2 {
            0 => dish.clone().scale(Vec3::new(3.0, random.between(0.5, 2.0), 2.0)).two_sided(true),
            _ => slab(3.0, 0.1).surface_velocity(Vec3::X * 0.4),
        };
        world.add_body(fixed(0.0, floor))?;
        if lane % 3 == 0 {
            world.add_body(fixed(0.4, slab(3.0, 0.5).water(1000.0, 2.0).surface_velocity(Vec3::Z * 0.1)))?;
        } else {
            let deck = slab(0.8, 0.05).one_way(Vec3::Y);
            let lift = world.add_body(Body::kinematic().position(origin + Vec3::Y * 0.7).collider(deck))?;
            let tilt = Quat::from_rotation_z(0.3);
            world.at_step(5)?.body_mut(lift)?.move_over(origin + Vec3::Y * 1.5, tilt, 1.5)?;
        }
        for (index, shape) in (0..).zip(&shapes) {
            let place = origin + Vec3::new(0.7 * (index - 3) as f32, 1.0, 0.0) + random.vector(0.1);
            let body = Body::dynamic().position(place).rotation(random.rotation()).linear_velocity(random.vector(1.5));
            let body = body.constant_force(Vec3::Z * random.between(-1.0, 1.0) * (index % 2) as f32);
            let id = world.add_body(body.collider(shape.clone().density(500.0)))?;
            if index == lane as i32 % 7 {
                world.at_step(10)?.body_mut(id)?.set_enabled(false)?;
                world.at_step(20)?.body_mut(id)?.set_enabled(true)?;
            }
        }
        world.at_step(25)?.apply_radial_impulse(origin, 2.0, 25.0)?;
    }
    Ok(())
}
