//! One particle, as it is described and as it is read.

use glam::{Quat, Vec3};

use crate::Result;
use crate::physics::{self, HUGE};
use crate::state::Living;
use crate::world::limits;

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
    /// One at rest, of 1 kg and a radius of 0.1, that lives for ever.
    pub fn new(position: Vec3) -> Self {
        let (velocity, angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
        Self { position, velocity, mass: 1.0, radius: 0.1, lifetime: None, rotation: Quat::IDENTITY, angular_velocity }
    }

    /// In metres a second.
    pub fn velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// It matters to fields, to flakes and to the energy.
    pub fn mass(self, mass: f32) -> Self {
        Self { mass, ..self }
    }

    /// From 0.0001 to 10,000.
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Seconds until it dies, from a microsecond to a day. It dies in the step that reaches them.
    pub fn lifetime(self, seconds: f32) -> Self {
        Self { lifetime: Some(seconds), ..self }
    }

    /// For a spawned flake, whose face looks along its Y axis. Emitters turn theirs at random.
    pub fn rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// For a spawned flake.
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
    /// Within its system. It keeps it for life.
    pub slot: u32,
    /// Of its centre.
    pub position: Vec3,
    /// In metres a second.
    pub velocity: Vec3,
    /// In kilograms.
    pub mass: f32,
    /// In metres.
    pub radius: f32,
    /// The seconds that it has left, unless it lives for ever.
    pub life_left: Option<f32>,
    /// The identity, unless it is a flake.
    pub rotation: Quat,
    /// Zero, unless it is a flake.
    pub angular_velocity: Vec3,
}

impl ParticleState {
    pub(super) fn of((slot, particle, _): Living) -> Self {
        Self {
            slot,
            position: particle.position.into(),
            velocity: particle.velocity.into(),
            mass: particle.mass,
            radius: particle.radius,
            life_left: (particle.life < HUGE).then_some(particle.life),
            rotation: Quat::from_array(particle.rotation),
            angular_velocity: particle.spin.into(),
        }
    }
}

/// Totals over one particle system.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ParticleStats {
    /// How many particles live.
    pub alive: usize,
    /// The speed of the fastest.
    pub max_speed: f32,
    /// In joules, without flakes' spin.
    pub kinetic_energy: f64,
    /// The steps so far in which an emitter had to wait because the system was full.
    pub emitter_waits: u64,
    /// Particles that were spawned while frames were in flight, and found that emitters had filled
    /// the system meanwhile.
    pub dropped_spawns: u64,
}
