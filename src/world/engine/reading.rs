//! Reading the state, wherever it lives.

use bytemuck::Zeroable;

use super::{Engine, Home, Population};
use crate::gpu::{Extent, Fetch, Workshop};
use crate::physics::{PAGE_SLOTS, ParticleSystem, SystemState};
use crate::state::{Caches, Living, Particles, Scene, living, within};
use crate::world::choice::Verdict;
use crate::{Error, Result};

/// The state after the whole journal has run.
pub struct Fetched {
    pub caches: Caches,
    /// If everything was asked for, and the host does not have it already.
    rest: Option<(Scene, Particles)>,
}

impl Engine {
    pub fn fetch(
        &mut self,
        workshop: Option<&mut Workshop>,
        population: Population,
        extent: Extent,
    ) -> Result<Fetched> {
        Ok(match (self.drain(workshop, population, Fetch::of(extent))?.download, &self.home) {
            (Some((download, counts)), _) => {
                let rest = (extent == Extent::Everything).then(|| (download.scene(), download.particles()));
                Fetched { caches: download.caches(counts), rest }
            }
            (None, Home::Host { cpu, .. }) => Fetched { caches: cpu.caches(), rest: None },
            (None, Home::Device(_)) => unreachable!("draining a device brings a download"),
        })
    }

    /// The rest of a state that has just been fetched whole.
    pub fn rest_of<'a>(&'a self, fetched: &'a Fetched) -> (&'a Scene, &'a Particles) {
        fetched.rest.as_ref().map_or((&self.view, &self.particles), |(scene, particles)| (scene, particles))
    }

    pub fn read_particles<T>(
        &mut self,
        workshop: Option<&mut Workshop>,
        population: Population,
        system: &ParticleSystem,
        convert: fn(Living) -> T,
    ) -> Result<Vec<T>> {
        let pages = system.pages();
        Ok(
            match self
                .drain(workshop, population, Fetch::of(Extent::Pages { first: pages.start, end: pages.end }))?
                .download
            {
                Some((download, _)) => {
                    let particles = download.particles();
                    living(system, &particles.columns, within(&particles.pages, &pages)).map(convert).collect()
                }
                None => self.particles.living(system).map(convert).collect(),
            },
        )
    }

    /// As last read, with the edits made since.
    pub fn system_state(&self, slot: u32) -> SystemState {
        let known = self.system_states.get(slot as usize).copied().unwrap_or_else(Zeroable::zeroed);
        self.journal
            .particle_edits()
            .chain(self.particle_edits.as_deref())
            .fold(known, |state, edits| edits.foresee(slot, state))
    }

    /// Makes sure of the host's memory for this many pages of particles, if that is where they will be.
    pub fn reserve_pages(&mut self, pages: u32) -> Result<()> {
        let columns = &mut self.particles.columns;
        let more = if self.choice.at_best == Verdict::Gpu { 0 } else { (pages as usize).saturating_sub(columns.len()) };
        columns
            .try_reserve(more)
            .map_err(|error| Error::OutOfMemory(format!("{} particles: {error}", pages * PAGE_SLOTS)))
    }

    pub fn send_particle_edits(&mut self) {
        if let Some(edits) = self.particle_edits.take() {
            self.described.overwrite(&edits);
            self.journal.push_particle_edits(edits);
        }
    }
}
