//! A snapshot's bytes: the header and checksum of every version, and the sections of version 2. See
//! `docs/snapshots.md`.

use crate::state::sections::{Section, Sections, Tag, present, require};
use crate::{Error, Result};

const MAGIC: &[u8; 8] = b"VKPHYSNP";
pub const VERSION: u32 = 2;
/// The bytes of the header that hold the snapshot's total length.
const LENGTH: std::ops::Range<usize> = 12..20;

/// The bytes that have yet to be read.
pub struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    /// Checks the header and the checksum, and returns the version and a reader of what lies between them.
    pub fn open(bytes: &'a [u8]) -> Result<(u32, Self)> {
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
        let (body, checksum) = present(reader.0.split_last_chunk(), "it is cut short")?;
        require(crc32fast::hash(&bytes[..bytes.len() - 4]) == u32::from_le_bytes(*checksum), "its checksum is wrong")?;
        Ok((version, Self(body)))
    }

    fn take(&mut self, bytes: usize) -> Result<&'a [u8]> {
        present(self.0.split_off(..bytes), "it is cut short")
    }

    pub fn word(&mut self) -> Result<u32> {
        Ok(u32::from_le_bytes(bytemuck::pod_read_unaligned(self.take(4)?)))
    }

    /// The words of this many records.
    pub fn words(&mut self, records: u32, record_words: usize) -> Result<Vec<u32>> {
        let bytes = self.take((records as usize).saturating_mul(record_words).saturating_mul(4))?;
        Ok(bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect())
    }

    pub fn is_done(&self) -> bool {
        self.0.is_empty()
    }

    pub fn sections(mut self) -> Result<Sections> {
        let mut sections = Sections::default();
        while !self.is_done() {
            let tag = Tag(self.word()?.to_le_bytes());
            let record_words = self.word()? as usize;
            let records = self.word()?;
            require(record_words > 0, &format!("its section {tag} has records of no size"))?;
            let earlier = sections.0.insert(tag, Section { record_words, words: self.words(records, record_words)? });
            require(earlier.is_none(), &format!("it has the section {tag} twice"))?;
        }
        Ok(sections)
    }
}

pub fn to_bytes<'a>(sections: impl Iterator<Item = (&'a Tag, &'a Section)>) -> Vec<u8> {
    let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes(), &[0; 8]].concat();
    for (tag, Section { record_words, words }) in sections {
        bytes.extend(tag.0);
        let sizes = [*record_words as u32, (words.len() / record_words) as u32];
        bytes.extend(sizes.iter().chain(words).flat_map(|word| word.to_le_bytes()));
    }
    let length = bytes.len() as u64 + 4;
    bytes[LENGTH].copy_from_slice(&length.to_le_bytes());
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}
