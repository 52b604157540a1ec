//! What the host knows of each table that the GLSL declares; see `shaders/shared/declare.glsl`.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use bytemuck::{Pod, Zeroable};
pub use generated::*;

use crate::simd::WordKind;

#[allow(clippy::all, unused)]
mod generated {
    use std::collections::TryReserveError;

    use bytemuck::Zeroable;

    use super::{Column, HostTables, Lengths, Lifetime, Page, TableInfo, TableOf};
    use crate::physics::dirty::DirtySet;
    use crate::physics::generated::*;
    use crate::simd::Record;

    include!(concat!(env!("OUT_DIR"), "/tables.rs"));

    impl Table {
        pub const fn info(self) -> &'static TableInfo {
            &TABLES[self as usize]
        }
    }
}

/// What becomes of a table's contents; `shaders/shared/declare.glsl` defines each case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lifetime {
    Saved,
    Cached,
    Resident,
    Zeroed,
    Scratch,
    External,
}

pub struct TableInfo {
    pub name: &'static str,
    /// The name of the table's record type.
    pub record_name: &'static str,
    pub per: Per,
    pub lifetime: Lifetime,
    pub record_bytes: usize,
    pub is_paged: bool,
    /// The path and kind of each word of a record that is a struct.
    pub words: &'static [(&'static str, WordKind)],
}

impl Table {
    /// The size in bytes of this many records.
    pub fn bytes(self, records: u32) -> u64 {
        u64::from(records) * self.info().record_bytes as u64
    }

    pub const fn record_words(self) -> usize {
        self.info().record_bytes / 4
    }
}

/// A table whose records are `T`s.
pub struct TableOf<T> {
    pub table: Table,
    record: PhantomData<T>,
}

impl<T> TableOf<T> {
    const fn new(table: Table) -> Self {
        Self { table, record: PhantomData }
    }
}

/// A table length for each `Per`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lengths([u32; Per::ALL.len()]);

impl Default for Lengths {
    fn default() -> Self {
        Self([0; _])
    }
}

impl Lengths {
    pub fn raise(&mut self, per: Per, least: u32) {
        self[per] = self[per].max(least);
    }
}

impl Index<Per> for Lengths {
    type Output = u32;

    fn index(&self, per: Per) -> &u32 {
        &self.0[per as usize]
    }
}

impl IndexMut<Per> for Lengths {
    fn index_mut(&mut self, per: Per) -> &mut u32 {
        &mut self.0[per as usize]
    }
}

/// A table on the host, whatever its records.
pub trait Column {
    fn words(&self) -> &[u32];
    fn words_mut(&mut self) -> &mut [u32];
    /// Resizes the table. New records are all zeros.
    fn set_length(&mut self, records: usize);
}

impl<T: Pod> Column for Vec<T> {
    fn words(&self) -> &[u32] {
        bytemuck::cast_slice(self)
    }

    fn words_mut(&mut self) -> &mut [u32] {
        bytemuck::cast_slice_mut(self)
    }

    fn set_length(&mut self, records: usize) {
        self.resize(records, T::zeroed());
    }
}

/// A struct with a `Vec` for each of some tables.
pub trait HostTables {
    const TABLES: &[Table];

    /// A table's records, or `None` if it is not in `TABLES`.
    fn column(&self, table: Table) -> Option<&dyn Column>;
    fn column_mut(&mut self, table: Table) -> Option<&mut dyn Column>;
    /// Sets the length of every table that has a record `per` that thing.
    fn resize(&mut self, per: Per, length: usize);
    fn try_reserve(&mut self, per: Per, length: usize) -> Result<(), std::collections::TryReserveError>;
    /// Drops each table's records past these lengths, and frees its spare room.
    fn shrink(&mut self, lengths: &Lengths);

    /// The number of records in the tables, and zero for any `Per` that none of them has.
    fn lengths(&self) -> Lengths {
        let mut lengths = Lengths::default();
        self.columns()
            .for_each(|(table, words)| lengths.raise(table.info().per, (words.len() / table.record_words()) as u32));
        lengths
    }

    /// Each table, with all its words.
    fn columns(&self) -> impl Iterator<Item = (Table, &[u32])> {
        Self::TABLES.iter().filter_map(|table| Some((*table, self.column(*table)?.words())))
    }

    /// Overwrites one record. If `index` lies past the end, every table with the same `Per` grows.
    fn write(&mut self, table: Table, index: u32, record: &[u32]) {
        let words = index as usize * record.len()..(index as usize + 1) * record.len();
        if self.column(table).is_some_and(|column| column.words().len() < words.end) {
            self.resize(table.info().per, index as usize + 1);
        }
        if let Some(column) = self.column_mut(table) {
            column.words_mut()[words].copy_from_slice(record);
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct CacheLine([f32; 16]);

/// One record of a paged table, aligned for the widest SIMD.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Page<const LINES: usize>([CacheLine; LINES]);
