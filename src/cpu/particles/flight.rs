//! Particles among colliders, one at a time.

use bytemuck::Zeroable;

use crate::cpu::broad_phase::BroadPhase;
use crate::physics::{self, NONE, PARTICLE_IMPACTS, Particle, ParticleSystem, Step};
use crate::simd::{Lanes, Scalar, extract, insert, lane_floats};
use crate::state::{Row, Scene};

pub struct Obstacles<'a, L: Lanes> {
    pub scene: &'a Scene,
    pub geometry: &'a [Row],
    pub step: &'a Step,
    pub broad_phase: &'a BroadPhase<L>,
}

impl<L: Lanes> Obstacles<'_, L> {
    /// Moves each lane's particle from its time to the end of the step.
    #[inline(never)]
    pub fn fly(&self, system: &ParticleSystem, particles: &mut Particle<L>, earlier: &[L::F; 3], times: &L::F) {
        for (lane, time) in lane_floats::<L>(times).iter().enumerate() {
            let mut particle = extract::<L, Particle>(particles, lane);
            self.fly_one(system, &mut particle, earlier.each_ref().map(|part| lane_floats::<L>(part)[lane]), *time);
            insert::<L, Particle>(particles, lane, &particle);
        }
    }

    fn fly_one(&self, system: &ParticleSystem, particle: &mut Particle, mut earlier: [f32; 3], mut time: f32) {
        let Scene { colliders, poses, .. } = self.scene;
        for impacts in 0..PARTICLE_IMPACTS {
            if particle.life <= 0.0 {
                return;
            }
            let leg = physics::leg_of::<Scalar>(self.step, system, particle, time, impacts);
            let mut impact = physics::no_impact::<Scalar>();
            self.broad_phase.sweep(&physics::sweep_of(&leg), |slot| {
                if self.scene.traits[slot as usize].flags & physics::COLLIDER_SENSOR != 0 {
                    return;
                }
                let collider = &colliders[slot as usize];
                let end = physics::place(collider, &poses[collider.body as usize], &Zeroable::zeroed());
                physics::try_impact(
                    self.geometry,
                    &mut impact,
                    &leg,
                    slot,
                    &self.broad_phase.placements()[slot as usize],
                    &end,
                );
            });
            if impact.collider == NONE {
                particle.position = leg.end;
                return;
            }
            physics::rebound_from(&impact, system, &colliders[impact.collider as usize], particle, earlier);
            (earlier, time) = (particle.velocity, impact.time);
        }
    }
}
