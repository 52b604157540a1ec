//! Saving a whole world, and going back to it.

use std::sync::Arc;

use super::World;
use crate::engine::{Extent, Restart};
use crate::geometry::Geometries;
use crate::physics::{KindTables, Quadword};
use crate::snapshot::{Saved, Snapshot};
use crate::state::sections::Sections;
use crate::{Error, Result};

impl World {
    /// Saves all that affects later steps: bodies, joints, contacts, particles, waiting edits and the
    /// settings. On a GPU this waits for a download. No frame may be in flight.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        // A state on the host is frozen where it lies, so it need only be brought up to date.
        let extent = if self.engine.is_on_device() { Extent::Everything } else { Extent::Motions };
        let mut fetched = self.fetch("snapshot", extent)?;
        let frozen = self.engine.freeze();
        let contacts = std::mem::take(&mut fetched.contacts);
        let (scene, kind_tables) = self.engine.tables_of(&fetched);
        let mut kind_sections = Sections::default();
        self.engine.kinds().iter().for_each(|kind| kind.save(kind_tables, &mut kind_sections));
        let (scene, contacts) = if frozen.is_some() { Default::default() } else { (scene.clone(), contacts.sorted()) };
        let mut saved = Saved {
            config: self.config.clone(),
            clock: self.engine.journal().clock(),
            scene,
            contacts,
            frozen,
            registry: self.registry.clone(),
            geometries: self.geometries.clone(),
            joints: self.joints.clone(),
            touching: self.engine.touching_pairs(),
            kinds: self.engine.kinds().clone(),
            kind_sections,
        };
        saved.registry.forget_peaks();
        if saved.frozen.is_none() {
            saved.trim();
        }
        Ok(Snapshot(Arc::new(saved)))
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
        // Queries look a geometry up again only if its collider's record differs, and with a replaced one it need not.
        let is_replaced =
            !Arc::ptr_eq(&saved.geometries, &self.geometries) && saved.geometries.clashes_with(&self.geometries);
        let restart = Restart { kind_tables, kinds, clock: saved.clock, geometry, touching: &saved.touching };
        let (registry, joints) = match saved.frozen.as_ref().filter(|to| !is_replaced && self.engine.can_rewind(to)) {
            Some(frozen) => {
                self.engine.rewind(frozen, restart);
                (saved.registry.clone(), saved.joints.clone())
            }
            None => {
                let Saved { scene, contacts, registry, joints, .. } = saved.thawed();
                self.engine.restart(scene, contacts, restart);
                (registry, joints)
            }
        };
        let old = std::mem::replace(&mut self.registry, registry).counts;
        let counts = &mut self.registry.counts;
        counts.reserved_bodies = old.reserved_bodies;
        counts.reserved_contacts = old.reserved_contacts;
        // An end event may be owed for a collider that is gone.
        counts.reporters = counts.reporters.max((!saved.touching.is_empty()).into());
        self.config = saved.config.clone().max_simd_width(self.config.max_simd_width);
        self.geometries = saved.geometries.clone();
        self.mass_trees.clear();
        self.joints = joints;
        self.rendering.forget_targets();
        Ok(())
    }

    /// The geometry table for `geometries`. If the world's own is long enough, as in a rollback, it is reused.
    fn geometry_for(&mut self, geometries: &Arc<Geometries>) -> Result<Vec<Quadword>> {
        let length = geometries.quadwords() as usize;
        let none = Geometries::default();
        let (mut table, present) = match self.engine.take_geometry(length) {
            Some(own) if Arc::ptr_eq(geometries, &self.geometries) => return Ok(own),
            Some(own) => (own, &*self.geometries),
            None => {
                let mut table = Vec::new();
                table
                    .try_reserve_exact(length)
                    .map_err(|error| Error::OutOfMemory(format!("the snapshot's geometry: {error}")))?;
                table.resize(length, [0; 4]);
                (table, &none)
            }
        };
        for (start, prepared) in geometries.missing_from(present) {
            table[start as usize..][..prepared.quadwords.len()].copy_from_slice(&prepared.quadwords);
        }
        Ok(table)
    }
}
