//! The edits and steps that have been asked for and are not yet known to have happened.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Clock, ParticleEdits, Row};
use crate::geometry::Prepared;
use crate::physics::{self, Edit};

#[derive(Clone, Copy, Debug)]
pub struct StepRequest {
    pub dt: f32,
    pub gravity: [f32; 3],
    pub substeps: u32,
    pub max_pairs: u32,
    pub sleeping: bool,
    pub continuous: bool,
    /// The frame whose copy of the renderer's forces this step uses.
    pub forces: Option<FrameNumber>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FrameNumber(pub u64);

#[derive(Default)]
pub struct Batch {
    pub edits: Vec<Edit>,
    /// Whether a fixed collider comes, goes or moves.
    pub touches_fixed: bool,
    pub touches_colliders: bool,
}

pub enum Entry {
    Edits(Batch),
    Particles(Box<ParticleEdits>),
    /// To be written from this row on.
    Geometry(u32, Arc<Prepared>),
    Step(StepRequest),
}

/// Entries are numbered from the start of the world, and leave from the front once they have run.
#[derive(Default)]
pub struct Journal {
    entries: VecDeque<Entry>,
    first: u64,
    /// Whether the last entry is a batch that may still grow.
    open: bool,
    /// As of the first entry.
    pub clock: Clock,
    /// The same; no step changes it, so it need never come down from a device.
    pub geometry: Vec<Row>,
}

impl Journal {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn first(&self) -> u64 {
        self.first
    }

    /// The number that the next entry will get.
    pub fn end(&self) -> u64 {
        self.first + self.entries.len() as u64
    }

    pub fn particle_edits(&self) -> impl Iterator<Item = &ParticleEdits> {
        self.entries.iter().filter_map(|entry| if let Entry::Particles(edits) = entry { Some(&**edits) } else { None })
    }

    pub fn awaits_geometry(&self) -> bool {
        self.entries.iter().any(|entry| matches!(entry, Entry::Geometry(..)))
    }

    pub fn push_geometry(&mut self, place: u32, prepared: Arc<Prepared>) {
        self.open = false;
        self.entries.push_back(Entry::Geometry(place, prepared));
    }

    pub fn push_particle_edits(&mut self, edits: Box<ParticleEdits>) {
        self.open = false;
        self.entries.push_back(Entry::Particles(edits));
    }

    /// Drops the first entry, a step that found too many pairs, and the next ones that would find the same.
    pub fn refuse(&mut self) {
        let terms = |entry: &Entry| if let Entry::Step(step) = entry { Some((step.dt, step.max_pairs)) } else { None };
        let refused = self.front().and_then(terms);
        while self.entries.pop_front_if(|entry| refused.is_some() && terms(entry) == refused).is_some() {
            self.first += 1;
        }
    }

    pub fn front(&self) -> Option<&Entry> {
        self.entries.front()
    }

    pub fn numbered(&self) -> impl Iterator<Item = (u64, &Entry)> {
        (self.first..).zip(&self.entries)
    }

    pub fn batches(&self) -> impl Iterator<Item = &Batch> {
        self.entries.iter().filter_map(|entry| if let Entry::Edits(batch) = entry { Some(batch) } else { None })
    }

    /// The steps from entry `number` on.
    pub fn steps_from(&self, number: u64) -> impl Iterator<Item = &StepRequest> {
        let later = self.entries.iter().skip(number.saturating_sub(self.first) as usize);
        later.filter_map(|entry| if let Entry::Step(request) = entry { Some(request) } else { None })
    }

    pub fn steps_mut(&mut self) -> impl Iterator<Item = &mut StepRequest> {
        self.entries.iter_mut().filter_map(|entry| if let Entry::Step(request) = entry { Some(request) } else { None })
    }

    pub fn push_edit(&mut self, edit: Edit, touches_fixed: bool) {
        if !std::mem::replace(&mut self.open, true) {
            self.entries.push_back(Entry::Edits(Batch::default()));
        }
        if let Some(Entry::Edits(batch)) = self.entries.back_mut() {
            batch.touches_fixed |= touches_fixed;
            batch.touches_colliders |= edit.action == physics::EDIT_COLLIDER;
            batch.edits.push(edit);
        }
    }

    /// Also closes the last batch, so that what is recorded next does not change afterwards.
    pub fn push_steps(&mut self, request: StepRequest, count: u32) {
        self.open = false;
        self.entries.extend((0..count).map(|_| Entry::Step(request)));
    }

    pub fn close_batch(&mut self) {
        self.open = false;
    }

    /// Notes that every entry before `end` has run.
    pub fn confirm(&mut self, end: u64) {
        for entry in self.entries.drain(..end.saturating_sub(self.first) as usize) {
            match entry {
                Entry::Step(request) => _ = self.clock.advance(&request),
                Entry::Geometry(place, prepared) => {
                    let rows = place as usize..place as usize + prepared.rows.len();
                    self.geometry.resize(self.geometry.len().max(rows.end), [0; 4]);
                    self.geometry[rows].copy_from_slice(&prepared.rows);
                }
                Entry::Edits(_) | Entry::Particles(_) => {}
            }
        }
        self.first = self.first.max(end);
        self.open &= !self.entries.is_empty();
    }

    /// Renumbers the remaining entries, so nothing recorded before may be confirmed afterwards.
    pub fn drop_steps(&mut self) {
        self.entries.retain(|entry| !matches!(entry, Entry::Step(_)));
    }

    /// Forgets every entry, and starts again from another state. Entries keep on being numbered.
    pub fn restart(&mut self, clock: Clock, geometry: Vec<Row>) {
        *self = Self { entries: VecDeque::new(), first: self.end(), open: false, clock, geometry };
    }

    /// For a view that has all the edits already.
    pub fn clear(&mut self) {
        self.drop_steps();
        self.confirm(self.end());
    }
}
