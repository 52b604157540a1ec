//! Describing mutual gravity.

use crate::Result;
use crate::common::limits;
use crate::physics::{Cosmos, LEAST_ANGLE_FOR_MANY, ParticleFlags, ParticleSystem, STARS_AT_ANY_ANGLE};

/// How a system's particles [attract each other](crate::ParticleSystem::mutual_gravity); see `docs/gravity.md`.
///
/// ```
/// use vulkan_physics::{Gravitation, Particle, ParticleSystem, World, WorldConfig, glam::Vec3};
///
/// let mut world = World::cpu(WorldConfig::default().gravity(Vec3::ZERO))?;
/// let stars = world.add_particle_system(ParticleSystem::new(2).mutual_gravity(Gravitation::new(1.0)))?;
/// world.spawn_particles(stars, &[Particle::new(Vec3::NEG_X), Particle::new(Vec3::X)])?;
/// world.step(0.01)?;
/// assert!((world.read_particles(stars)?[0].velocity.x - 0.0025).abs() < 1e-6);
/// # Ok::<(), vulkan_physics::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Gravitation {
    constant: f32,
    softening: f32,
    opening_angle: f32,
    with_bodies: bool,
}

impl Gravitation {
    /// Newton's law with this gravitational constant, from 1e-11 to 10,000. Nature's is 6.674e-11 m³/(kg s²).
    pub fn new(constant: f32) -> Self {
        Self { constant, softening: 0.0, opening_angle: 0.7, with_bodies: false }
    }

    /// The distance in metres within which attraction weakens again, so that close passes throw nothing away. Two
    /// particles attract as if they were this much apart in a fourth dimension too. The greatest of any system's holds
    /// for all. Default: 0.
    pub fn softening(self, distance: f32) -> Self {
        Self { softening: distance, ..self }
    }

    /// The radius over the distance, up to 1, below which a far crowd of particles acts as one. A smaller angle is more
    /// exact, and slower. With room for over 16,384 particles it must be at least 0.3. Default: 0.7.
    pub fn opening_angle(self, angle: f32) -> Self {
        Self { opening_angle: angle, ..self }
    }

    /// Whether the world's dynamic bodies take part, as points at their centres of mass. They then attract each other
    /// too, and never sleep. Default: no.
    pub fn with_bodies(self, with_bodies: bool) -> Self {
        Self { with_bodies, ..self }
    }

    /// Checks the settings, and puts them into a system's record.
    pub(in crate::particles) fn added_to(&self, system: ParticleSystem) -> Result<ParticleSystem> {
        Ok(ParticleSystem {
            flags: (system.flags() | ParticleFlags::GRAVITATE | ParticleFlags::PULL_BODIES.when(self.with_bodies))
                .word(),
            gravity_constant: limits::within("the gravitational constant", self.constant, limits::GRAVITY_CONSTANT)?,
            softening: limits::within("softening", self.softening, limits::SOFTENING)?,
            opening_angle: limits::within("the opening angle", self.opening_angle, limits::OPENING_ANGLE)?,
            ..system
        })
    }
}

/// Whether a saved system's gravity is such as could have been described.
pub fn is_sound(system: &ParticleSystem) -> bool {
    let ParticleSystem { gravity_constant, softening, opening_angle, .. } = *system;
    if !system.has(ParticleFlags::GRAVITATE) {
        return [gravity_constant, softening, opening_angle] == [0.0; 3] && !system.has(ParticleFlags::PULL_BODIES);
    }
    limits::GRAVITY_CONSTANT.contains(&gravity_constant)
        && limits::SOFTENING.contains(&softening)
        && limits::OPENING_ANGLE.contains(&opening_angle)
}

/// Whether a system with mutual gravity can join the others.
pub fn allow<'a>(others: impl Iterator<Item = &'a ParticleSystem> + Clone, added: &ParticleSystem) -> Result<()> {
    let systems = others.clone().count() as u64 + 1;
    limits::count("the number of systems with mutual gravity", systems, 0..=limits::GRAVITATING_SYSTEMS)?;
    let capacity = others.clone().map(|system| u64::from(system.capacity)).sum::<u64>() + u64::from(added.capacity);
    let stars = limits::count("the capacity of all systems with mutual gravity", capacity, 0..=limits::STARS)?;
    if stars > STARS_AT_ANY_ANGLE {
        let least = others.fold(added.opening_angle, |least, system| least.min(system.opening_angle));
        limits::within("the least opening angle, for so many particles,", least, LEAST_ANGLE_FOR_MANY..=1.0)?;
    }
    Ok(())
}

/// The bodies take their constant from the first system that asks for them.
pub fn cosmos_of<'a>(mut systems: impl Iterator<Item = &'a ParticleSystem> + Clone) -> Cosmos {
    Cosmos {
        opening_angle: systems.clone().map(|system| system.opening_angle).fold(1.0, f32::min),
        softening: systems.clone().map(|system| system.softening).fold(0.0, f32::max),
        body_constant: systems
            .find(|system| system.has(ParticleFlags::PULL_BODIES))
            .map_or(0.0, |system| system.gravity_constant),
    }
}
