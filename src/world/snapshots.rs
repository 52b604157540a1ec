//! Saving a whole world, and going back to it.

use std::sync::Arc;

use super::World;
use crate::engine::Restart;
use crate::geometry::Geometries;
use crate::physics::{HostTables, KindTables, Quadword};
use crate::snapshot::{Saved, Snapshot};
use crate::state::State;
use crate::state::sections::Sections;
use crate::{Error, Result};

impl World {
    /// Saves all that affects later steps: bodies, joints, contacts, particles, waiting edits and the
    /// settings. On a GPU this waits for a download. No frame may be in flight.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        let fetched = self.fetch_sorted("snapshot")?;
        let (scene, kind_tables) = self.engine.tables_of(&fetched);
        let mut kind_sections = Sections::default();
        self.engine.kinds().iter().for_each(|kind| kind.save(kind_tables, &mut kind_sections));
        let mut scene = scene.clone();
        let mut contacts = fetched.contacts;
        let mut registry = self.registry.clone();
        let mut joints = self.joints.clone();
        // The tables may not have shrunk yet.
        let lengths = scene.lengths_in_use(&contacts, self.needed_lengths());
        scene.shrink(&lengths);
        contacts.fat_aabbs.truncate(scene.colliders.len());
        registry.shrink(&lengths);
        registry.forget_peaks();
        joints.shrink(&lengths);
        Ok(Snapshot(Arc::new(Saved {
            config: self.config.clone(),
            clock: self.engine.journal().clock(),
            scene,
            contacts,
            registry,
            geometries: self.geometries.clone(),
            joints,
            touching: self.engine.touching_pairs(),
            kinds: self.engine.kinds().clone(),
            kind_sections,
        })))
    }

    /// Makes this world what the snapshot's was, with its ids and its [settings](crate::WorldConfig). It keeps its own
    /// GPU, SIMD width and reservations. Steps still owed and events not yet drained are dropped. No frame
    /// may be in flight.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.rendering.allow_in_flight("restore", 0)?;
        let saved = &*snapshot.0;
        let mut kinds = saved.kinds.clone();
        let mut kind_tables = KindTables::default();
        kinds.iter_mut().try_for_each(|kind| kind.revive(&saved.kind_sections, &mut kind_tables))?;
        let geometry = self.geometry_for(&saved.geometries)?;

        // Nothing fails from here on.
        let old = std::mem::replace(&mut self.registry, saved.registry.clone()).counts;
        let counts = &mut self.registry.counts;
        counts.reserved_bodies = old.reserved_bodies;
        counts.reserved_contacts = old.reserved_contacts;
        // An end event may be owed for a collider that is gone.
        counts.reporters = counts.reporters.max((!saved.touching.is_empty()).into());
        self.config = saved.config.clone().max_simd_width(self.config.max_simd_width);
        self.geometries = saved.geometries.clone();
        self.mass_trees.clear();
        self.joints = saved.joints.clone();
        let state = State { scene: saved.scene.clone(), contacts: saved.contacts.clone(), kinds: kind_tables };
        self.engine.restart(Restart { state, kinds, clock: saved.clock, geometry, touching: &saved.touching });
        self.rendering.forget_targets();
        Ok(())
    }

    /// The geometry table for `geometries`. If they are the world's own, as in a rollback, its table is reused.
    fn geometry_for(&mut self, geometries: &Geometries) -> Result<Vec<Quadword>> {
        let is_same =
            (geometries.hash(), geometries.quadwords()) == (self.geometries.hash(), self.geometries.quadwords());
        if is_same && let Some(own) = self.engine.take_geometry() {
            return Ok(own);
        }
        let mut table = Vec::new();
        let length = geometries.quadwords() as usize;
        table
            .try_reserve_exact(length)
            .map_err(|error| Error::OutOfMemory(format!("the snapshot's geometry: {error}")))?;
        table.resize(length, [0; 4]);
        for (start, prepared) in geometries.placed() {
            table[start as usize..][..prepared.quadwords.len()].copy_from_slice(&prepared.quadwords);
        }
        Ok(table)
    }
}
