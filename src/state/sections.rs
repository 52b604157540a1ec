//! The tagged sections of a snapshot, and how live records map to theirs; see `docs/snapshots.md`.
//!
//! A section's record is a list of named fields, in an order that never changes. So the live structs may be
//! reordered, padded or split, and a new field is a new section.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use bytemuck::Pod;

use crate::common::Slots;
use crate::simd::{Record, WordKind};
use crate::{Error, Result};

pub fn require(holds: bool, fault: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::BadSnapshot(fault.into())) }
}

pub fn present<T>(value: Option<T>, fault: &str) -> Result<T> {
    value.ok_or_else(|| Error::BadSnapshot(fault.into()))
}

/// A section's name. One that starts with a lower-case letter is a cache, which a reader may skip.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tag(pub [u8; 4]);

impl Tag {
    pub fn is_cache(self) -> bool {
        self.0[0].is_ascii_lowercase()
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.escape_ascii().fmt(formatter)
    }
}

/// The sections of an allocator of slots: their generations; the free ones; and, if it has given any up, how many it
/// has and its floor.
pub type SlotTags = [Tag; 3];

#[derive(Clone)]
pub struct Section {
    /// At least one.
    pub record_words: usize,
    pub words: Vec<u32>,
}

/// The sections that hold a `T`, each with the words of `T` that make up its record.
pub struct Layout<T> {
    pub sections: &'static [(Tag, &'static [Range<usize>])],
    /// Zeroes the denormals among the saved fields.
    pub flush: fn(&mut T),
}

/// Makes a `Layout`. The build fails unless each word of the struct is in a section or listed as `unsaved`.
macro_rules! layout {
    ($record:ty { $($tag:literal: [$($($field:ident).+),+]),+ $(,)? } $(unsaved: [$($($unsaved:ident).+),+])?) => {{
        use $crate::state::sections::{Layout, SavedField, Tag, field_words};
        const LISTED: usize = 0
            $($(+ field_words(|record: &$record| &record.$($field).+))+)+
            $($(+ field_words(|record: &$record| &record.$($unsaved).+))+)?;
        const _: () =
            assert!(4 * LISTED == size_of::<$record>(), concat!("a field of ", stringify!($record), " is in no section"));
        const SECTIONS: &[(Tag, &[std::ops::Range<usize>])] = &[$((Tag(*$tag), &[$({
            let first = std::mem::offset_of!($record, $($field).+) / 4;
            first..first + field_words(|record: &$record| &record.$($field).+)
        }),+])),+];
        Layout::<$record> { sections: SECTIONS, flush: |record| { $($(record.$($field).+.flush_denormals();)+)+ } }
    }};
}
pub(crate) use layout;

/// What a section's record can be made of.
pub trait SavedField {
    /// Zeroes its denormal floats, as some drivers would and the CPU would not.
    fn flush_denormals(&mut self);
}

impl SavedField for u32 {
    fn flush_denormals(&mut self) {}
}

impl SavedField for f32 {
    fn flush_denormals(&mut self) {
        if self.is_subnormal() {
            *self = 0.0;
        }
    }
}

impl<T: SavedField, const N: usize> SavedField for [T; N] {
    fn flush_denormals(&mut self) {
        self.iter_mut().for_each(T::flush_denormals);
    }
}

impl<T: Record> SavedField for T {
    fn flush_denormals(&mut self) {
        let words = bytemuck::cast_slice_mut::<T, f32>(std::slice::from_mut(self)).iter_mut().zip(T::WORDS);
        words.filter(|(_, (_, kind))| *kind == WordKind::Float).for_each(|(float, _)| float.flush_denormals());
    }
}

pub const fn field_words<T, F>(_: fn(&T) -> &F) -> usize {
    size_of::<F>() / 4
}

impl<T: Pod> Layout<T> {
    pub fn tags(&self) -> impl Iterator<Item = Tag> + use<T> {
        self.sections.iter().map(|(tag, _)| *tag)
    }

    /// Each section's tag, and the words in its record.
    pub fn sizes(&self) -> impl Iterator<Item = (Tag, usize)> + use<T> {
        self.sections.iter().map(|(tag, fields)| (*tag, fields.iter().map(Range::len).sum()))
    }
}

/// A section that is missing has no records, and leaves its fields zero.
#[derive(Clone, Default)]
pub struct Sections(pub BTreeMap<Tag, Section>);

impl Sections {
    /// Adds a section whose records are these, word for word.
    pub fn put_words<T: Pod>(&mut self, tag: Tag, records: &[T]) {
        self.insert(tag, size_of::<T>() / 4, bytemuck::cast_slice(records).to_vec());
    }

    pub fn put<T: Pod>(&mut self, layout: &Layout<T>, records: &[T]) {
        for (tag, fields) in layout.sections {
            let record_words = fields.iter().map(Range::len).sum();
            let mut words = Vec::with_capacity(record_words * records.len());
            for record in bytemuck::cast_slice::<T, u32>(records).chunks(size_of::<T>() / 4) {
                fields.iter().for_each(|field| words.extend_from_slice(&record[field.clone()]));
            }
            self.insert(*tag, record_words, words);
        }
    }

    /// Adds an allocator whose tables have this many rows. Those past its slots get the generation zero.
    pub fn put_slots(&mut self, [generations, free, end]: SlotTags, slots: &Slots, rows: u32) {
        let mut padded: Vec<u32> = slots.generations().collect();
        padded.resize(rows as usize, 0);
        self.insert(generations, 1, padded);
        self.insert(free, 1, slots.free().collect());
        if slots.floor() != 0 {
            self.put_words(end, &[[slots.total(), slots.floor()]]);
        }
    }

    fn insert(&mut self, tag: Tag, record_words: usize, words: Vec<u32>) {
        if !words.is_empty() {
            self.0.insert(tag, Section { record_words, words });
        }
    }

    fn words(&self, tag: Tag, record_words: usize) -> Result<&[u32]> {
        let Some(section) = self.0.get(&tag) else { return Ok(&[]) };
        require(section.record_words == record_words, &format!("its section {tag} has records of the wrong size"))?;
        Ok(&section.words)
    }

    /// The number of records in a section, which must be of this size.
    pub fn count(&self, tag: Tag, record_words: usize) -> Result<usize> {
        Ok(self.words(tag, record_words)?.len() / record_words)
    }

    /// The number of records in a layout's first section.
    pub fn rows<T>(&self, layout: &Layout<T>) -> Result<usize> {
        let (tag, fields) = layout.sections[0];
        self.count(tag, fields.iter().map(Range::len).sum())
    }

    /// The reverse of `put_words`.
    pub fn get_words<T: Pod>(&self, tag: Tag) -> Result<Vec<T>> {
        Ok(bytemuck::cast_slice(self.words(tag, size_of::<T>() / 4)?).to_vec())
    }

    /// A section that must have this many records, or none.
    pub fn get_column<T: Pod>(&self, tag: Tag, count: usize) -> Result<Vec<T>> {
        let mut records = self.get_words(tag)?;
        require_count(tag, records.len(), count)?;
        records.resize(count, T::zeroed());
        Ok(records)
    }

    /// The reverse of `put`, for as many records as the layout's first section has.
    pub fn get<T: Pod>(&self, layout: &Layout<T>) -> Result<Vec<T>> {
        let mut records = vec![T::zeroed(); self.rows(layout)?];
        self.fill(layout, &mut records)?;
        Ok(records)
    }

    /// The reverse of `put`, for a number of records that is known. Denormals are read as zero.
    pub fn fill<T: Pod>(&self, layout: &Layout<T>, records: &mut [T]) -> Result<()> {
        for (tag, fields) in layout.sections {
            let record_words = fields.iter().map(Range::len).sum();
            let saved = self.words(*tag, record_words)?.chunks(record_words);
            require_count(*tag, saved.len(), records.len())?;
            for (record, mut saved) in
                bytemuck::cast_slice_mut::<T, u32>(records).chunks_mut(size_of::<T>() / 4).zip(saved)
            {
                for field in *fields {
                    let (now, later) = saved.split_at(field.len());
                    record[field.clone()].copy_from_slice(now);
                    saved = later;
                }
            }
        }
        records.iter_mut().for_each(layout.flush);
        Ok(())
    }

    /// The reverse of `put_slots`, for at most `most` rows. Returns their number too.
    pub fn get_slots(&self, [generations, free, end]: SlotTags, most: u32) -> Result<(Slots, u32)> {
        const FAULT: &str = "its lists of free slots are wrong";
        let mut generations: Vec<u32> = self.get_words(generations)?;
        let rows = generations.len();
        let [total, floor]: [u32; 2] = self.get_column(end, 1)?[0];
        if floor != 0 {
            let padding = generations.get(total as usize..).filter(|_| total > 0);
            require(padding.is_some_and(|padding| padding.iter().all(|generation| *generation == 0)), FAULT)?;
            generations.truncate(total as usize);
        }
        let slots = Slots::from_parts(generations, self.get_words(free)?, floor).filter(|_| rows <= most as usize);
        Ok((present(slots, FAULT)?, rows as u32))
    }
}

fn require_count(tag: Tag, found: usize, wanted: usize) -> Result<()> {
    require(found == 0 || found == wanted, &format!("its section {tag} has {found} records, and should have {wanted}"))
}

/// Whether every float among these records' words is finite.
pub fn are_finite_words(words: &[u32], kinds: &[(&str, WordKind)]) -> bool {
    let floats = words.iter().zip(kinds.iter().cycle()).filter(|(_, (_, kind))| *kind == WordKind::Float);
    floats.map(|(word, _)| f32::from_bits(*word)).all(f32::is_finite)
}

pub fn are_finite<T: Record>(records: &[T]) -> bool {
    are_finite_words(bytemuck::cast_slice(records), T::WORDS)
}

pub fn are_within(values: &[f32], limit: f32) -> bool {
    values.iter().all(|value| value.abs() <= 1.001 * limit)
}

pub fn are_among(values: &[f32], range: std::ops::RangeInclusive<f32>) -> bool {
    values.iter().all(|value| range.contains(value))
}

pub fn is_blank<T: Record>(record: &T) -> bool {
    bytemuck::bytes_of(record).iter().all(|byte| *byte == 0)
}
