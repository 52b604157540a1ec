//! New particles take their system's lowest free slots.

use bytemuck::Zeroable;

use crate::particles::pages::{PAGE_LENGTH, ParticlePage};
use crate::physics::{
    self, Emitter, EmitterState, KindTables, PAGE_SLOTS, PAGES_PER_SEGMENT, Particle, ParticleExtras, ParticleGroup,
    ParticleSystem, Scene, Step, SystemState,
};
use crate::simd::Scalar;

pub fn plan(tables: &mut KindTables, scene: &Scene, step: &Step) {
    let read =
        physics::PlanEmitterTables { emitters: &tables.emitters, identities: &scene.identities, poses: &scene.poses };
    let systems = tables.particle_systems.iter().zip(&mut tables.system_states);
    for (system, state) in systems.filter(|(system, _)| system.generation != 0) {
        physics::begin_births::<Scalar>(step, state);
        let mut waits = false;
        for index in (0..system.emitters).map(|turn| physics::emitter_in_turn(step, system, turn)) {
            waits |=
                physics::plan_emitter(&read, step, system, state, index, &mut tables.emitter_states[index as usize]);
        }
        state.waits = state.waits.saturating_add(waits.into());
    }
}

/// Offers each free slot of a page to `birth`, until that has no more.
pub fn fill(
    system: &ParticleSystem,
    pages: &mut [ParticlePage],
    group: &ParticleGroup,
    mut birth: impl FnMut(usize) -> Option<Particle>,
) {
    if group.total.alive == 0 {
        pages[0].columns_mut()[physics::COLUMN_LIFE as usize].fill(0.0);
    }
    for slot in 0..PAGE_LENGTH {
        if pages[0].columns_mut()[physics::COLUMN_LIFE as usize][slot] > 0.0 {
            continue;
        }
        let Some(particle) = birth(slot) else { return };
        put(pages, slot, &particle, particle.life, physics::extras_at_birth(system));
    }
}

pub fn put(pages: &mut [ParticlePage], slot: usize, particle: &Particle, lifetime: f32, extras: ParticleExtras) {
    let Particle { position, radius, velocity, mass, rotation, spin, life } = *particle;
    pages[0].set::<Scalar, 3>(physics::COLUMN_POSITION, slot, position);
    pages[0].set::<Scalar, 3>(physics::COLUMN_VELOCITY, slot, velocity);
    pages[0].set::<Scalar, 4>(physics::COLUMN_RADIUS, slot, [radius, mass, life, lifetime]);
    if let Some(second) = pages.get_mut(1) {
        second.set::<Scalar, 4>(physics::COLUMN_ROTATION, slot, rotation);
        second.set::<Scalar, 3>(physics::COLUMN_SPIN, slot, spin);
        second.set::<Scalar, 3>(physics::COLUMN_HEAT, slot, bytemuck::must_cast(extras));
    }
}

/// For each slot of a page, the share of the step that passed before its particle was born.
pub type BirthTimes = [f32; PAGE_LENGTH];

pub struct Spawner<'a> {
    pub scene: &'a Scene,
    pub step: &'a Step,
    pub segments: &'a [ParticleGroup],
    pub emitters: &'a [Emitter],
    pub emitter_states: &'a [EmitterState],
}

impl Spawner<'_> {
    /// Emits this step's particles into a page, and returns their birth times. `None` if the page gets none.
    #[inline(always)]
    pub fn deliver(
        &self,
        system: &ParticleSystem,
        state: &SystemState,
        page: u32,
        pages: &mut [ParticlePage],
        group: &ParticleGroup,
    ) -> Option<BirthTimes> {
        if state.births == 0 || group.total.alive == PAGE_SLOTS {
            return None;
        }
        let index = (page - system.first_page) / system.stride();
        let segment = &self.segments[(system.first_segment + index / PAGES_PER_SEGMENT) as usize];
        let mut births =
            physics::first_birth_in::<Scalar>(index, segment.alive_before + group.alive_before)..state.births;
        let Self { emitters, emitter_states, scene: Scene { poses, previous_poses, .. }, .. } = *self;
        let tables = physics::GiveBirthTables { emitter_states, emitters, poses, previous_poses };
        (!births.is_empty()).then(|| {
            let mut times = BirthTimes::zeroed();
            fill(system, pages, group, |slot| {
                Some(physics::give_birth(&tables, self.step, system, births.next()?, &mut times[slot]))
            });
            times
        })
    }
}
