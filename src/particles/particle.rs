//! One particle, as it is described and as it is read.

use glam::{Quat, Vec3};

use super::pages::Living;
use crate::Result;
use crate::common::limits;
use crate::physics::{self, HUGE};

/// A particle to be [spawned](crate::World::spawn_particles), or an [`Emitter`](crate::Emitter)'s template.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Particle {
    position: Vec3,
    velocity: Vec3,
    mass: f32,
    radius: f32,
    lifetime: Option<f32>,
    rotation: Quat,
    angular_velocity: Vec3,
}

impl Particle {
    /// A particle at rest at this position, of 1 kg and a radius of 0.1 m, that lives for ever.
    pub fn new(position: Vec3) -> Self {
        let (velocity, angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
        Self { position, velocity, mass: 1.0, radius: 0.1, lifetime: None, rotation: Quat::IDENTITY, angular_velocity }
    }

    /// The particle's velocity, in m/s.
    pub fn velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// The particle's mass, in kilograms. It matters to fields, to flakes and to the kinetic energy. Default: 1.
    pub fn mass(self, mass: f32) -> Self {
        Self { mass, ..self }
    }

    /// The particle's radius, from 0.0001 to 10,000 metres. Default: 0.1.
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Seconds until the particle dies, from a microsecond to a day. It dies in the step that reaches them.
    pub fn lifetime(self, seconds: f32) -> Self {
        Self { lifetime: Some(seconds), ..self }
    }

    /// The rotation of a spawned flake, whose face looks along its Y axis. Emitters turn theirs at random.
    pub fn rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// The angular velocity of a spawned flake, in rad/s.
    pub fn angular_velocity(self, angular_velocity: Vec3) -> Self {
        Self { angular_velocity, ..self }
    }

    pub(super) fn checked(&self) -> Result<physics::Particle> {
        Ok(physics::Particle {
            position: limits::position("particle position", self.position)?.to_array(),
            radius: limits::within("particle radius", self.radius, limits::SIZE)?,
            velocity: limits::linear_velocity(self.velocity)?.to_array(),
            mass: limits::within("particle mass", self.mass, limits::MASS)?,
            rotation: limits::rotation("the length of the particle rotation", self.rotation)?.to_array(),
            spin: limits::angular_velocity(self.angular_velocity)?.to_array(),
            life: self
                .lifetime
                .map_or(Ok(HUGE), |seconds| limits::within("particle lifetime", seconds, limits::LIFETIME))?,
        })
    }
}

/// A living particle; see [`World::read_particles`](crate::World::read_particles).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParticleState {
    /// The particle's slot within its system, which it keeps for life.
    pub slot: u32,
    /// The position of the particle's centre in world space, in metres.
    pub position: Vec3,
    /// The particle's velocity, in m/s.
    pub velocity: Vec3,
    /// The particle's mass, in kilograms.
    pub mass: f32,
    /// The particle's radius, in metres.
    pub radius: f32,
    /// The seconds that the particle has left, or `None` if it lives for ever.
    pub life_left: Option<f32>,
    /// A flake's rotation; the identity for any other particle.
    pub rotation: Quat,
    /// A flake's angular velocity, in rad/s; zero for any other particle.
    pub angular_velocity: Vec3,
    /// A liquid's pressure at the particle, in pascals above that of the air; zero for any other particle.
    pub pressure: f32,
    /// The [heat](crate::ParticleSystem::heat) that the particle has left, from 1 down to 0; zero in a system with none.
    pub heat: f32,
}

impl ParticleState {
    pub(crate) fn of(Living { slot, particle, extras, .. }: Living) -> Self {
        Self {
            slot,
            position: particle.position.into(),
            velocity: particle.velocity.into(),
            mass: particle.mass,
            radius: particle.radius,
            life_left: (particle.life < HUGE).then_some(particle.life),
            rotation: Quat::from_array(particle.rotation),
            angular_velocity: particle.spin.into(),
            pressure: extras.pressure,
            heat: extras.heat,
        }
    }
}

/// Totals over one particle system.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ParticleStats {
    /// How many particles live.
    pub alive: usize,
    /// The speed of the fastest particle, in m/s.
    pub max_speed: f32,
    /// The particles' kinetic energy in joules, without flakes' spin.
    pub kinetic_energy: f64,
    /// The steps so far in which an emitter had to wait because the system was full.
    pub emitter_waits: u64,
    /// Particles that were spawned while frames were in flight, and found that emitters had filled
    /// the system meanwhile.
    pub dropped_spawns: u64,
}
