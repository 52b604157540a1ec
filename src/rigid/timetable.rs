//! The edits that wait for later steps.

use std::ops::Range;

use glam::Vec3;

use super::edit::{BodySetting, ColliderSetting, Edit};
use super::words::Words;
use crate::common::{SharedList, limits};
use crate::{BodyId, ColliderId, Result};

/// What an edit that may change a body's kind, mass or shapes is made to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Body(BodyId),
    Collider(ColliderId),
}

impl Subject {
    fn of(edit: Edit) -> Option<Self> {
        use ColliderSetting::{ClearWater, Density, Scale, Sensor};
        match edit {
            Edit::Body(id, BodySetting::Kind(_) | BodySetting::Mass(_) | BodySetting::ResetMass) => {
                Some(Self::Body(id))
            }
            Edit::Collider(id, Density(_) | Sensor(_) | Scale(_) | ClearWater) | Edit::RemoveCollider(id) => {
                Some(Self::Collider(id))
            }
            _ => None,
        }
    }
}

#[derive(Clone, Default)]
pub struct Timetable {
    /// By the number of steps that come before them, in the order made.
    edits: SharedList<u64, Edit>,
    /// The subjects of those that have one, each with its step.
    remakings: SharedList<(Subject, u64), ()>,
}

impl Timetable {
    pub fn allow(&self, added: usize) -> Result<()> {
        let count = (self.edits.len() + added) as u64;
        limits::count("the number of edits for later steps", count, 0..=limits::SCHEDULED_EDITS).map(drop)
    }

    pub fn push(&mut self, step: u64, edit: Edit) {
        self.edits.insert(step, edit);
        if let Some(subject) = Subject::of(edit) {
            self.remakings.insert((subject, step), ());
        }
    }

    /// The earliest step from `first` on that has any.
    pub fn step_from(&self, first: u64) -> Option<u64> {
        self.edits.key_from(first)
    }

    /// The gravities that the edits of these steps set, in order.
    pub fn gravities(&self, steps: Range<u64>) -> impl Iterator<Item = (u64, Vec3)> {
        let due = std::iter::successors(self.step_from(steps.start), |step| self.step_from(step + 1));
        due.take_while(move |step| *step < steps.end).filter_map(|step| {
            let set = self
                .edits
                .get(step)
                .filter_map(|edit| if let Edit::Gravity(gravity) = edit { Some(*gravity) } else { None });
            Some((step, set.last()?))
        })
    }

    /// Takes a step's.
    pub fn take(&mut self, step: u64) -> Vec<Edit> {
        let edits = self.edits.remove(step);
        for subject in edits.iter().copied().filter_map(Subject::of) {
            self.remakings.remove((subject, step));
        }
        edits
    }

    /// Whether an edit to this subject may change its body's kind, mass or shapes by that step.
    pub fn remakes(&self, subject: Subject, step: u64) -> bool {
        self.remakings.key_from((subject, 0)).is_some_and(|first| first <= (subject, step))
    }

    /// Each edit's step, and then the edit.
    pub fn to_words(&self) -> Vec<u32> {
        let mut words = Vec::new();
        for (step, edit) in self.edits.iter() {
            step.put(&mut words);
            edit.put(&mut words);
        }
        words
    }

    pub fn from_words(mut words: &[u32]) -> Option<Self> {
        let mut timetable = Self::default();
        while !words.is_empty() {
            timetable.allow(1).ok()?;
            timetable.push(u64::take(&mut words)?, Edit::take(&mut words)?);
        }
        Some(timetable)
    }
}
