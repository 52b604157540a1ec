//! The envelope of a snapshot's bytes, and the tables inside it; see `docs/snapshots.md`.

use bytemuck::Pod;

use crate::{Error, Result};

const MAGIC: &[u8; 8] = b"VKPHYSNP";
const VERSION: u32 = 1;
/// The magic, the version and the length of the whole.
const HEADER_BYTES: usize = 20;

pub fn require(holds: bool, fault: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::BadSnapshot(fault.into())) }
}

pub fn present<T>(value: Option<T>, fault: &str) -> Result<T> {
    value.ok_or_else(|| Error::BadSnapshot(fault.into()))
}

pub struct Writer(Vec<u8>);

impl Writer {
    pub fn new() -> Self {
        Self([&MAGIC[..], &VERSION.to_le_bytes(), &[0; 8]].concat())
    }

    /// Its records must be nothing but 32-bit words.
    pub fn table<T: Pod>(&mut self, records: &[T]) {
        self.0.extend((records.len() as u32).to_le_bytes());
        self.0.extend(bytemuck::cast_slice::<T, u32>(records).iter().flat_map(|word| word.to_le_bytes()));
    }

    pub fn finish(mut self) -> Vec<u8> {
        let length = self.0.len() as u64 + 4;
        self.0[HEADER_BYTES - 8..HEADER_BYTES].copy_from_slice(&length.to_le_bytes());
        let checksum = crc32fast::hash(&self.0);
        self.0.extend(checksum.to_le_bytes());
        self.0
    }
}

pub struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        require(bytes.iter().zip(MAGIC).all(|(byte, magic)| byte == magic), "it does not start as a snapshot does")?;
        let mut reader = Self(bytes);
        reader.take(MAGIC.len())?;
        let version = reader.word()?;
        if version > VERSION {
            return Err(Error::NewerSnapshot { version, supported: VERSION });
        }
        require(version != 0, "there is no format version 0")?;
        let length = u64::from(reader.word()?) | u64::from(reader.word()?) << 32;
        require(length == bytes.len() as u64, &format!("it has {} bytes, and should have {length}", bytes.len()))?;
        let (tables, checksum) = present(reader.0.split_last_chunk(), "it is cut short")?;
        require(crc32fast::hash(&bytes[..bytes.len() - 4]) == u32::from_le_bytes(*checksum), "its checksum is wrong")?;
        Ok(Self(tables))
    }

    fn take(&mut self, bytes: usize) -> Result<&'a [u8]> {
        present(self.0.split_off(..bytes), "it is cut short")
    }

    fn word(&mut self) -> Result<u32> {
        Ok(u32::from_le_bytes(bytemuck::pod_read_unaligned(self.take(4)?)))
    }

    pub fn table<T: Pod>(&mut self) -> Result<Vec<T>> {
        let count = self.word()? as usize;
        let bytes = self.take(count.saturating_mul(size_of::<T>()))?;
        let mut records = vec![T::zeroed(); count];
        let words = bytemuck::cast_slice_mut::<T, u32>(&mut records);
        words.iter_mut().zip(bytes.as_chunks().0).for_each(|(word, bytes)| *word = u32::from_le_bytes(*bytes));
        Ok(records)
    }

    /// A table that must have this many records.
    pub fn column<T: Pod>(&mut self, count: usize) -> Result<Vec<T>> {
        present(Some(self.table()?).filter(|records| records.len() == count), "two of its tables differ in length")
    }

    pub fn single<T: Pod>(&mut self) -> Result<T> {
        Ok(self.column(1)?[0])
    }

    pub fn is_done(&self) -> bool {
        self.0.is_empty()
    }
}
