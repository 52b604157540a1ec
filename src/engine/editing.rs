//! Taking edits and steps. The mirror shows an edit at once, and the journal holds it if the state cannot.

use std::sync::Arc;

use bytemuck::Pod;

use super::journal::{Entry, FrameNumber, QueuedStep};
use super::policy::BackendDecision;
use super::{Engine, Residency};
use crate::geometry::Prepared;
use crate::physics::{Blast, HostTables, Per, TableOf};
use crate::state::{BodyChange, EditBatch, StepRequest};
use crate::{Error, Result};

impl Engine {
    /// `touches_fixed` is whether a fixed collider comes, goes or moves.
    #[inline]
    pub fn edit_body(&mut self, slot: u32, change: BodyChange, touches_fixed: bool) {
        let (edit, properties) = change.encode(slot);
        if let Some(batch) = self.batch_for_edit(touches_fixed) {
            batch.push(edit, properties);
        }
        if self.is_on_device() {
            self.mirror.note_impulse(&edit, self.journal.clock().steps);
        }
        self.mirror.edit_body(&edit, properties, &self.journal);
        if matches!(change, BodyChange::Properties(_) | BodyChange::Spawn { .. } | BodyChange::BodyType(_)) {
            self.strain_sources.note_body(&self.mirror.scene, slot as usize);
        }
    }

    /// Makes room for this many more edits to bodies, if they will have to wait.
    pub fn reserve_edits(&mut self, count: usize) {
        if count > 0 && self.is_on_device() {
            self.journal.open_batch().body_edits.reserve(count);
        }
    }

    /// Overwrites a record of the scene, in any table that `edit_body` does not change.
    pub fn write<T: Pod>(&mut self, table: TableOf<T>, slot: u32, record: T, touches_fixed: bool) {
        let name = table.table;
        if let Some(batch) = self.batch_for_edit(touches_fixed) {
            batch.writes.push(table, slot, &record);
        }
        self.mirror.write_record(name, slot, bytemuck::cast_slice(&[record]));
        self.strain_sources.note_joints(&self.mirror.scene);
    }

    /// Does the same for a record that moves no fixed collider, if it differs. Returns whether it does.
    pub fn write_if_changed<T: Pod>(&mut self, table: TableOf<T>, slot: u32, record: T) -> bool {
        let words = self.mirror.scene.column(table.table).map_or(&[][..], |column| column.words());
        let old = bytemuck::cast_slice::<u32, T>(words).get(slot as usize);
        let differs = old.is_none_or(|old| bytemuck::bytes_of(old) != bytemuck::bytes_of(&record));
        if differs {
            self.write(table, slot, record, false);
        }
        differs
    }

    /// A mirror that is behind a device would take it for the wrong bodies, and so waits for a readback.
    pub fn blast(&mut self, blast: Blast) {
        if let Some(batch) = self.batch_for_edit(false) {
            batch.blasts.push(blast);
            self.journal.close_batch();
        }
        if !self.is_on_device() || self.mirror_is_current() {
            self.mirror.scene.blast(&blast);
        }
    }

    /// The batch in which an edit must wait, unless the mirror is the state.
    fn batch_for_edit(&mut self, touches_fixed: bool) -> Option<&mut EditBatch> {
        if let Residency::Host(host) = &mut self.residency {
            // Geometry that waits for nothing takes effect at once, as the edit then can.
            while matches!(self.journal.front(), Some(Entry::Geometry(..))) {
                self.journal.confirm(self.journal.first() + 1);
            }
            if self.journal.is_empty() {
                return None;
            }
            host.fall_behind(&self.mirror);
        }
        let batch = self.journal.open_batch();
        batch.touches_fixed |= touches_fixed;
        Some(batch)
    }

    pub fn write_geometry(&mut self, start: u32, prepared: Arc<Prepared>) {
        self.journal.push_geometry(start, prepared);
    }

    /// Puts the other kinds' edits so far into the journal.
    pub fn send_kind_edits(&mut self) {
        self.journal
            .push_kind_edits(|number| self.kinds.iter_mut().fold(false, |any, kind| any | kind.close_batch(number)));
    }

    /// `forces` is the frame whose copy of the renderer's forces they use.
    pub fn push_steps(&mut self, request: StepRequest, forces: Option<FrameNumber>, count: u32) {
        (0..count).for_each(|_| self.journal.push(Entry::Step(QueuedStep { request, forces })));
    }

    /// Makes sure of the mirror's memory for this many bodies, and as many colliders.
    pub fn reserve_bodies(&mut self, bodies: u32) -> Result<()> {
        let reserved = [Per::Body, Per::Collider]
            .into_iter()
            .try_for_each(|per| self.mirror.scene.try_reserve(per, bodies as usize));
        reserved.map_err(|error| Error::OutOfMemory(format!("{bodies} bodies: {error}")))
    }

    /// Makes sure of the host's memory for tables of another kind, if that is where they will be.
    pub fn reserve_on_host(&mut self, per: Per, length: u32, what: impl FnOnce() -> String) -> Result<()> {
        match &mut self.residency {
            Residency::Host(host) if self.policy.at_best != BackendDecision::Gpu => {
                let reserved = host.kind_tables.try_reserve(per, length as usize);
                reserved.map_err(|error| Error::OutOfMemory(format!("{}: {error}", what())))
            }
            _ => Ok(()),
        }
    }
}
