//! An allocator of ranges in a table.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// A first-fit range allocator. Its table ends with the last range that is taken.
#[derive(Clone, Default)]
pub struct Ranges {
    /// The end of each free range, by its start. No two are adjacent, and none is at the end.
    free: BTreeMap<u32, u32>,
    /// Their starts, by their lengths, of which there are fewer than the root of twice `end`.
    by_length: BTreeMap<u32, BTreeSet<u32>>,
    end: u32,
    taken: u32,
}

impl Ranges {
    /// An allocator with these ranges taken, each a start and a length. `None` if they overlap or pass the limit.
    pub fn around(taken: impl Iterator<Item = (u32, u32)>, limit: u32) -> Option<Self> {
        let mut taken: Vec<(u32, u32)> = taken.filter(|(_, length)| *length > 0).collect();
        taken.sort_unstable();
        let mut ranges = Self::default();
        for (start, length) in taken {
            if start < ranges.end {
                return None;
            }
            ranges.add_free(ranges.end..start);
            ranges.end = start.checked_add(length)?;
            ranges.taken += length;
        }
        (ranges.end <= limit).then_some(ranges)
    }

    pub fn end(&self) -> u32 {
        self.end
    }

    /// The length of all the ranges that are taken.
    pub fn taken(&self) -> u32 {
        self.taken
    }

    /// Where `take` would start a range.
    pub fn find(&self, length: u32) -> u32 {
        let fits = self.by_length.range(length..).filter_map(|(_, starts)| starts.first().copied());
        if length == 0 { 0 } else { fits.min().unwrap_or(self.end) }
    }

    pub fn take(&mut self, length: u32) -> u32 {
        let start = self.find(length);
        if let Some(end) = self.remove_free(start) {
            self.add_free(start + length..end);
        }
        self.end = self.end.max(start + length);
        self.taken += length;
        start
    }

    pub fn release(&mut self, mut run: Range<u32>) {
        if run.is_empty() {
            return;
        }
        self.taken -= run.end - run.start;
        if let Some((&start, _)) = self.free.range(..run.start).next_back().filter(|(_, end)| **end == run.start) {
            self.remove_free(start);
            run.start = start;
        }
        run.end = self.remove_free(run.end).unwrap_or(run.end);
        if run.end == self.end { self.end = run.start } else { self.add_free(run) }
    }

    fn add_free(&mut self, run: Range<u32>) {
        if !run.is_empty() {
            self.free.insert(run.start, run.end);
            self.by_length.entry(run.end - run.start).or_default().insert(run.start);
        }
    }

    /// Returns the end of the free range that started here, if one did.
    fn remove_free(&mut self, start: u32) -> Option<u32> {
        let end = self.free.remove(&start)?;
        let starts = self.by_length.get_mut(&(end - start))?;
        starts.remove(&start);
        if starts.is_empty() {
            self.by_length.remove(&(end - start));
        }
        Some(end)
    }
}
