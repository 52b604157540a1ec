//! The particle systems as the host knows them: as described, and as last read.

use std::collections::BTreeMap;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::allocator::Allocator;
use super::batch::Batch;
use super::emitter::Emitter;
use super::field::ForceField;
use super::interactions::Interactions;
use super::matter;
use super::pages::Living;
use super::particle::{Particle, ParticleStats};
use super::system::ParticleSystem;
use crate::common::{Slots, limits};
use crate::kind::BatchNumber;
use crate::physics::{
    self, GRIPS_PER_GRAIN, HostTables, KindTables, Lengths, NO_SYSTEM, ParticleFlags, Per, SystemState, TableOf, table,
};
use crate::{Error, ParticleSystemId, Result};

#[derive(Clone, Default)]
pub struct Particles {
    pub(super) slots: Slots,
    pub(super) allocator: Allocator,
    pub(super) interactions: Interactions,
    /// The systems, fields and emitters, with every edit so far. It has no pages.
    pub(super) described: KindTables,
    /// Whether any system has ever had emitters, extras, growth or collisions.
    pub(super) needs_full_variant: bool,
    /// The edits since the last step was asked for. `waiting` has the earlier ones that are not known to have run.
    pub(super) open: Option<Batch>,
    pub(super) waiting: BTreeMap<BatchNumber, Batch>,
    /// The systems' states before the first waiting batch.
    pub(super) known_states: Vec<SystemState>,
}

/// A system that has passed its checks, and fits.
pub struct CheckedSystem {
    record: physics::ParticleSystem,
    fields: Vec<physics::Field>,
    emitters: Vec<physics::Emitter>,
    /// The lengths that the tables of pages and of grips need with this system.
    pub pages: u32,
    pub grips: u32,
}

pub(super) fn needs_full_variant(system: &physics::ParticleSystem) -> bool {
    system.emitters > 0 || system.growth != 0.0 || system.has(ParticleFlags::COLLIDE | ParticleFlags::WITH_EXTRAS)
}

/// The index in its table of a system's field or emitter.
fn place(what: &'static str, index: usize, mut places: Range<u32>) -> Result<u32> {
    let count = places.len();
    places.nth(index).ok_or(Error::NoSuchPart { what, index, count })
}

/// An emitter's seed, unless it was given one.
fn own_seed(place: u32) -> u32 {
    !place
}

impl Particles {
    pub fn get(&self, id: ParticleSystemId) -> Result<physics::ParticleSystem> {
        let is_live = self.slots.occupant(id.slot) == Some(id.generation);
        if is_live {
            Ok(self.described.particle_systems[id.slot as usize])
        } else {
            Err(Error::StaleParticleSystem(id))
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = ParticleSystemId> {
        self.slots.occupants().map(|(slot, generation)| ParticleSystemId { slot, generation })
    }

    pub fn check(&self, description: &ParticleSystem, bodies: &Slots) -> Result<CheckedSystem> {
        let mut record = description.checked()?;
        self.interactions.allow(&self.described.particle_systems, &record)?;
        if record.has(ParticleFlags::MATTER) {
            record.matter_number = matter::free_number(self.interactions.matter(&self.described.particle_systems));
        }
        let fields = description.fields.iter().map(ForceField::checked).collect::<Result<_>>()?;
        let emitters = description.emitters.iter().zip(self.allocator.emitters.find(record.emitters)..);
        let emitters = emitters
            .map(|(emitter, place)| Ok(matter::emitter_of(&record, emitter.checked(bodies, own_seed(place))?)))
            .collect::<Result<_>>()?;
        limits::count(
            "the number of particle systems",
            u64::from(self.slots.live()) + 1,
            0..=limits::PARTICLE_SYSTEMS,
        )?;
        let pages = self.allocator.page_end_with(&record);
        limits::count(
            "the capacity of all particle systems",
            u64::from(pages * physics::PAGE_SLOTS),
            0..=limits::ALL_PARTICLES,
        )?;
        let grains = self.allocator.grain_end_with(&record).into();
        let grips = limits::count("the room for all grains", grains, 0..=limits::ALL_PARTICLES)? * GRIPS_PER_GRAIN;
        Ok(CheckedSystem { record, fields, emitters, pages, grips })
    }

    pub fn add(
        &mut self,
        CheckedSystem { record: mut system, fields, emitters, .. }: CheckedSystem,
    ) -> ParticleSystemId {
        let (slot, generation) = self.slots.take();
        system.generation = generation;
        self.allocator.take(&mut system);
        self.needs_full_variant |= needs_full_variant(&system);
        self.open.get_or_insert_default().empty_system(slot, &system, slot + 1);
        self.describe(table::PARTICLE_SYSTEMS, slot, system);
        self.note_interactions(slot, &system);
        for (place, field) in system.field_range().zip(fields) {
            self.describe(table::FIELDS, place, field);
        }
        for (place, emitter) in system.emitter_range().zip(emitters) {
            self.describe(table::EMITTERS, place, emitter);
            self.describe(table::EMITTER_STATES, place, Zeroable::zeroed());
        }
        ParticleSystemId { slot, generation }
    }

    pub fn remove(&mut self, id: ParticleSystemId) -> Result<()> {
        let system = self.get(id)?;
        self.slots.release(id.slot);
        self.allocator.release(&system);
        self.open.get_or_insert_default().empty_system(id.slot, &system, NO_SYSTEM);
        self.describe(table::PARTICLE_SYSTEMS, id.slot, Zeroable::zeroed());
        self.note_interactions(id.slot, &system);
        Ok(())
    }

    /// Renews what is worked out from all systems together, after this one has been put into a slot or taken out.
    pub(super) fn note_interactions(&mut self, slot: u32, system: &physics::ParticleSystem) {
        if system.has(ParticleFlags::MATTER | ParticleFlags::GRAVITATE) {
            self.interactions.note(&self.described.particle_systems, slot);
        }
        if system.has(ParticleFlags::MATTER) {
            self.describe(
                table::SUBSTANCES,
                slot,
                physics::substance_of(&self.described.particle_systems[slot as usize]),
            );
            self.describe(table::MEDIA, 0, self.interactions.medium(&self.described.particle_systems));
        }
        if system.has(ParticleFlags::GRAVITATE) {
            self.describe(table::COSMOSES, 0, self.interactions.cosmos(&self.described.particle_systems));
        }
    }

    /// Sets the lengths of those tables, and of the scratch that goes with them.
    pub(super) fn count_interactions(&self, lengths: &mut Lengths) {
        lengths[Per::Substance] = self.described.substances.len() as u32;
        lengths[Per::Medium] = self.described.media.len() as u32;
        lengths[Per::Cosmos] = self.described.cosmoses.len() as u32;
        self.interactions.needs.count_records(lengths);
    }

    /// Removes those of a system's particles that `goes` names, and returns their number. `living` are all of them,
    /// as read since the last step or edit.
    pub fn drain(&mut self, id: ParticleSystemId, living: &[Living], goes: impl Fn(&Living) -> bool) -> usize {
        let (going, staying): (Vec<&Living>, Vec<&Living>) = living.iter().partition(|each| goes(each));
        if !going.is_empty() {
            let slots: Vec<u32> = going.iter().map(|each| each.slot).collect();
            let staying: Vec<physics::Particle> = staying.iter().map(|each| each.particle).collect();
            self.open.get_or_insert_default().drain(id.slot, &slots, &staying);
        }
        going.len()
    }

    /// How many more particles fit in a system, going by its last known totals.
    pub fn room(&self, id: ParticleSystemId) -> Result<u32> {
        Ok(self.get(id)?.capacity.saturating_sub(self.state_of(id.slot).total.alive))
    }

    pub fn spawn(&mut self, id: ParticleSystemId, particles: &[Particle]) -> Result<()> {
        let system = self.get(id)?;
        limits::count("the number of particles to spawn", particles.len() as u64, 0..=self.room(id)?)?;
        let record_of = |particle: &Particle| Ok(matter::particle_of(&system, particle.checked()?));
        let records = particles.iter().map(record_of).collect::<Result<_>>()?;
        self.open.get_or_insert_default().spawn(id.slot, records);
        Ok(())
    }

    pub fn set_field(&mut self, id: ParticleSystemId, index: usize, field: ForceField) -> Result<()> {
        let place = place("field", index, self.get(id)?.field_range())?;
        self.describe(table::FIELDS, place, field.checked()?);
        Ok(())
    }

    pub fn set_emitter(&mut self, id: ParticleSystemId, index: usize, emitter: &Emitter, bodies: &Slots) -> Result<()> {
        let place = place("emitter", index, self.get(id)?.emitter_range())?;
        let record = matter::emitter_of(&self.get(id)?, emitter.checked(bodies, own_seed(place))?);
        let burst_total = self.described.emitters[place as usize].burst_total.wrapping_add(record.burst_total);
        self.describe(table::EMITTERS, place, physics::Emitter { burst_total, ..record });
        Ok(())
    }

    pub fn stats(&self, id: ParticleSystemId) -> Result<ParticleStats> {
        self.get(id)?;
        let state = self.state_of(id.slot);
        Ok(ParticleStats {
            alive: state.total.alive as usize,
            max_speed: state.total.top_speed_squared.sqrt(),
            kinetic_energy: f64::from(state.total.twice_energy) / 2.0,
            emitter_waits: state.waits.into(),
            dropped_spawns: state.dropped.into(),
        })
    }

    /// A system's state as last read, with the edits made since.
    fn state_of(&self, slot: u32) -> SystemState {
        let known = self.known_states.get(slot as usize).copied().unwrap_or_else(Zeroable::zeroed);
        self.waiting.values().chain(&self.open).fold(known, |state, batch| batch.foresee(slot, state))
    }

    /// Changes a record of the description, and has the simulation follow.
    pub(super) fn describe<T: Pod>(&mut self, table: TableOf<T>, index: u32, record: T) {
        self.described.write(table.table, index, bytemuck::cast_slice(&[record]));
        self.open.get_or_insert_default().write(table, index, &record);
    }
}
