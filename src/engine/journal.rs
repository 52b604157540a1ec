//! The edits and steps that have been asked for and are not yet known to have happened.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use crate::geometry::Prepared;
use crate::gpu::draw::KeptForces;
use crate::kind::BatchNumber;
use crate::physics::Quadword;
use crate::state::{Clock, EditBatch, StepRequest};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FrameNumber(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SnapshotNumber(pub u64);

#[derive(Clone, Copy)]
pub struct QueuedStep {
    pub request: StepRequest,
    /// The frame whose copy of the renderer's forces this step uses.
    pub forces: Option<FrameNumber>,
}

pub enum Entry {
    Edits(EditBatch),
    /// Edits that the other kinds keep themselves.
    KindEdits(BatchNumber),
    /// To be written from this quadword on.
    Geometry(u32, Arc<Prepared>),
    Step(QueuedStep),
    /// The state is to be captured here.
    Snapshot(SnapshotNumber),
}

impl Entry {
    /// The end of what the entry writes in the geometry table, or zero.
    fn geometry_end(&self) -> u32 {
        if let Self::Geometry(start, prepared) = self { start + prepared.quadwords.len() as u32 } else { 0 }
    }
}

/// Entries are numbered from the start of the world, and leave from the front once they have run.
#[derive(Default)]
pub struct Journal {
    entries: VecDeque<Entry>,
    first: u64,
    /// How many of the entries are steps.
    steps: u64,
    /// Whether the last entry is a batch that may still grow.
    is_open: bool,
    next_kind_batch: BatchNumber,
    /// The clock as of the first entry.
    clock: Clock,
    /// The geometry table as of the first entry. No step changes it, so it never comes back from a device.
    geometry: Vec<Quadword>,
    /// Counts the changes to it.
    geometry_version: u64,
    /// The length of that table once every entry has run.
    geometry_end: u32,
    /// Counts the steps that were refused.
    refused: u64,
    /// The renderer's forces, for the steps that name them.
    forces: BTreeMap<FrameNumber, KeptForces>,
}

impl Journal {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The number of the first entry.
    pub fn first(&self) -> u64 {
        self.first
    }

    /// The number that the next entry will get.
    pub fn end(&self) -> u64 {
        self.first + self.entries.len() as u64
    }

    pub fn clock(&self) -> Clock {
        self.clock
    }

    pub fn geometry(&self) -> &[Quadword] {
        &self.geometry
    }

    pub fn geometry_version(&self) -> u64 {
        self.geometry_version
    }

    pub fn geometry_end(&self) -> u32 {
        self.geometry_end
    }

    /// Drops the geometry past this length, but for what is still waiting to be written.
    pub fn shrink_geometry(&mut self, length: u32) {
        self.geometry.truncate(length as usize);
        self.geometry.shrink_to_fit();
        self.geometry_end = self.entries.iter().map(Entry::geometry_end).fold(self.geometry.len() as u32, u32::max);
    }

    pub fn front(&self) -> Option<&Entry> {
        self.entries.front()
    }

    pub fn numbered(&self) -> impl Iterator<Item = (u64, &Entry)> {
        (self.first..).zip(&self.entries)
    }

    pub fn batches(&self) -> impl Iterator<Item = &EditBatch> {
        self.entries.iter().filter_map(|entry| if let Entry::Edits(batch) = entry { Some(batch) } else { None })
    }

    /// The steps from entry `number` on.
    pub fn steps_from(&self, number: u64) -> impl Iterator<Item = &QueuedStep> {
        let later = self.entries.iter().skip(number.saturating_sub(self.first) as usize);
        later.filter_map(|entry| if let Entry::Step(step) = entry { Some(step) } else { None })
    }

    /// The steps that the world will have taken once every entry has run.
    pub fn steps_asked(&self) -> u64 {
        self.clock.steps + self.steps
    }

    /// The number of steps that were refused, and so will never be taken.
    pub fn steps_refused(&self) -> u64 {
        self.refused
    }

    /// The first batch of the other kinds' edits that has not run.
    pub fn first_kind_batch(&self) -> BatchNumber {
        let number = |entry: &Entry| if let Entry::KindEdits(number) = entry { Some(*number) } else { None };
        self.entries.iter().find_map(number).unwrap_or(self.next_kind_batch)
    }

    /// The batch that takes the next edit.
    pub fn open_batch(&mut self) -> &mut EditBatch {
        if !self.is_open {
            self.push(Entry::Edits(EditBatch::default()));
            self.is_open = true;
        }
        match self.entries.back_mut() {
            Some(Entry::Edits(batch)) => batch,
            _ => unreachable!("an open journal ends with a batch"),
        }
    }

    /// Keeps what is recorded next from changing afterwards.
    pub fn close_batch(&mut self) {
        self.is_open = false;
    }

    pub fn push(&mut self, entry: Entry) {
        self.close_batch();
        self.steps += u64::from(matches!(entry, Entry::Step(_)));
        self.entries.push_back(entry);
    }

    /// Geometry goes before an open batch, which stays open: no step comes between them to tell the difference.
    pub fn push_geometry(&mut self, start: u32, prepared: Arc<Prepared>) {
        let entry = Entry::Geometry(start, prepared);
        self.geometry_end = self.geometry_end.max(entry.geometry_end());
        self.entries.insert(self.entries.len() - usize::from(self.is_open), entry);
    }

    /// `close` is given the batch's number, and says whether any kind has edits for it.
    pub fn push_kind_edits(&mut self, close: impl FnOnce(BatchNumber) -> bool) {
        if close(self.next_kind_batch) {
            self.push(Entry::KindEdits(self.next_kind_batch));
            self.next_kind_batch.0 += 1;
        }
    }

    /// Notes that every entry before `end` has run.
    pub fn confirm(&mut self, end: u64) {
        for entry in self.entries.drain(..end.saturating_sub(self.first) as usize) {
            match entry {
                Entry::Step(step) => {
                    self.clock.finish(&step.request);
                    self.steps -= 1;
                }
                Entry::Geometry(start, prepared) => {
                    let place = start as usize..start as usize + prepared.quadwords.len();
                    self.geometry.resize(self.geometry.len().max(place.end), [0; 4]);
                    self.geometry[place].copy_from_slice(&prepared.quadwords);
                    self.geometry_version += 1;
                }
                Entry::Edits(_) | Entry::KindEdits(_) | Entry::Snapshot(_) => {}
            }
        }
        self.first = self.first.max(end);
        self.is_open &= !self.entries.is_empty();
    }

    /// Notes that this many stretches of the first entry, a step, have run. They must not be all.
    pub fn confirm_stretches(&mut self, stretches: u32) {
        if let Some(Entry::Step(step)) = self.entries.front() {
            (self.clock.stretches..stretches).for_each(|_| _ = self.clock.advance(&step.request));
        }
    }

    /// Drops the first entry, a step that found too many pairs, and the next ones that would find the same.
    pub fn refuse(&mut self) {
        let terms = |entry: &Entry| match entry {
            Entry::Step(step) => Some((step.request.dt, step.request.max_pairs)),
            _ => None,
        };
        let refused = self.front().and_then(terms);
        self.clock.stretches = 0;
        while self.entries.pop_front_if(|entry| refused.is_some() && terms(entry) == refused).is_some() {
            self.first += 1;
            self.steps -= 1;
            self.refused += 1;
        }
    }

    /// Renumbers the remaining entries, so nothing recorded before may be confirmed afterwards.
    pub fn drop_steps(&mut self) {
        self.entries.retain(|entry| !matches!(entry, Entry::Step(_)));
        self.steps = 0;
        self.clock.stretches = 0;
    }

    /// Forgets every entry, and starts again from another state. Entries and batches keep on being numbered.
    pub fn restart(&mut self, clock: Clock, geometry: Vec<Quadword>) {
        let geometry_end = geometry.len() as u32;
        let next_kind_batch = self.next_kind_batch;
        *self = Self {
            first: self.end(),
            next_kind_batch,
            clock,
            geometry,
            geometry_version: self.geometry_version + 1,
            geometry_end,
            ..Self::default()
        };
    }

    /// The geometry table, for a restart. `None` if it is shorter than that, or some of it is still among the entries.
    pub fn take_geometry(&mut self, length: usize) -> Option<Vec<Quadword>> {
        let is_waiting = self.entries.iter().any(|entry| matches!(entry, Entry::Geometry(..)));
        (!is_waiting && length <= self.geometry.len()).then(|| std::mem::take(&mut self.geometry))
    }

    pub fn forces(&self) -> &BTreeMap<FrameNumber, KeptForces> {
        &self.forces
    }

    pub fn forces_of(&self, step: &QueuedStep) -> Option<&KeptForces> {
        self.forces.get(&step.forces?)
    }

    pub fn keep_forces(&mut self, frame: FrameNumber, forces: KeptForces) {
        self.forces.insert(frame, forces);
    }

    pub fn forget_forces(&mut self, frame: FrameNumber) {
        self.forces.remove(&frame);
    }

    /// Has the steps whose forces are not kept use those of `frame`, and returns whether there are any.
    pub fn redirect_forces(&mut self, frame: Option<FrameNumber>) -> bool {
        let mut any = false;
        for entry in &mut self.entries {
            if let Entry::Step(step) = entry
                && step.forces.is_some_and(|own| !self.forces.contains_key(&own))
            {
                step.forces = frame;
                any = true;
            }
        }
        any
    }

    pub fn forget_spent_forces(&mut self) {
        let oldest = self.steps_from(0).filter_map(|step| step.forces).min();
        self.forces.retain(|frame, _| oldest.is_some_and(|oldest| *frame >= oldest));
    }
}
