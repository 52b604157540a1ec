//! Applies edits on the device. Kernels do it, since a copy command would run even while the device is halted.

use std::borrow::Cow;
use std::collections::BTreeMap;

use bytemuck::Pod;

use super::kernels::{self, items};
use super::storage::Storage;
use crate::Result;
use crate::physics::{BodyEdit, EditAction, Quadword, Table, WordRun};
use crate::state::EditBatch;
use crate::vulkan::Recorder;

/// These keep what one dispatch is given within any device's largest buffer.
const EDITS_PER_DISPATCH: usize = 1 << 18;
const WORDS_PER_DISPATCH: usize = 1 << 22;
/// These bound one invocation's loop, for the sake of watchdogs and of drivers that cut loops short.
const EDITS_PER_INVOCATION: usize = 1024;
const WORDS_PER_INVOCATION: usize = 32;

const TARGETS: [Table; 8] = [
    Table::Target0,
    Table::Target1,
    Table::Target2,
    Table::Target3,
    Table::Target4,
    Table::Target5,
    Table::Target6,
    Table::Target7,
];

pub fn record_batch(recorder: &mut Recorder, storage: &Storage, batch: &EditBatch) -> Result<()> {
    // A collider that is written counts as unseen, and so as active. Its filter is never written without it.
    let colliders = batch.writes.iter().filter(|(table, ..)| *table == Table::Colliders && storage.tracks_activity());
    let unseen = colliders.map(|(_, slot, _)| (Table::TrackedColliders, slot, &[0][..]));
    let mut writes = write_all_but_last(recorder, storage, batch.writes.iter().chain(unseen))?;
    for edits in batch.body_edits.chunks(EDITS_PER_DISPATCH) {
        let sorted = sorted_by_slot(edits);
        let mut waiting: Vec<&[BodyEdit]> = sorted.chunk_by(|a, b| a.slot == b.slot).collect();
        while !waiting.is_empty() {
            let runs = std::mem::take(&mut writes).bind(recorder, storage)?;
            edit_bodies(recorder, storage, batch, &mut waiting, runs)?;
            waiting.retain(|left| !left.is_empty());
        }
    }
    writes.record(recorder, storage)
}

/// Keeps each body's edits in their order. Sorting small keys moves far fewer bytes than sorting the edits would.
fn sorted_by_slot(edits: &[BodyEdit]) -> Cow<'_, [BodyEdit]> {
    if edits.is_sorted_by_key(|edit| edit.slot) {
        return edits.into();
    }
    let mut keys: Vec<u64> = (0..).zip(edits).map(|(index, edit)| u64::from(edit.slot) << u32::BITS | index).collect();
    keys.sort_unstable();
    keys.into_iter().map(|key| edits[key as u32 as usize]).collect()
}

/// Takes as many of each body's edits as one invocation may, and applies them: bodies in parallel. The same
/// dispatch writes the `runs` runs of words that are bound.
fn edit_bodies(
    recorder: &mut Recorder,
    storage: &Storage,
    batch: &EditBatch,
    waiting: &mut [&[BodyEdit]],
    runs: u32,
) -> Result<()> {
    let mut edits = Vec::with_capacity(waiting.len());
    let mut properties = Vec::new();
    let mut starts = vec![0];
    for left in &mut *waiting {
        let (now, later) = left.split_at(left.len().min(EDITS_PER_INVOCATION));
        for edit in now {
            edits.push(BodyEdit { properties: properties.len() as u32, ..*edit });
            if edit.action() == EditAction::Properties {
                properties.push(batch.properties[edit.properties as usize]);
            }
        }
        starts.push(edits.len() as u32);
        *left = later;
    }
    bind_staged(recorder, storage, Table::BodyEdits, &edits)?;
    bind_staged(recorder, storage, Table::EditedProperties, &properties)?;
    bind_staged(recorder, storage, Table::EditStarts, &starts)?;
    let bodies = waiting.len() as u32;
    recorder.dispatch(kernels::ApplyEdits { bodies, runs }, items(bodies + runs))
}

/// Binds these records as an external table. With none, it takes no staging buffer.
fn bind_staged<T: Pod>(recorder: &mut Recorder, storage: &Storage, table: Table, records: &[T]) -> Result<()> {
    let buffer = if records.is_empty() { storage.placeholder().clone() } else { recorder.stage(records)? };
    recorder.bind(table, &buffer);
    Ok(())
}

/// The hulls and meshes that are added between two steps, by where each starts. One dispatch writes many.
#[derive(Default)]
pub struct GeometryWrites<'a>(BTreeMap<u32, &'a [Quadword]>);

impl<'a> GeometryWrites<'a> {
    /// Any earlier one that it overlaps has been freed, unseen by any step, and is not written.
    pub fn push(&mut self, start: u32, quadwords: &'a [Quadword]) {
        let end = start + quadwords.len() as u32;
        while let Some((&other, written)) = self.0.range(..end).next_back()
            && other + written.len() as u32 > start
        {
            self.0.remove(&other);
        }
        self.0.insert(start, quadwords);
    }

    /// Records those so far.
    pub fn record(&mut self, recorder: &mut Recorder, storage: &Storage) -> Result<()> {
        let writes = std::mem::take(&mut self.0).into_iter();
        write_records(recorder, storage, writes.map(|(start, each)| (Table::Geometry, start, each.as_flattened())))
    }
}

/// Each write is a table, the index of a record, and the words from there on. Of two at one index, the later
/// counts; no others may overlap.
pub fn write_records<'a>(
    recorder: &mut Recorder,
    storage: &Storage,
    writes: impl Iterator<Item = (Table, u32, &'a [u32])>,
) -> Result<()> {
    write_all_but_last(recorder, storage, writes)?.record(recorder, storage)
}

/// Records the writes, except for those of the last dispatch, which it returns.
fn write_all_but_last<'a>(
    recorder: &mut Recorder,
    storage: &Storage,
    writes: impl Iterator<Item = (Table, u32, &'a [u32])>,
) -> Result<PendingWrites> {
    let mut writes: Vec<_> = writes.collect();
    writes.sort_by_key(|(table, index, _)| (*table, *index));
    let mut pending = PendingWrites::default();
    for same in writes.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (table, index, words) = same[same.len() - 1];
        let first_words = (index * table.record_words() as u32..).step_by(WORDS_PER_INVOCATION);
        for (words, first_word) in words.chunks(WORDS_PER_INVOCATION).zip(first_words) {
            if !pending.has_room_for(table) {
                std::mem::take(&mut pending).record(recorder, storage)?;
            }
            pending.push(table, first_word, words);
        }
    }
    Ok(pending)
}

/// The input of one dispatch. Writes come table by table.
#[derive(Default)]
struct PendingWrites {
    tables: Vec<Table>,
    runs: Vec<WordRun>,
    words: Vec<u32>,
}

impl PendingWrites {
    fn has_room_for(&self, table: Table) -> bool {
        self.words.len() < WORDS_PER_DISPATCH && (self.tables.len() < TARGETS.len() || self.tables.contains(&table))
    }

    fn push(&mut self, table: Table, first_word: u32, words: &[u32]) {
        if self.tables.last() != Some(&table) {
            self.tables.push(table);
        }
        let target = self.tables.len() as u32 - 1;
        self.runs.push(WordRun { target, first_word, source: self.words.len() as u32, count: words.len() as u32 });
        self.words.extend_from_slice(words);
    }

    fn record(self, recorder: &mut Recorder, storage: &Storage) -> Result<()> {
        if self.runs.is_empty() {
            return Ok(());
        }
        let runs = self.bind(recorder, storage)?;
        recorder.dispatch(kernels::WriteWords { runs }, items(runs))
    }

    /// Stages and binds the runs, and returns their number.
    fn bind(self, recorder: &mut Recorder, storage: &Storage) -> Result<u32> {
        for (index, target) in TARGETS.into_iter().enumerate() {
            recorder.bind(target, self.tables.get(index).map_or(storage.placeholder(), |table| storage.get(*table)));
        }
        bind_staged(recorder, storage, Table::WordRuns, &self.runs)?;
        bind_staged(recorder, storage, Table::StagedWords, &self.words)?;
        Ok(self.runs.len() as u32)
    }
}
