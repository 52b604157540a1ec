//! New particles take their system's lowest free slots.

use bytemuck::Zeroable;

use crate::physics::{
    self, Emitter, EmitterState, NONE, PAGE_SLOTS, Particle, ParticleGroup, ParticleSystem, Step, SystemState,
};
use crate::simd::Scalar;
use crate::state::{PAGES_PER_SEGMENT, Page, Particles, SLOTS, Scene};

pub fn plan(particles: &mut Particles, scene: &Scene, step: &Step) {
    for (system, state) in
        particles.systems.iter().zip(&mut particles.states).filter(|(system, _)| system.generation != 0)
    {
        physics::begin_births::<Scalar>(step, state);
        let mut waits = false;
        for index in (0..system.emitters).map(|turn| physics::emitter_in_turn(step, system, turn) as usize) {
            let (emitter, progress) = (&particles.emitters[index], &mut particles.emitter_states[index]);
            let body = emitter.body as usize;
            progress.births = 0;
            if emitter.body == NONE
                || physics::is_carried::<Scalar>(emitter, &scene.poses[body], &scene.identities[body])
            {
                waits |= physics::plan_births::<Scalar>(step, system, state, emitter, progress);
            }
        }
        state.waits = state.waits.saturating_add(waits.into());
    }
}

/// Offers each free slot of a page to `birth`, until that has no more.
pub fn fill(pages: &mut [Page], group: &ParticleGroup, mut birth: impl FnMut(usize) -> Option<Particle>) {
    if group.total.alive == 0 {
        pages[0].0[physics::COLUMN_LIFE as usize].fill(0.0);
    }
    for slot in 0..SLOTS {
        if pages[0].0[physics::COLUMN_LIFE as usize][slot] > 0.0 {
            continue;
        }
        let Some(particle) = birth(slot) else { return };
        put(pages, slot, &particle, particle.life);
    }
}

pub fn put(pages: &mut [Page], slot: usize, particle: &Particle, lifetime: f32) {
    let Particle { position, radius, velocity, mass, rotation, spin, life } = *particle;
    pages[0].set::<Scalar, 3>(physics::COLUMN_POSITION, slot, position);
    pages[0].set::<Scalar, 3>(physics::COLUMN_VELOCITY, slot, velocity);
    pages[0].set::<Scalar, 4>(physics::COLUMN_RADIUS, slot, [radius, mass, life, lifetime]);
    if let Some(turning) = pages.get_mut(1) {
        turning.set::<Scalar, 4>(physics::COLUMN_ROTATION, slot, rotation);
        turning.set::<Scalar, 3>(physics::COLUMN_SPIN, slot, spin);
    }
}

/// For each slot of a page, the share of the step that passed before its particle was born.
pub type BirthTimes = [f32; SLOTS];

pub struct Nursery<'a> {
    pub scene: &'a Scene,
    pub step: &'a Step,
    pub segments: &'a [ParticleGroup],
    pub emitters: &'a [Emitter],
    pub emitter_states: &'a [EmitterState],
}

impl Nursery<'_> {
    /// `None` if no birth falls to this page.
    #[inline(always)]
    pub fn deliver(
        &self,
        system: &ParticleSystem,
        state: &SystemState,
        page: u32,
        pages: &mut [Page],
        group: &ParticleGroup,
    ) -> Option<BirthTimes> {
        if state.births == 0 || group.total.alive == PAGE_SLOTS {
            return None;
        }
        let index = (page - system.first_page) / system.stride();
        let segment = &self.segments[(system.first_segment + index / PAGES_PER_SEGMENT) as usize];
        let mut births = index * PAGE_SLOTS - segment.alive_before - group.alive_before..state.births;
        (!births.is_empty()).then(|| {
            let mut times = BirthTimes::zeroed();
            fill(pages, group, |slot| self.give_birth(system, births.next()?, &mut times[slot]));
            times
        })
    }

    fn give_birth(&self, system: &ParticleSystem, birth: u32, time: &mut f32) -> Option<Particle> {
        let mut all =
            system.emitter_range().map(|index| (&self.emitters[index as usize], &self.emitter_states[index as usize]));
        let (emitter, progress) =
            all.find(|(_, progress)| birth.wrapping_sub(progress.first_birth) < progress.births)?;
        let mut particle = physics::newborn::<Scalar>(emitter, progress, birth - progress.first_birth);
        *time = physics::birth_time::<Scalar>(progress, birth - progress.first_birth);
        if emitter.body != NONE {
            let (start, end) =
                (&self.scene.previous_poses[emitter.body as usize], &self.scene.poses[emitter.body as usize]);
            physics::carry_newborn::<Scalar>(self.step, &mut particle, start, end, *time);
        }
        Some(particle)
    }
}
