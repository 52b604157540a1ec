//! The changes to particle systems between two steps.

use std::collections::{BTreeMap, BTreeSet};

use bytemuck::{Pod, Zeroable};

use crate::physics::{
    self, DrainedPage, NO_SYSTEM, PAGE_SLOTS, Particle, ParticleGroup, ParticleSystem, ParticleTotal, SystemState,
    TableOf, table,
};
use crate::simd::Scalar;
use crate::state::{RecordWrites, WriteStarts};

/// Particles that the user gave to one system.
#[derive(Clone)]
pub struct Spawns {
    pub particles: Vec<Particle>,
    total: ParticleTotal,
}

/// Particles that the user took from one system.
#[derive(Clone)]
pub struct Drain {
    pub pages: Vec<DrainedPage>,
    /// That of the particles that stay.
    total: ParticleTotal,
}

/// Records to overwrite, then particles to remove, and then particles to spawn.
#[derive(Clone, Default)]
pub struct Batch {
    pub writes: RecordWrites,
    write_starts: WriteStarts,
    /// These two are by system slot.
    pub drains: BTreeMap<u32, Drain>,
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
            // A second page belongs to none, nor does the spare half of a last pair.
            let is_first = system.pages().contains(&page) && (page - system.first_page).is_multiple_of(system.stride());
            self.write(table::PARTICLE_PAGES, page, &group(if is_first { owner } else { NO_SYSTEM }));
        }
        system.segments().for_each(|segment| self.write(table::PARTICLE_SEGMENTS, segment, &group(owner)));
        self.write(table::SYSTEM_STATES, slot, &Zeroable::zeroed());
        self.emptied.insert(slot);
        self.drains.remove(&slot);
        self.spawns.remove(&slot);
        // Writing the last grip makes room for all. What they hold means nothing to a newborn.
        if let Some(last) = system.grip_range().last() {
            self.write(table::GRIPS, last, &Zeroable::zeroed());
        }
    }

    /// Removes the particles in these slots, which ascend. The batch must have nothing else for the system yet.
    pub fn drain(&mut self, system: u32, slots: &[u32], staying: &[Particle]) {
        let page_of = |slots: &[u32]| {
            let mut page = DrainedPage { system, page: slots[0] / PAGE_SLOTS, slots: [0; _] };
            slots.iter().for_each(|slot| page.slots[(slot % PAGE_SLOTS / 32) as usize] |= 1 << (slot % 32));
            page
        };
        let pages = slots.chunk_by(|a, b| a / PAGE_SLOTS == b / PAGE_SLOTS).map(page_of).collect();
        self.drains.insert(system, Drain { pages, total: total_of(staying) });
    }

    pub fn spawn(&mut self, slot: u32, particles: Vec<Particle>) {
        let total = total_of(&particles);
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
        let staying = self.drains.get(&slot).map_or(state.total, |drain| drain.total);
        SystemState { total: physics::total_of_both::<Scalar>(&staying, &spawned), ..state }
    }

    /// Whether the batch adds or removes a system, and so names pages.
    pub fn names_pages(&self) -> bool {
        !self.emptied.is_empty()
    }

    /// The slots whose state the batch changes.
    pub fn changed_slots(&self) -> BTreeSet<u32> {
        self.emptied.iter().chain(self.drains.keys()).chain(self.spawns.keys()).copied().collect()
    }
}

fn total_of(particles: &[Particle]) -> ParticleTotal {
    let mut twice_energy = 0.0;
    let mut top_speed_squared = 0.0;
    for [energy, speed_squared] in particles.iter().map(physics::particle_motion::<Scalar>) {
        twice_energy += f64::from(energy);
        top_speed_squared = speed_squared.max(top_speed_squared);
    }
    ParticleTotal { alive: particles.len() as u32, twice_energy: twice_energy as f32, top_speed_squared }
}
