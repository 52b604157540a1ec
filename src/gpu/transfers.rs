//! Moving tables between the host and the device.

use std::ops::Range;

use bytemuck::Pod;

use super::storage::Storage;
use crate::Result;
use crate::physics::{HostTables, Lengths, Table, TableOf};
use crate::vulkan::{Recorder, SharedBuffer};

/// Writes these words to the start of a table, through staging buffers.
pub fn upload(recorder: &mut Recorder, storage: &Storage, table: Table, words: &[u32]) -> Result<()> {
    let size = table.record_words();
    for chunk in storage.chunks(table, 0..words.len().div_ceil(size) as u32) {
        let rest = &words[chunk.first as usize * size..];
        recorder.upload(&rest[..rest.len().min(chunk.records.len() * size)], chunk.buffer)?;
    }
    Ok(())
}

/// A copy of consecutive records of one table.
struct Part {
    table: Table,
    buffer: SharedBuffer,
    records: usize,
}

/// Copies of parts of tables, readable once their frame has completed.
#[derive(Default)]
pub struct Download(Vec<Part>);

impl Download {
    /// Has these records copied. A table that it has already is left as it is.
    pub fn add(&mut self, recorder: &mut Recorder, storage: &Storage, table: Table, records: Range<u32>) -> Result<()> {
        if self.has(table) {
            return Ok(());
        }
        for chunk in storage.chunks(table, records) {
            let bytes = table.bytes(chunk.records.start)..table.bytes(chunk.records.end);
            let buffer = recorder.download_range(chunk.buffer, bytes)?;
            self.0.push(Part { table, buffer, records: chunk.records.len() });
        }
        Ok(())
    }

    pub fn has(&self, table: Table) -> bool {
        self.parts(table).next().is_some()
    }

    fn parts(&self, table: Table) -> impl Iterator<Item = &Part> {
        self.0.iter().filter(move |part| part.table == table)
    }

    /// Forgets the records of each table that lie past these lengths.
    pub fn truncate(&mut self, lengths: &Lengths) {
        for part in &mut self.0 {
            part.records = part.records.min(lengths[part.table.info().per] as usize);
        }
    }

    /// The records of a table that is not paged; none if it was left out.
    pub fn records<T: Pod>(&self, table: TableOf<T>) -> &[T] {
        self.parts(table.table).next().map_or(&[], |part| part.buffer.read(part.records))
    }

    /// Host tables that hold just the records that were copied.
    pub fn tables<T: HostTables + Default>(&self) -> T {
        let mut tables = T::default();
        for &table in T::TABLES {
            let Some(column) = tables.column_mut(table) else { continue };
            column.set_length(self.parts(table).map(|part| part.records).sum());
            let mut rest = column.words_mut();
            for part in self.parts(table) {
                let (now, later) = rest.split_at_mut(part.records * table.record_words());
                now.copy_from_slice(part.buffer.read(now.len()));
                rest = later;
            }
        }
        tables
    }
}
