//! Particle systems in a world.

mod emitter;
mod field;
mod particle;
mod system;

use bytemuck::Zeroable;

pub use emitter::Emitter;
pub use field::ForceField;
pub use particle::{Particle, ParticleState, ParticleStats};
pub use system::ParticleSystem;

use super::ids::Slots;
use super::ranges::Ranges;
use super::{ParticleSystemId, World, limits};
use crate::physics::{self, NO_SYSTEM, ParticleGroup, ParticleTotal};
use crate::simd::Scalar;
use crate::state::{ParticleCensus, ParticleEdits, Particles};
use crate::{Error, Result};

/// The systems as the user last described them, and their places in the tables.
#[derive(Clone, Default)]
pub struct Catalogue {
    pub slots: Slots,
    systems: Vec<physics::ParticleSystem>,
    emitters: Vec<physics::Emitter>,
    /// In pairs, so that no task or chunk ends between a flake's two pages.
    page_pairs: Ranges,
    segments: Ranges,
    field_places: Ranges,
    emitter_places: Ranges,
    elaborate: bool,
    /// Of the living systems.
    pub pages_in_use: u32,
}

impl Catalogue {
    /// That of saved tables, unless their systems overlap or reach past them.
    pub fn of_tables(slots: Slots, tables: &Particles, [pages, segments]: [u32; 2]) -> Option<Self> {
        let systems = || tables.live_systems().map(|(_, system)| system);
        Some(Self {
            page_pairs: Ranges::around(systems().map(|system| (system.first_page / 2, page_pairs(system))), pages / 2)?,
            segments: Ranges::around(
                systems().map(|system| (system.first_segment, system.segments().len() as u32)),
                segments,
            )?,
            field_places: Ranges::around(
                systems().map(|system| (system.first_field, system.fields)),
                tables.fields.len() as u32,
            )?,
            emitter_places: Ranges::around(
                systems().map(|system| (system.first_emitter, system.emitters)),
                tables.emitters.len() as u32,
            )?,
            elaborate: systems().any(is_elaborate),
            pages_in_use: systems().map(|system| system.pages().len() as u32).sum(),
            slots,
            systems: tables.systems.clone(),
            emitters: tables.emitters.clone(),
        })
    }

    /// Fills in the pages and segments of its tables, as they are with no particle alive.
    pub fn lay_out(&self, tables: &mut Particles) {
        let (census, mut edits) = (self.census(), ParticleEdits::default());
        tables.pages = vec![Zeroable::zeroed(); census.pages as usize];
        tables.segments = vec![Zeroable::zeroed(); census.segments as usize];
        tables.live_systems().for_each(|(slot, system)| reset(&mut edits, slot as u32, system, slot as u32 + 1));
        tables.overwrite(&edits);
    }

    pub fn census(&self) -> ParticleCensus {
        ParticleCensus {
            pages: 2 * self.page_pairs.end(),
            segments: self.segments.end(),
            systems: self.slots.total(),
            fields: self.field_places.end(),
            emitters: self.emitter_places.end(),
            elaborate: self.elaborate,
        }
    }

    pub fn get(&self, id: ParticleSystemId) -> Result<physics::ParticleSystem> {
        let live = self.slots.occupant(id.slot) == Some(id.generation);
        if live { Ok(self.systems[id.slot as usize]) } else { Err(Error::StaleParticleSystem(id)) }
    }
}

fn is_elaborate(system: &physics::ParticleSystem) -> bool {
    system.emitters > 0 || system.has(physics::TRAIT_COLLIDES | physics::TRAIT_FLAKES)
}

fn page_pairs(system: &physics::ParticleSystem) -> u32 {
    (system.pages().len() as u32).div_ceil(2)
}

/// Empties a system's pages, segments and state, and gives the first two to `owner`.
fn reset(edits: &mut ParticleEdits, slot: u32, system: &physics::ParticleSystem, owner: u32) {
    let group = |system| ParticleGroup { system, ..Zeroable::zeroed() };
    edits
        .pages
        .extend((system.first_page..system.first_page + 2 * page_pairs(system)).map(|page| (page, group(NO_SYSTEM))));
    edits.pages.extend(system.pages().step_by(system.stride() as usize).map(|page| (page, group(owner))));
    edits.segments.extend(system.segments().map(|segment| (segment, group(owner))));
    edits.states.insert(slot, Zeroable::zeroed());
    edits.spawns.remove(&slot);
}

/// The place in its table of a system's field or emitter.
fn place(what: &'static str, index: usize, places: std::ops::Range<u32>) -> Result<u32> {
    let count = places.len();
    places.into_iter().nth(index).ok_or(Error::NoSuchPart { what, index, count })
}

impl World {
    /// Checks a particle system and adds it, with no particle alive yet.
    pub fn add_particle_system(&mut self, description: ParticleSystem) -> Result<ParticleSystemId> {
        let Self { catalogue, registry, engine, .. } = self;
        let mut system = description.checked()?;
        let fields: Vec<_> = description.fields.iter().map(ForceField::checked).collect::<Result<_>>()?;
        let seeds = catalogue.emitter_places.find(system.emitters)..;
        let emitters = description.emitters.iter().zip(seeds).map(|(emitter, seed)| emitter.checked(registry, !seed));
        let emitters: Vec<_> = emitters.collect::<Result<_>>()?;
        limits::count(
            "the number of particle systems",
            u64::from(catalogue.slots.live()) + 1,
            0..=limits::PARTICLE_SYSTEMS,
        )?;
        let pages = 2 * (catalogue.page_pairs.find(page_pairs(&system)) + page_pairs(&system));
        limits::count(
            "the capacity of all particle systems",
            u64::from(pages * physics::PAGE_SLOTS),
            0..=limits::ALL_PARTICLES,
        )?;
        engine.reserve_pages(pages)?;

        let (slot, generation) = catalogue.slots.take();
        system.generation = generation;
        system.first_page = 2 * catalogue.page_pairs.take(page_pairs(&system));
        system.first_segment = catalogue.segments.take(system.segments().len() as u32);
        system.first_field = catalogue.field_places.take(system.fields);
        system.first_emitter = catalogue.emitter_places.take(system.emitters);
        catalogue.pages_in_use += system.pages().len() as u32;
        catalogue.elaborate |= is_elaborate(&system);
        catalogue.systems.resize(catalogue.slots.total() as usize, Zeroable::zeroed());
        catalogue.systems[slot as usize] = system;
        catalogue.emitters.resize(catalogue.emitter_places.end() as usize, Zeroable::zeroed());
        catalogue.emitters[system.first_emitter as usize..][..emitters.len()].copy_from_slice(&emitters);

        let edits = engine.particle_edits.get_or_insert_default();
        reset(edits, slot, &system, slot + 1);
        edits.systems.insert(slot, system);
        edits.fields.extend(system.field_range().zip(fields));
        edits.emitters.extend(system.emitter_range().zip(emitters));
        edits.emitter_states.extend(system.emitter_range().map(|place| (place, Zeroable::zeroed())));
        Ok(ParticleSystemId { slot, generation })
    }

    /// Removes a system and its particles.
    pub fn remove_particle_system(&mut self, id: ParticleSystemId) -> Result<()> {
        let (system, catalogue) = (self.catalogue.get(id)?, &mut self.catalogue);
        catalogue.slots.release(id.slot);
        catalogue.page_pairs.release(system.first_page / 2..system.first_page / 2 + page_pairs(&system));
        catalogue.segments.release(system.segments());
        catalogue.field_places.release(system.field_range());
        catalogue.emitter_places.release(system.emitter_range());
        catalogue.pages_in_use -= system.pages().len() as u32;
        let edits = self.engine.particle_edits.get_or_insert_default();
        reset(edits, id.slot, &system, NO_SYSTEM);
        edits.systems.insert(id.slot, Zeroable::zeroed());
        Ok(())
    }

    /// Every particle system, in the order of their slots.
    pub fn particle_systems(&self) -> impl Iterator<Item = ParticleSystemId> {
        let slots = &self.catalogue.slots;
        (0..slots.total()).filter_map(|slot| Some(ParticleSystemId { slot, generation: slots.occupant(slot)? }))
    }

    /// Puts particles into the system's lowest free slots, in this order. More than fit, going by
    /// [`particle_stats`](Self::particle_stats), is an error.
    pub fn spawn_particles(&mut self, id: ParticleSystemId, particles: &[Particle]) -> Result<()> {
        let room = self.catalogue.get(id)?.capacity.saturating_sub(self.engine.system_state(id.slot).total.alive);
        limits::count("the number of particles to spawn", particles.len() as u64, 0..=room)?;
        let records: Vec<_> = particles.iter().map(Particle::checked).collect::<Result<_>>()?;
        let motions = records.iter().map(physics::particle_motion::<Scalar>);
        let (energy, top) =
            motions.fold((0.0, 0.0), |(energy, top), motion| (energy + f64::from(motion[0]), motion[1].max(top)));
        let added = ParticleTotal { alive: records.len() as u32, twice_energy: energy as f32, top_speed_squared: top };

        let spawns = &mut self.engine.particle_edits.get_or_insert_default().spawns;
        let (all, total) = spawns.entry(id.slot).or_insert_with(|| (Vec::new(), Zeroable::zeroed()));
        *total = physics::total_of_both::<Scalar>(total, &added);
        if all.is_empty() {
            *all = records
        } else {
            all.extend(records)
        }
        Ok(())
    }

    /// Replaces one of a system's fields, which is how a field is moved.
    pub fn set_force_field(&mut self, id: ParticleSystemId, index: usize, field: ForceField) -> Result<()> {
        let (place, record) = (place("field", index, self.catalogue.get(id)?.field_range())?, field.checked()?);
        self.engine.particle_edits.get_or_insert_default().fields.insert(place, record);
        Ok(())
    }

    /// Replaces one of a system's emitters. It keeps its place in time and in its random choices, and
    /// any [burst](Emitter::burst) comes in the next step.
    pub fn set_emitter(&mut self, id: ParticleSystemId, index: usize, emitter: Emitter) -> Result<()> {
        let place = place("emitter", index, self.catalogue.get(id)?.emitter_range())?;
        let (record, kept) = (emitter.checked(&self.registry, !place)?, &mut self.catalogue.emitters[place as usize]);
        *kept = physics::Emitter { burst_total: kept.burst_total.wrapping_add(record.burst_total), ..record };
        self.engine.particle_edits.get_or_insert_default().emitters.insert(place, *kept);
        Ok(())
    }

    /// The living particles, in the order of their slots. On a GPU this waits for a download.
    pub fn read_particles(&mut self, id: ParticleSystemId) -> Result<Vec<ParticleState>> {
        let (system, population) = (self.catalogue.get(id)?, self.population());
        self.rendering.allow_in_flight("read_particles", 0)?;
        self.engine.read_particles(self.workshop.as_mut(), population, &system, ParticleState::of)
    }

    /// A system's totals, with what has been spawned since the last step. Between recorded frames they
    /// are those last [read back](crate::FrameRequest::read_stats).
    pub fn particle_stats(&self, id: ParticleSystemId) -> Result<ParticleStats> {
        self.catalogue.get(id)?;
        let state = self.engine.system_state(id.slot);
        Ok(ParticleStats {
            alive: state.total.alive as usize,
            max_speed: state.total.top_speed_squared.sqrt(),
            kinetic_energy: f64::from(state.total.twice_energy) / 2.0,
            emitter_waits: state.waits.into(),
            dropped_spawns: state.dropped.into(),
        })
    }
}
