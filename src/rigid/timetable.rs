//! The edits that wait for later steps.

use std::collections::BTreeMap;

use super::edit::{BodySetting, Edit};
use super::words::Words;
use crate::common::limits;
use crate::{BodyId, Result};

#[derive(Clone, Default)]
pub struct Timetable {
    /// By the number of steps that come before them, in the order made.
    edits: BTreeMap<u64, Vec<Edit>>,
    count: usize,
}

impl Timetable {
    pub fn allow(&self, added: usize) -> Result<()> {
        let count = (self.count + added) as u64;
        limits::count("the number of edits for later steps", count, 0..=limits::SCHEDULED_EDITS).map(drop)
    }

    pub fn push(&mut self, step: u64, edit: Edit) {
        self.edits.entry(step).or_default().push(edit);
        self.count += 1;
    }

    /// The earliest step that has any.
    pub fn next_step(&self) -> Option<u64> {
        self.edits.keys().next().copied()
    }

    /// Takes that step's.
    pub fn take_next(&mut self) -> Vec<Edit> {
        let edits = self.edits.pop_first().map_or(Vec::new(), |(_, edits)| edits);
        self.count -= edits.len();
        edits
    }

    /// Whether a body's kind is to be set by this step.
    pub fn changes_kind(&self, body: BodyId, step: u64) -> bool {
        let mut earlier = self.edits.range(..=step).flat_map(|(_, edits)| edits);
        earlier.any(|edit| matches!(edit, Edit::Body(id, BodySetting::Kind(_)) if *id == body))
    }

    /// Each edit's step, and then the edit.
    pub fn to_words(&self) -> Vec<u32> {
        let mut words = Vec::new();
        for (step, edits) in &self.edits {
            for edit in edits {
                step.put(&mut words);
                edit.put(&mut words);
            }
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
