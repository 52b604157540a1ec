//! The seam through which benchmarks measure the memory that kernels reach.
//!
//! A metered kernel has one more buffer after its own: the marks. Their first words give, for each binding, the word
//! at which its bits start. Each sector of the binding's buffer has two bits: the kernel sets the first when it reads
//! there, and the second when it writes.

use super::kernel::KernelCode;
use super::memory::SharedBuffer;

/// The least that a GPU reads from its memory or writes to it.
pub const SECTOR_BYTES: u32 = 32;
const SECTORS_PER_WORD: u32 = u32::BITS / 2;

thread_local! {
    pub static READINGS: std::cell::RefCell<Vec<Reading>> = Default::default();
}

/// One dispatch's marks, readable once it has run.
#[cfg_attr(not(feature = "testing"), allow(dead_code))]
pub struct Reading {
    pub code: &'static KernelCode,
    /// See `Recorder::mark`.
    pub label: Option<usize>,
    /// From `lay_out_marks`.
    pub starts: Vec<u32>,
    pub marks: SharedBuffer,
}

/// The word at which the bits of each of these buffers start, and after that the length of the marks.
pub fn lay_out_marks<'a>(buffers: impl ExactSizeIterator<Item = &'a SharedBuffer>) -> Vec<u32> {
    let mut starts = vec![buffers.len() as u32 + 1];
    for buffer in buffers {
        starts.push(starts[starts.len() - 1] + (buffer.size as u32).div_ceil(SECTOR_BYTES * SECTORS_PER_WORD));
    }
    starts
}

#[cfg_attr(not(feature = "testing"), allow(dead_code))]
impl Reading {
    /// The bytes of a binding's buffer that the dispatch has read, and those that it has written.
    pub fn bytes(&self, binding: usize) -> [u64; 2] {
        let [start, end] = [binding, binding + 1].map(|each| self.starts[each] as usize);
        let words = &self.marks.read::<u32>(end)[start..];
        let sectors = |bits: u32| words.iter().map(|word| u64::from((word & bits).count_ones())).sum::<u64>();
        [0x5555_5555, 0xAAAA_AAAA].map(|bits| sectors(bits) * u64::from(SECTOR_BYTES))
    }
}
