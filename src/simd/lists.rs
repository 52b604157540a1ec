//! A list of records for each lane, for a loop that gathers the same ones many times.

use std::marker::PhantomData;

use super::{LaneRefs, Lanes, MAX_WIDTH, Record, Wide, lane_words, prefetch};

/// What an entry counts. A processor multiplies by its size for nothing as it forms an address.
type Unit = u64;
/// The rows that are transposed at once.
const BLOCK: usize = 8;

/// It has a row for each entry of the longest list. Entries are checked and scaled once, as they come in.
pub struct LaneLists<L: Lanes, T> {
    rows: Vec<L::U>,
    /// No entry is beyond this record.
    last: usize,
    records: PhantomData<T>,
}

impl<L: Lanes, T: Record> LaneLists<L, T> {
    const UNITS: u32 = {
        assert!(size_of::<T>().is_power_of_two() && size_of::<T>() >= size_of::<Unit>());
        (size_of::<T>() / size_of::<Unit>()) as u32
    };

    pub fn new() -> Self {
        Self { rows: Vec::new(), last: 0, records: PhantomData }
    }

    /// Takes each lane's list of indices from `entries`, which it may lengthen. Short lists are padded with `last`, and
    /// indices beyond it become it.
    #[inline(always)]
    pub fn fill(&mut self, entries: &mut Vec<u32>, starts: L::U, lengths: L::U, last: u32) {
        assert!(last <= u32::MAX / Self::UNITS, "too many records to list");
        self.rows.clear();
        self.last = last as usize;
        let greatest = |words: &L::U| lane_words::<L>(words).iter().fold(0, |most, word| most.max(*word)) as usize;
        let longest = greatest(&lengths);
        if longest == 0 {
            return;
        }
        let padded = longest.next_multiple_of(BLOCK);
        entries.resize(entries.len().max(greatest(&starts) + padded), 0);
        let mut lists = [std::ptr::null_mut(); MAX_WIDTH];
        for (list, start) in lists.iter_mut().zip(lane_words::<L>(&starts)) {
            *list = entries[*start as usize..][..padded].as_ptr().cast_mut();
        }
        let last = L::splat_word(last);
        for first in (0..longest).step_by(BLOCK) {
            // SAFETY: each list points to a slice of whole blocks, as many as the longest needs.
            let mut block = unsafe { L::load_rows(&lists, first) };
            for (row, indices) in (first as u32..).zip(&mut block) {
                let is_listed = L::and(L::less_words(L::splat_word(row), lengths), L::less_words(*indices, last));
                *indices = L::shift_left(L::select_word(is_listed, *indices, last), L::splat_word(Self::UNITS.ilog2()));
            }
            self.rows.extend_from_slice(&block);
        }
        self.rows.truncate(longest);
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Each row's indices.
    #[inline(always)]
    pub fn indices(&self, row: usize) -> L::U {
        L::shift_right(self.rows[row], L::splat_word(Self::UNITS.ilog2()))
    }

    /// A row's records. It is as quick as it can be in a loop over `0..len()`.
    #[inline(always)]
    pub fn gather(&self, records: &[T], row: usize) -> Wide<T, L> {
        self.refs(records, row).load()
    }

    #[inline(always)]
    pub fn gather_first_quadwords(&self, records: &[T], row: usize) -> [L::U; 4] {
        self.refs(records, row).load_first_quadword()
    }

    #[inline(always)]
    fn refs<'a>(&self, records: &'a [T], row: usize) -> LaneRefs<'a, L, T, T> {
        assert!(self.last < records.len(), "an index is out of range");
        let entries = lane_words::<L>(&self.rows[row]);
        // SAFETY: `fill` made each entry the offset of a record up to the last.
        LaneRefs::new(|lane| unsafe { &*records.as_ptr().cast::<Unit>().add(apart(entries[lane])).cast::<T>() })
    }

    /// Starts to bring in a row, which need not exist.
    #[inline(always)]
    pub fn prefetch(&self, row: usize) {
        prefetch(self.rows.as_ptr().wrapping_add(row));
    }
}

/// An entry as it is. LLVM would otherwise load a row as one vector and take that to pieces, which is far slower.
#[inline(always)]
fn apart(entry: u32) -> usize {
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_mut))]
    let mut entry = entry as usize;
    #[cfg(target_arch = "x86_64")]
    // SAFETY: there is no instruction.
    unsafe {
        std::arch::asm!("/* {0} */", inout(reg) entry, options(pure, nomem, nostack, preserves_flags));
    }
    entry
}
