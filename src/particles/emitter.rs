//! Describing an emitter.

use std::f32::consts::{PI, TAU};
use std::ops::RangeInclusive;

use glam::Vec3;

use super::particle::Particle;
use crate::common::Slots;
use crate::common::limits;
use crate::simd::Scalar;
use crate::{BodyId, Result, physics};

/// A source of particles in a [`ParticleSystem`](crate::ParticleSystem).
///
/// ```
/// use vulkan_physics::{Emitter, Particle, glam::Vec3};
///
/// let spark = Particle::new(Vec3::ZERO).velocity(Vec3::Y).radius(0.01);
/// let sparks = Emitter::new(spark, 500.0).cone(0.4).speed_range(3.0, 8.0).lifetime_range(0.5, 1.5);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Emitter {
    template: Particle,
    per_second: f32,
    burst: u32,
    ball_radius: f32,
    half_extents: Vec3,
    half_angle: f32,
    speeds: Option<[f32; 2]>,
    radii: Option<[f32; 2]>,
    lifetimes: Option<[f32; 2]>,
    seed: Option<u32>,
    body: Option<BodyId>,
}

impl Emitter {
    /// An emitter of `per_second` copies of `template` each second, spread evenly over time. The rate may be zero.
    pub fn new(template: Particle, per_second: f32) -> Self {
        Self {
            template,
            per_second,
            burst: 0,
            ball_radius: 0.0,
            half_extents: Vec3::ZERO,
            half_angle: 0.0,
            speeds: None,
            radii: None,
            lifetimes: None,
            seed: None,
            body: None,
        }
    }

    /// Also emits this many particles at once, in the emitter's first step.
    pub fn burst(self, count: u32) -> Self {
        Self { burst: count, ..self }
    }

    /// Starts particles anywhere within `radius` metres of the template's position.
    pub fn sphere(self, radius: f32) -> Self {
        Self { ball_radius: radius, half_extents: Vec3::ZERO, ..self }
    }

    /// Starts particles anywhere in a box of these half extents, in metres, about the template's position.
    pub fn cuboid(self, half_extents: Vec3) -> Self {
        Self { ball_radius: 0.0, half_extents, ..self }
    }

    /// Sends particles in any direction within `half_angle` radians of the template's velocity, or of Y if it has
    /// none. An angle of π is all directions.
    pub fn cone(self, half_angle: f32) -> Self {
        Self { half_angle, ..self }
    }

    /// Gives each particle a random speed in this range, in m/s, in place of the template's.
    pub fn speed_range(self, min: f32, max: f32) -> Self {
        Self { speeds: Some([min, max]), ..self }
    }

    /// Gives each particle a random radius in this range, in metres, in place of the template's.
    pub fn radius_range(self, min: f32, max: f32) -> Self {
        Self { radii: Some([min, max]), ..self }
    }

    /// Gives each particle a random lifetime in this range, in seconds, in place of the template's.
    pub fn lifetime_range(self, min: f32, max: f32) -> Self {
        Self { lifetimes: Some([min, max]), ..self }
    }

    /// The seed of the emitter's random choices. Emitters with the same seed make the same choices. Default: a
    /// different one for each.
    pub fn seed(self, seed: u32) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Attaches the emitter to a body: the template is in the body's frame, and particles take on its motion. The
    /// emitter stops when the body is removed.
    pub fn attached_to(self, body: BodyId) -> Self {
        Self { body: Some(body), ..self }
    }

    pub(super) fn checked(&self, bodies: &Slots, own_seed: u32) -> Result<physics::Emitter> {
        let template = self.template.checked()?;
        self.body.iter().try_for_each(|id| bodies.check_body(*id))?;
        let range = |field, given: Option<[f32; 2]>, single: f32, limits: RangeInclusive<f32>| {
            let Some([min, max]) = given else { return Ok([single; 2]) };
            let min = limits::within(field, min, limits.clone())?;
            limits::within(field, max, min..=*limits.end()).map(|max| [min, max])
        };
        let velocity = Vec3::from(template.velocity).as_dvec3();
        let half_angle = limits::within("cone half angle", self.half_angle, 0.0..=PI)?;
        let half_sine = physics::sine::<Scalar>(half_angle / (2.0 * TAU));
        Ok(physics::Emitter {
            position: template.position,
            per_second: limits::within("emitter rate", self.per_second, limits::EMITTER_RATE)?,
            axis: physics::flush_to_zero3::<Scalar>(
                velocity.normalize_or(glam::DVec3::Y).as_vec3().to_array(),
                physics::TINY,
            ),
            spread: (1.0 - 2.0 * half_sine * half_sine).max(-1.0),
            half_extents: limits::components("emitter half extent", self.half_extents, 0.0..=limits::OFFSET)?
                .to_array(),
            ball_radius: limits::within("emitter radius", self.ball_radius, 0.0..=limits::OFFSET)?,
            speeds: range(
                "an end of the speed range",
                self.speeds,
                velocity.length() as f32,
                0.0..=physics::MAX_SPEED,
            )?,
            radii: range("an end of the radius range", self.radii, template.radius, limits::SIZE)?,
            lifetimes: range("an end of the lifetime range", self.lifetimes, template.life, limits::LIFETIME)?,
            mass: template.mass,
            seed: self.seed.unwrap_or(own_seed),
            body: self.body.map_or(physics::NONE, BodyId::slot),
            body_generation: self.body.map_or(0, |id| id.generation),
            burst_total: limits::count("the size of a burst", self.burst.into(), 0..=limits::PARTICLES)?,
            unused: 0,
        })
    }
}
