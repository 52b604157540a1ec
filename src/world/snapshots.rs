//! Saving a whole world, and going back to it.

use std::sync::Arc;

use super::World;
use crate::engine::{Captured, CapturedState, Extent, Restart, SnapshotNumber};
use crate::geometry::Geometries;
use crate::kind::BatchNumber;
use crate::physics::{HostTables, KindTables, Per, Quadword};
use crate::snapshot::{Saved, Snapshot};
use crate::state::sections::Sections;
use crate::{Error, Result};

/// Finishes a snapshot that has its descriptions.
fn with_state(mut saved: Saved, state: CapturedState, kind_tables: &KindTables) -> Snapshot {
    saved.kinds.iter().for_each(|kind| kind.save(kind_tables, &mut saved.kind_sections));
    match state {
        CapturedState::Frozen(frozen) => saved.frozen = Some(frozen),
        CapturedState::Whole(scene, contacts) => {
            (saved.scene, saved.contacts) = (scene, contacts.sorted());
            saved.trim();
        }
    }
    Snapshot(Arc::new(saved))
}

impl World {
    /// Saves all that affects later steps: bodies, joints, contacts, particles, waiting edits and the
    /// settings. On a GPU this waits for a download. With frames in flight, use
    /// [`FrameRequest::snapshot`](crate::FrameRequest::snapshot).
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        // A state on the host is frozen where it lies, so it need only be brought up to date.
        let extent = if self.engine.is_on_device() { Extent::Everything } else { Extent::Motions };
        let mut fetched = self.fetch("snapshot", extent)?;
        let frozen = self.engine.freeze();
        let contacts = std::mem::take(&mut fetched.contacts);
        let (scene, kind_tables) = self.engine.tables_of(&fetched);
        let whole = || CapturedState::Whole(scene.clone(), contacts);
        Ok(with_state(self.descriptions(), frozen.map_or_else(whole, CapturedState::Frozen), kind_tables))
    }

    /// The snapshots that [frames have asked for](crate::FrameRequest::snapshot) and that are ready, oldest first. They
    /// gather until they are drained, or the world is restored.
    pub fn drain_snapshots(&mut self) -> Vec<Snapshot> {
        let finish = |(number, Captured { clock, state, mut kind_tables, touching }): (SnapshotNumber, _)| {
            // Any earlier one was lost with a device.
            self.awaited_snapshots = self.awaited_snapshots.split_off(&number);
            let mut saved = Saved { clock, touching, ..self.awaited_snapshots.remove(&number)? };
            let mut lengths = kind_tables.lengths();
            for kind in saved.kinds.iter_mut() {
                kind.forget_batches(BatchNumber(u64::MAX));
                kind.count_records(&mut lengths);
            }
            // The world may have shrunk meanwhile.
            let had = kind_tables.lengths();
            Per::ALL
                .into_iter()
                .filter(|per| lengths[*per] > had[*per])
                .for_each(|per| kind_tables.resize(per, lengths[per] as usize));
            Some(with_state(saved, state, &kind_tables))
        };
        self.engine.take_captured().into_iter().filter_map(finish).collect()
    }

    pub(super) fn ask_for_snapshot(&mut self) {
        let number = self.engine.ask_for_capture();
        self.awaited_snapshots.insert(number, self.descriptions());
    }

    /// All of a snapshot but the state that the backends step.
    fn descriptions(&self) -> Saved {
        let mut registry = self.registry.clone();
        registry.forget_peaks();
        Saved {
            config: self.config.clone(),
            clock: self.engine.journal().clock(),
            scene: Default::default(),
            contacts: Default::default(),
            frozen: None,
            registry,
            geometries: self.geometries.clone(),
            joints: self.joints.clone(),
            controllers: self.controllers.clone(),
            timetable: self.timetable.clone(),
            touching: self.engine.touching_pairs(),
            kinds: self.engine.kinds().clone(),
            kind_sections: Sections::default(),
        }
    }

    /// Makes this world what the snapshot's was, with its ids, its [settings](crate::WorldConfig) and its edits for
    /// later steps. It keeps its own GPU and buffers, SIMD width and reservations. Steps still owed, and events and
    /// snapshots not yet drained, are dropped.
    ///
    /// It waits for nothing. Frames in flight still draw the world as it was, and must be given back as usual.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        let saved = &*snapshot.0;
        let mut kinds = saved.kinds.clone();
        let mut kind_tables = KindTables::default();
        kinds.iter_mut().try_for_each(|kind| kind.revive(&saved.kind_sections, &mut kind_tables))?;
        let (geometry, keeps_geometry) = self.geometry_for(&saved.geometries)?;

        // Nothing fails from here on.
        self.rendering.undo_frames(self.engine.journal().steps_refused());
        // Queries look a geometry up again only if its collider's record differs, and with a replaced one it need not.
        let is_replaced =
            !Arc::ptr_eq(&saved.geometries, &self.geometries) && saved.geometries.clashes_with(&self.geometries);
        let restart =
            Restart { kind_tables, kinds, clock: saved.clock, geometry, keeps_geometry, touching: &saved.touching };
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
        self.controllers = saved.controllers.clone();
        self.timetable = saved.timetable.clone();
        self.awaited_snapshots.clear();
        Ok(())
    }

    /// The geometry table for `geometries`. If the world's own is long enough, as in a rollback, it is reused.
    /// Also says whether it is unchanged.
    fn geometry_for(&mut self, geometries: &Arc<Geometries>) -> Result<(Vec<Quadword>, bool)> {
        let length = geometries.quadwords() as usize;
        let none = Geometries::default();
        let (mut table, present) = match self.engine.take_geometry(length) {
            Some(own) if Arc::ptr_eq(geometries, &self.geometries) => return Ok((own, true)),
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
        let mut is_unchanged = true;
        for (start, prepared) in geometries.missing_from(present) {
            is_unchanged = false;
            table[start as usize..][..prepared.quadwords.len()].copy_from_slice(&prepared.quadwords);
        }
        Ok((table, is_unchanged))
    }
}
