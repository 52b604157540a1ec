//! The changes to particle systems between two steps.

use std::collections::{BTreeMap, BTreeSet};

use bytemuck::{Pod, Zeroable};

use crate::physics::{
    self, NO_SYSTEM, Particle, ParticleGroup, ParticleSystem, ParticleTotal, SystemState, TableOf, table,
};
use crate::simd::Scalar;
use crate::state::{RecordWrites, WriteStarts};

/// Particles that the user gave to one system.
#[derive(Clone)]
pub struct Spawns {
    pub particles: Vec<Particle>,
    total: ParticleTotal,
}

/// Records to overwrite, and then particles to spawn.
#[derive(Clone, Default)]
pub struct Batch {
    pub writes: RecordWrites,
    write_starts: WriteStarts,
    /// The particles to spawn, by system slot.
    pub spawns: BTreeMap<u32, Spawns>,
    /// The slots whose state is written anew.
    emptied: BTreeSet<u32>,
}

impl Batch {
    /// A record takes room once, however often it is written.
    pub fn write<T: Pod>(&mut self, table: TableOf<T>, index: u32, record: &T) {
        self.writes.replace(&mut self.write_starts, table, index, record);
    }

    /// Empties a system's pages, segments and state. `owner` is the system tag that its pages and segments get.
    pub fn empty_system(&mut self, slot: u32, system: &ParticleSystem, owner: u32) {
        let group = |system| ParticleGroup { system, ..Zeroable::zeroed() };
        for page in system.first_page..system.first_page + 2 * system.page_pairs() {
            // A flake's second page belongs to none, nor does the spare half of a last pair.
            let is_first = system.pages().contains(&page) && (page - system.first_page).is_multiple_of(system.stride());
            self.write(table::PARTICLE_PAGES, page, &group(if is_first { owner } else { NO_SYSTEM }));
        }
        system.segments().for_each(|segment| self.write(table::PARTICLE_SEGMENTS, segment, &group(owner)));
        self.write(table::SYSTEM_STATES, slot, &Zeroable::zeroed());
        self.emptied.insert(slot);
        self.spawns.remove(&slot);
    }

    pub fn spawn(&mut self, slot: u32, particles: Vec<Particle>) {
        let mut twice_energy = 0.0;
        let mut top_speed_squared = 0.0;
        for [energy, speed_squared] in particles.iter().map(physics::particle_motion::<Scalar>) {
            twice_energy += f64::from(energy);
            top_speed_squared = speed_squared.max(top_speed_squared);
        }
        let total =
            ParticleTotal { alive: particles.len() as u32, twice_energy: twice_energy as f32, top_speed_squared };
        match self.spawns.get_mut(&slot) {
            Some(earlier) => {
                earlier.total = physics::total_of_both::<Scalar>(&earlier.total, &total);
                earlier.particles.extend(particles);
            }
            None => _ = self.spawns.insert(slot, Spawns { particles, total }),
        }
    }

    /// What this batch makes of a system's last known state.
    pub fn foresee(&self, slot: u32, known: SystemState) -> SystemState {
        let state = if self.emptied.contains(&slot) { Zeroable::zeroed() } else { known };
        let spawned = self.spawns.get(&slot).map_or(Zeroable::zeroed(), |spawns| spawns.total);
        SystemState { total: physics::total_of_both::<Scalar>(&state.total, &spawned), ..state }
    }

    /// Whether the batch adds or removes a system, and so names pages.
    pub fn names_pages(&self) -> bool {
        !self.emptied.is_empty()
    }

    /// The slots whose state the batch changes.
    pub fn changed_slots(&self) -> BTreeSet<u32> {
        self.emptied.iter().chain(self.spawns.keys()).copied().collect()
    }
}
