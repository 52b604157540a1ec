//! Particle systems in a world.

use super::World;
use crate::engine::Extent;
use crate::particles::{self, Emitter, ForceField, Living, Particle, ParticleState, ParticleStats, ParticleSystem};
use crate::physics::{Per, Table};
use crate::{ParticleSystemId, Result};

impl World {
    /// Checks a particle system and adds it, with no particle alive yet.
    pub fn add_particle_system(&mut self, description: ParticleSystem) -> Result<ParticleSystemId> {
        let checked = self.engine.kinds().particles.check(&description, &self.registry.bodies)?;
        for (per, length) in [(Per::ParticlePage, checked.pages), (Per::Grip, checked.grips)] {
            self.engine
                .reserve_on_host(per, length, || format!("{} particles", checked.pages * crate::physics::PAGE_SLOTS))?;
        }
        Ok(self.engine.kinds_mut().particles.add(checked))
    }

    /// Removes a system and its particles.
    pub fn remove_particle_system(&mut self, id: ParticleSystemId) -> Result<()> {
        self.engine.kinds_mut().particles.remove(id)
    }

    /// Every particle system, in the order of their slots.
    pub fn particle_systems(&self) -> impl Iterator<Item = ParticleSystemId> {
        self.engine.kinds().particles.ids()
    }

    /// Puts particles into the system's lowest free slots, in this order. More than fit, going by
    /// [`particle_stats`](Self::particle_stats), is an error.
    pub fn spawn_particles(&mut self, id: ParticleSystemId, particles: &[Particle]) -> Result<()> {
        self.engine.kinds_mut().particles.spawn(id, particles)
    }

    /// Replaces one of a system's fields, which is how a field is moved.
    pub fn set_force_field(&mut self, id: ParticleSystemId, index: usize, field: ForceField) -> Result<()> {
        self.engine.kinds_mut().particles.set_field(id, index, field)
    }

    /// Replaces one of a system's emitters. It keeps its place in time and in its random choices, and
    /// any [burst](Emitter::burst) comes in the next step.
    pub fn set_emitter(&mut self, id: ParticleSystemId, index: usize, emitter: Emitter) -> Result<()> {
        self.engine.kinds_mut().particles.set_emitter(id, index, &emitter, &self.registry.bodies)
    }

    /// A system's living particles, in the order of their slots. On a GPU this waits for a download.
    pub fn read_particles(&mut self, id: ParticleSystemId) -> Result<Vec<ParticleState>> {
        self.read_living("read_particles", id, ParticleState::of)
    }

    /// What `each` makes of a system's living particles. An error names the public `call`.
    pub(super) fn read_living<T>(
        &mut self,
        call: &'static str,
        id: ParticleSystemId,
        each: impl Fn(Living) -> T,
    ) -> Result<Vec<T>> {
        let system = self.engine.kinds().particles.get(id)?;
        let parts = [Table::ParticleColumns, Table::ParticlePages].map(|table| (table, system.pages()));
        let fetched = self.fetch(call, Extent::Records(&parts))?;
        Ok(match fetched.kinds() {
            Some(own) => particles::living(&system, &own.particle_columns, &own.particle_pages).map(each).collect(),
            None => self.engine.tables_of(&fetched).1.living(&system).map(each).collect(),
        })
    }

    /// A system's totals, with what has been spawned since the last step. Between recorded frames they
    /// are those last [read back](crate::FrameRequest::read_stats).
    pub fn particle_stats(&self, id: ParticleSystemId) -> Result<ParticleStats> {
        self.engine.kinds().particles.stats(id)
    }
}
