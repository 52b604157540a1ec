//! Saving a whole world, and going back to it.

mod caches;
mod checks;
mod format;
mod geometry;
mod lasting;
mod particles;

use std::fmt;
use std::sync::Arc;

use super::events::{Ledger, Touch};
use super::geometries::Geometries;
use super::joints::Joints;
use super::particles::Catalogue;
use super::registry::Registry;
use super::{World, WorldConfig};
use crate::gpu::Extent;
use crate::state::{Caches, Clock, Living, Particles, Scene, State};
use crate::{Error, Result, cpu};

/// All of a world at one moment; see `docs/snapshots.md`. Clones share it.
///
/// ```
/// use vulkan_physics::{Body, Collider, Snapshot, World, WorldConfig};
///
/// let mut world = World::cpu(WorldConfig::default())?;
/// let ball = world.add_body(Body::dynamic().collider(Collider::sphere(0.5)))?;
/// let bytes = world.snapshot()?.to_bytes();
/// world.step(0.1)?;
/// world.restore(&Snapshot::from_bytes(&bytes)?)?;
/// assert_eq!(world.body(ball)?.position().y, 0.0);
/// # Ok::<(), vulkan_physics::Error>(())
/// ```
#[derive(Clone)]
pub struct Snapshot(Arc<Saved>);

struct Saved {
    config: WorldConfig,
    clock: Clock,
    scene: Scene,
    caches: Caches,
    registry: Registry,
    geometries: Geometries,
    joints: Joints,
    catalogue: Catalogue,
    /// With no columns, pages or segments; and by system slot, those alive.
    particles: Particles,
    living: Vec<Vec<Living>>,
    touches: Vec<Touch>,
}

impl Snapshot {
    /// How many steps the world had taken.
    pub fn step(&self) -> u64 {
        self.0.clock.steps
    }

    /// Bytes that every later release can read, on any machine.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = format::Writer::new();
        lasting::write(&mut writer, &self.0);
        caches::write(&mut writer, &self.0);
        writer.finish()
    }

    /// Reads and checks such bytes. It takes time and memory in proportion to their length.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = format::Reader::new(bytes)?;
        let mut saved = lasting::read(&mut reader)?;
        caches::read(&mut reader, &mut saved)?;
        Ok(Self(Arc::new(saved)))
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Snapshot")
            .field("step", &self.step())
            .field("bodies", &self.0.registry.bodies.live())
            .finish_non_exhaustive()
    }
}

/// A table of zeros, unless there is no memory for it.
fn zeros<T: bytemuck::Pod>(length: u32, what: &str) -> Result<Vec<T>> {
    let mut table = Vec::new();
    table.try_reserve_exact(length as usize).map_err(|error| Error::OutOfMemory(format!("{what}: {error}")))?;
    table.resize(length as usize, T::zeroed());
    Ok(table)
}

impl World {
    /// Saves all that affects later steps: bodies, joints, contacts, particles, waiting edits and the
    /// settings. On a GPU this waits for a download. No frame may be in flight.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        let mut fetched = self.fetch("snapshot", Extent::Everything)?;
        let mut caches = std::mem::take(&mut fetched.caches);
        caches.sort();
        let (scene, all) = self.engine.rest_of(&fetched);
        let Particles { systems, states, fields, emitters, emitter_states, .. } = all;
        Ok(Snapshot(Arc::new(Saved {
            config: self.config.clone(),
            clock: self.engine.journal.clock,
            scene: scene.clone(),
            caches,
            registry: self.registry.clone(),
            geometries: self.geometries.clone(),
            joints: self.joints.clone(),
            catalogue: self.catalogue.clone(),
            particles: Particles {
                systems: systems.clone(),
                states: states.clone(),
                fields: fields.clone(),
                emitters: emitters.clone(),
                emitter_states: emitter_states.clone(),
                ..Particles::default()
            },
            living: systems.iter().map(|system| all.living(system).collect()).collect(),
            touches: self.engine.ledger.touches(),
        })))
    }

    /// Makes this world what the snapshot's was, with its ids and its [`WorldConfig`]. It keeps its own
    /// GPU, SIMD width and reservations. Steps still owed and events not yet drained are dropped. No frame
    /// may be in flight.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.rendering.allow_in_flight("restore", 0)?;
        let saved = &*snapshot.0;
        let mut described = saved.particles.clone();
        let columns = zeros(saved.catalogue.census().pages, "the snapshot's particles")?;
        saved.catalogue.lay_out(&mut described);
        let mut particles = Particles { columns, states: saved.particles.states.clone(), ..described.clone() };
        saved
            .particles
            .live_systems()
            .for_each(|(slot, _)| cpu::revive_particles(&mut particles, slot, &saved.living[slot]));
        let geometry = self.geometry_for(&saved.geometries)?;

        let (old, mut registry) = (self.registry.census, saved.registry.clone());
        (registry.census.reserved_bodies, registry.census.reserved_contacts) =
            (old.reserved_bodies, old.reserved_contacts);
        // An end may be owed for a collider that is gone.
        registry.census.reporters = registry.census.reporters.max((!saved.touches.is_empty()).into());
        self.config = saved.config.clone().max_simd_width(self.config.max_simd_width);
        (self.registry, self.geometries) = (registry, saved.geometries.clone());
        (self.joints, self.catalogue) = (saved.joints.clone(), saved.catalogue.clone());
        let state = State { scene: saved.scene.clone(), caches: saved.caches.clone(), particles };
        self.engine.restart(state, described, saved.clock, geometry);
        self.engine.ledger = Ledger::new(&saved.touches, saved.clock.steps);
        self.rendering.forget_canvas();
        Ok(())
    }

    /// The rows of these geometries. A rollback within one level takes over the world's own.
    fn geometry_for(&mut self, geometries: &Geometries) -> Result<Vec<crate::state::Row>> {
        let is_same = (geometries.hash(), geometries.rows()) == (self.geometries.hash(), self.geometries.rows());
        if is_same && !self.engine.journal.awaits_geometry() {
            return Ok(std::mem::take(&mut self.engine.journal.geometry));
        }
        let mut rows = zeros(geometries.rows(), "the snapshot's geometry")?;
        for (place, prepared) in geometries.placed() {
            rows[place as usize..][..prepared.rows.len()].copy_from_slice(&prepared.rows);
        }
        Ok(rows)
    }
}
