//! An allocator of ranges in a table.

use std::ops::Range;

/// A first-fit range allocator. Its table ends with the last range that is taken.
#[derive(Clone, Default)]
pub struct Ranges {
    /// The free ranges, sorted, with no two adjacent and none at the end.
    free: Vec<Range<u32>>,
    end: u32,
}

impl Ranges {
    /// An allocator with these ranges taken, each a start and a length. `None` if they overlap or pass the limit.
    pub fn around(taken: impl Iterator<Item = (u32, u32)>, limit: u32) -> Option<Self> {
        let mut taken: Vec<(u32, u32)> = taken.filter(|(_, length)| *length > 0).collect();
        taken.sort_unstable();
        let mut free = Vec::new();
        let mut next = 0;
        for (start, length) in taken {
            free.extend((start.checked_sub(next)? > 0).then_some(next..start));
            next = start.checked_add(length)?;
        }
        (next <= limit).then_some(Self { free, end: next })
    }

    pub fn end(&self) -> u32 {
        self.end
    }

    /// Where `take` would start a range.
    pub fn find(&self, length: u32) -> u32 {
        let fits = self.free.iter().find(|run| run.len() >= length as usize);
        if length == 0 { 0 } else { fits.map_or(self.end, |run| run.start) }
    }

    pub fn take(&mut self, length: u32) -> u32 {
        let start = self.find(length);
        if let Ok(index) = self.free.binary_search_by_key(&start, |run| run.start) {
            self.free[index].start += length;
            if self.free[index].is_empty() {
                self.free.remove(index);
            }
        }
        self.end = self.end.max(start + length);
        start
    }

    pub fn release(&mut self, mut run: Range<u32>) {
        if run.is_empty() {
            return;
        }
        let touching = self.free.partition_point(|free| free.end < run.start)
            ..self.free.partition_point(|free| free.start <= run.end);
        for free in &self.free[touching.clone()] {
            run = run.start.min(free.start)..run.end.max(free.end);
        }
        self.free.splice(touching, [run]);
        if let Some(last) = self.free.pop_if(|last| last.end == self.end) {
            self.end = last.start;
        }
    }
}
