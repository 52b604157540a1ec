//! Particles among colliders, one at a time. See `shaders/shared/particles/flight.glsl`.

use crate::cpu::{ColliderSearch, StepContext};
use crate::physics::{self, Flight, Particle, ParticleSystem, Scene, Step, TryColliderTables};
use crate::simd::{Lanes, Scalar, extract, insert, lane_floats};

pub struct Obstacles<'a> {
    step: &'a Step,
    trees: &'a dyn ColliderSearch,
    tables: TryColliderTables<'a>,
}

impl<'a> Obstacles<'a> {
    pub fn new(context: &'a StepContext) -> Self {
        let Scene { collider_filters, colliders, poses, .. } = context.scene;
        let geometry = context.geometry;
        let world_colliders = context.colliders.world_colliders();
        let tables = TryColliderTables { collider_filters, colliders, geometry, poses, world_colliders };
        Self { step: context.step, trees: context.colliders, tables }
    }

    /// Moves each lane's particle from its time to the end of the step.
    #[inline(never)]
    pub fn fly<L: Lanes>(
        &self,
        system: &ParticleSystem,
        particles: &mut Particle<L>,
        earlier: &[L::F; 3],
        times: &L::F,
    ) {
        for (lane, &time) in lane_floats::<L>(times).iter().enumerate() {
            let mut particle = extract::<L, Particle>(particles, lane);
            let earlier = earlier.each_ref().map(|part| lane_floats::<L>(part)[lane]);
            self.fly_one(system, &mut particle, Flight { earlier, time, impacts: 0 });
            insert::<L, Particle>(particles, lane, &particle);
        }
    }

    pub fn fly_one(&self, system: &ParticleSystem, particle: &mut Particle, mut flight: Flight) {
        while physics::is_flying::<Scalar>(&flight, particle) {
            let leg = physics::next_leg(self.step, system, particle, &flight);
            let mut impact = physics::no_impact::<Scalar>();
            self.trees.search_along(&physics::leg_aabb(&leg), &mut |slot| {
                physics::try_collider(&self.tables, &mut impact, &leg, slot)
            });
            physics::end_leg(self.tables.colliders, &mut flight, system, particle, &leg, &impact);
        }
    }
}
