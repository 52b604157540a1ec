//! Applies edits on the device. Kernels do it, since a copy command would run even while the device is halted.

use std::borrow::Cow;
use std::collections::BTreeMap;

use bytemuck::Pod;

use super::kernels::{self, items};
use super::storage::Storage;
use crate::Result;
use crate::physics::{
    Blast, BodyEdit, DirtySet, EDITS_PER_INVOCATION, EditAction, Per, Properties, Quadword, Table, WordRun,
};
use crate::state::EditBatch;
use crate::vulkan::Recorder;

/// These keep what one dispatch is given within any device's largest buffer.
const EDITS_PER_DISPATCH: usize = 1 << 18;
const WORDS_PER_DISPATCH: usize = 1 << 22;
/// This bounds one invocation's loop, for the sake of watchdogs and of drivers that cut loops short.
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
    let unseen = batch.writes.iter().filter(|_| storage.tracks_activity()).filter_map(|(table, slot, _)| {
        let tracking = tracking_table(table)?;
        Some((tracking, slot, &[0, 0][..tracking.record_words()]))
    });
    let mut writes = write_all_but_last(recorder, storage, batch.writes.iter().chain(unseen))?;
    for edits in batch.body_edits.chunks(EDITS_PER_DISPATCH) {
        edit_bodies(recorder, storage, edits, &batch.properties, std::mem::take(&mut writes))?;
    }
    writes.record(recorder, storage)?;
    batch.blasts.iter().try_for_each(|&Blast { center: [x, y, z], radius, impulse, .. }| {
        recorder.dispatch(kernels::ApplyBlast { x, y, z, radius, impulse }, items(storage.lengths[Per::Body]))
    })
}

/// The table whose record must be zeroed when this one's is written, so that its collider or joint counts as unseen.
fn tracking_table(written: Table) -> Option<Table> {
    match (written, written.info().per) {
        (Table::Colliders, _) => Some(Table::TrackedColliders),
        (_, Per::Joint) => Some(Table::TrackedJoints),
        _ => None,
    }
}

/// Brings each body's edits together, in their order. Most batches have them so already.
fn grouped_by_body(edits: &[BodyEdit]) -> Cow<'_, [BodyEdit]> {
    let mut seen = DirtySet::default();
    for group in edits.chunk_by(is_same_body) {
        if seen.contains(group[0].slot as usize) {
            // Sorting small keys moves far fewer bytes than sorting the edits would.
            let key = |(index, edit): (u64, &BodyEdit)| u64::from(edit.slot) << u32::BITS | index;
            let mut keys: Vec<u64> = (0..).zip(edits).map(key).collect();
            keys.sort_unstable();
            return keys.into_iter().map(|key| edits[key as u32 as usize]).collect();
        }
        seen.insert(group[0].slot as usize);
    }
    edits.into()
}

fn is_same_body(one: &BodyEdit, other: &BodyEdit) -> bool {
    one.slot == other.slot
}

/// Applies some of a batch's edits, bodies in parallel. The first dispatch also makes the `writes`.
fn edit_bodies(
    recorder: &mut Recorder,
    storage: &Storage,
    edits: &[BodyEdit],
    properties: &[Properties],
    writes: PendingWrites,
) -> Result<()> {
    let mut with_properties = edits.iter().filter(|edit| edit.action() == EditAction::Properties);
    let first_properties = with_properties.clone().next().map_or(0, |edit| edit.properties);
    let end_properties = with_properties.next_back().map_or(0, |edit| edit.properties + 1);
    let properties = &properties[first_properties as usize..end_properties as usize];
    bind_staged(recorder, storage, Table::EditedProperties, properties)?;

    let edits = grouped_by_body(edits);
    bind_staged(recorder, storage, Table::BodyEdits, &edits)?;
    let count = edits.len() as u32;
    let most_for_one = edits.chunk_by(is_same_body).map(<[_]>::len).max().unwrap_or(0) as u32;
    let mut runs = writes.bind(recorder, storage)?;
    for skipped in (0..most_for_one).step_by(EDITS_PER_INVOCATION as usize) {
        recorder.dispatch(kernels::ApplyEdits { count, skipped, first_properties, runs }, items(count + runs))?;
        runs = 0;
    }
    Ok(())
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
    let mut by_table = vec![Vec::new(); Table::ALL.len()];
    writes.for_each(|(table, index, words)| by_table[table as usize].push((index, words)));
    let mut pending = PendingWrites::default();
    for (table, mut writes) in Table::ALL.into_iter().zip(by_table) {
        writes.sort_by_key(|(index, _)| *index);
        for same in writes.chunk_by(|a, b| a.0 == b.0) {
            let (index, words) = same[same.len() - 1];
            let first_words = (index * table.record_words() as u32..).step_by(WORDS_PER_INVOCATION);
            for (words, first_word) in words.chunks(WORDS_PER_INVOCATION).zip(first_words) {
                if !pending.has_room_for(table) {
                    std::mem::take(&mut pending).record(recorder, storage)?;
                }
                pending.push(table, first_word, words);
            }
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
        let count = words.len() as u32;
        match self.runs.last_mut() {
            Some(last)
                if (last.target, last.first_word + last.count) == (target, first_word)
                    && last.count + count <= WORDS_PER_INVOCATION as u32 =>
            {
                last.count += count
            }
            _ => self.runs.push(WordRun { target, first_word, source: self.words.len() as u32, count }),
        }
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
