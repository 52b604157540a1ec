//! The scenes with mutual gravity.

use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{Gravitation, Particle, ParticleSystem, Result, World};

use crate::Random;

/// A point within a unit of the origin, and not right at it.
fn in_ball(random: &mut Random) -> Vec3 {
    std::iter::repeat_with(|| random.vector(1.0)).find(|point| (0.01..1.0).contains(&point.length())).unwrap_or(Vec3::X)
}

/// The position and velocity of each star of Plummer's cluster in equilibrium, whose constant, mass and scale are one
/// (Aarseth, Hénon and Wielen, 1974). The outermost thousandth of its mass is left out.
pub fn plummer(count: u32) -> impl Iterator<Item = (Vec3, Vec3)> {
    let mut random = Random(5);
    (0..count).map(move |_| {
        // The mass within a star is the cube of this share.
        let share = in_ball(&mut random) * 0.999_666;
        let depth = (1.0 - share.length_squared()).sqrt();
        let pace = loop {
            let pace = random.between(0.0, 1.0);
            let spare = 1.0 - pace * pace;
            if random.between(0.0, 0.1) < pace * pace * spare * spare * spare * spare.sqrt() {
                break pace;
            }
        };
        (share / depth, in_ball(&mut random).normalize() * pace * (2.0 * depth).sqrt())
    })
}

/// Two discs, each about a heavy core, that pass close to each other.
pub(crate) fn galaxies(count: u32, world: &mut World) -> Result<()> {
    const RADIUS: f32 = 7.0;
    const CORE_MASS: f32 = 400.0;
    const DISC_MASS: f32 = 100.0;
    const SOFTENING: f32 = 0.3;
    let mut random = Random(6);
    let each = (count / 2).max(2);
    for (side, tilt) in [(1.0, Quat::from_xyzw(0.6, 0.0, 0.0, 0.8)), (-1.0, Quat::from_xyzw(0.352, 0.0, 0.0, 0.936))] {
        let (center, velocity) = (Vec3::new(11.0, 3.0, -3.0) * side, Vec3::new(-2.2, 0.9, -0.9) * side);
        let mut stars = vec![Particle::new(center).velocity(velocity).mass(CORE_MASS).radius(0.6)];
        for _ in 1..each {
            let outward = in_ball(&mut random).with_y(0.0).normalize_or(Vec3::X);
            let distance = random.between(0.6, RADIUS);
            let softened = distance * distance + SOFTENING * SOFTENING;
            let within = CORE_MASS + DISC_MASS * distance / RADIUS;
            let speed = distance * (within / (softened * softened.sqrt())).sqrt();
            let place = outward * distance + Vec3::Y * random.between(-0.1, 0.1);
            let star = Particle::new(center + tilt * place).velocity(velocity + tilt * outward.cross(Vec3::Y) * speed);
            stars.push(star.mass(DISC_MASS / each as f32).radius(0.07));
        }
        let system =
            ParticleSystem::new(each).gravity_scale(0.0).mutual_gravity(Gravitation::new(1.0).softening(SOFTENING));
        let id = world.add_particle_system(system)?;
        world.spawn_particles(id, &stars)?;
    }
    Ok(())
}
