//! Which particles make up a group.
//!
//! A group takes as long as its lane with the most neighbours. So the sorted particles are taken a window at a time, and
//! those of a window that have about as many go together. That spares a tenth of the rows, and changes no result.

use std::cell::Cell;

use crate::simd::{Holds, LaneRefs, Lanes, Record, Wide, first_lanes, lane_words, words_from};

/// A multiple of every SIMD width. The neighbours of so many particles stay in the first cache.
pub const WINDOW: usize = 64;
/// Particles with more work than this count as alike.
const MOST_WORK: usize = 63;

/// A group's particles, by their places in the sorted order.
#[derive(Clone, Copy)]
pub struct Members<L: Lanes> {
    /// Lanes past the `count` repeat the last.
    pub places: L::U,
    count: usize,
}

impl<L: Lanes> Members<L> {
    /// Up to a lane's width of them.
    #[inline(always)]
    pub fn new(count: usize, place_of: impl Fn(usize) -> u32) -> Self {
        Self { places: words_from::<L>(|lane| place_of(lane.min(count.saturating_sub(1)))), count }
    }

    /// A bit for each lane that has one.
    #[inline(always)]
    pub fn lanes(&self) -> u32 {
        first_lanes::<L>(self.count)
    }

    #[inline(always)]
    pub fn place(&self, lane: usize) -> usize {
        lane_words::<L>(&self.places)[lane] as usize
    }

    #[inline(always)]
    pub fn load<T: Record>(&self, records: &[impl Holds<T>]) -> Wide<T, L> {
        LaneRefs::<L, T, _>::new(|lane| &records[self.place(lane)]).load()
    }

    #[inline(always)]
    pub fn store<T: Record>(&self, records: &[Cell<T>], wide: &Wide<T, L>) {
        LaneRefs::<L, T, _>::new(|lane| &records[self.place(lane)]).store(self.lanes(), wide);
    }
}

/// The numbers of a window's first `count` particles, in the order of their work.
#[inline(always)]
pub fn by_work(count: usize, work_of: impl Fn(usize) -> usize) -> [u8; WINDOW] {
    let (mut works, mut starts, mut order) = ([0; WINDOW], [0u8; MOST_WORK + 1], [0; WINDOW]);
    for (particle, work) in works[..count].iter_mut().enumerate() {
        *work = work_of(particle).min(MOST_WORK) as u8;
        starts[usize::from(*work)] += 1;
    }
    starts.iter_mut().fold(0, |end, start| end + std::mem::replace(start, end));
    for (particle, work) in (0..).zip(&works[..count]) {
        let start = &mut starts[usize::from(*work)];
        order[usize::from(*start)] = particle;
        *start += 1;
    }
    order
}
