//! The pass over a page of a liquid or of grains. They have moved already, but for those that are born in this step.

use super::births::BirthTimes;
use super::flight::Obstacles;
use super::pass;
use crate::particles::pages::{PAGE_LENGTH, ParticlePage};
use crate::physics::{self, Field, Flight, Particle, ParticleSystem, ParticleTotal, Step};
use crate::simd::{Lanes, Scalar, vectorized};

/// What a newborn flies through until its first step ends, as any other particle would.
pub struct Newborn<'a> {
    pub step: &'a Step,
    pub system: &'a ParticleSystem,
    pub fields: &'a [Field],
    pub phase: f32,
    pub obstacles: &'a Obstacles<'a>,
}

impl Newborn<'_> {
    fn fly(&self, particle: &mut Particle, time: f32) {
        let Self { step, system, fields, phase, obstacles } = *self;
        let earlier = particle.velocity;
        let mut environment = physics::environment_of::<Scalar>(step, system);
        let mut force = [0.0; 3];
        for field in fields {
            physics::add_wind(&mut environment, field);
            let added = physics::field_force(field, particle.position, phase);
            force = [0, 1, 2].map(|axis| force[axis] + added[axis]);
        }
        let span = physics::span_after::<Scalar>(step.dt, time);
        let inverse_mass = physics::inverse_mass_of(particle);
        physics::accelerate(particle, &environment, force, inverse_mass, span);
        obstacles.fly_one(system, particle, Flight { earlier, time, impacts: 0 });
        let radius = particle.radius;
        physics::confine(particle, system, radius, earlier);
    }
}

pub fn age_matter<L: Lanes>(
    pages: &mut [ParticlePage],
    times: Option<&BirthTimes>,
    newborn: &Newborn,
) -> ParticleTotal {
    let [page, extras] = pages else { unreachable!("matter has extras") };
    for slot in 0..PAGE_LENGTH {
        let mut particle = page.particles::<Scalar>(None, slot);
        if !physics::is_alive::<Scalar>(particle.life) {
            continue;
        }
        let time = times.map_or(0.0, |times| times[slot]);
        if physics::is_newborn::<Scalar>(extras.columns()[physics::COLUMN_EXCESS as usize][slot]) {
            newborn.fly(&mut particle, time);
        }
        physics::grow_older(&mut particle, physics::span_after::<Scalar>(newborn.step.dt, time));
        page.set::<Scalar, 3>(physics::COLUMN_POSITION, slot, particle.position);
        page.set::<Scalar, 3>(physics::COLUMN_VELOCITY, slot, particle.velocity);
        page.set::<Scalar, 1>(physics::COLUMN_LIFE, slot, [particle.life]);
    }
    vectorized!(L, { pass::total::<L>(page) })
}
