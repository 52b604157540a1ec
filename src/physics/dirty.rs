//! A set of slots that takes no longer to go through than it has runs of members.

use std::collections::TryReserveError;

/// Which of a run's slots are members.
pub type RunBits = u128;
/// The number of consecutive slots in a run.
pub const RUN: usize = RunBits::BITS as usize;

#[derive(Clone, Default)]
pub struct DirtySet {
    runs: Vec<RunBits>,
    /// A bit for each run that may have members.
    occupied: Vec<RunBits>,
}

/// The places of the bits that are set, lowest first.
pub fn each_bit(mut bits: RunBits) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(place)
    })
}

impl DirtySet {
    /// All slots below this one.
    pub fn all(length: usize) -> Self {
        let mut set = Self::default();
        for run in 0..length.div_ceil(RUN) {
            set.insert_run(run, RunBits::MAX >> (RUN * (run + 1)).saturating_sub(length));
        }
        set
    }

    #[inline]
    pub fn contains(&self, slot: usize) -> bool {
        self.run(slot / RUN) >> (slot % RUN) & 1 != 0
    }

    #[inline]
    pub fn run(&self, run: usize) -> RunBits {
        self.runs.get(run).copied().unwrap_or(0)
    }

    #[inline]
    pub fn insert(&mut self, slot: usize) {
        self.insert_run(slot / RUN, 1 << (slot % RUN));
    }

    #[inline]
    pub fn insert_run(&mut self, run: usize, bits: RunBits) {
        if run >= self.runs.len() {
            self.runs.resize(run + 1, 0);
            self.occupied.resize(run / RUN + 1, 0);
        }
        self.runs[run] |= bits;
        self.occupied[run / RUN] |= 1 << (run % RUN);
    }

    pub fn insert_all(&mut self, other: &Self) {
        other.runs().for_each(|run| self.insert_run(run, other.runs[run]));
    }

    /// The runs that have members, in order.
    pub fn runs(&self) -> impl Iterator<Item = usize> + Clone {
        let marked = self.occupied.iter().enumerate();
        marked
            .flat_map(|(word, bits)| each_bit(*bits).map(move |bit| word * RUN + bit))
            .filter(|run| self.runs[*run] != 0)
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.runs().flat_map(|run| each_bit(self.runs[run]).map(move |bit| run * RUN + bit))
    }

    pub fn count(&self) -> usize {
        self.runs().map(|run| self.runs[run].count_ones() as usize).sum()
    }

    /// Every run's members. Only those of `runs()` may be changed.
    pub fn runs_mut(&mut self) -> &mut [RunBits] {
        &mut self.runs
    }

    /// Stops looking at the runs that have been emptied.
    pub fn prune(&mut self) {
        for (word, marks) in self.occupied.iter_mut().enumerate() {
            each_bit(*marks).filter(|bit| self.runs[word * RUN + bit] == 0).for_each(|bit| *marks &= !(1 << bit));
        }
    }

    pub fn clear(&mut self) {
        for (word, marks) in self.occupied.iter_mut().enumerate() {
            each_bit(std::mem::take(marks)).for_each(|bit| self.runs[word * RUN + bit] = 0);
        }
    }

    pub fn try_reserve(&mut self, length: usize) -> Result<(), TryReserveError> {
        self.runs.try_reserve(length.div_ceil(RUN).saturating_sub(self.runs.len()))
    }

    /// Drops the slots from this one on, and frees their room.
    pub fn shrink(&mut self, length: usize) {
        let mut kept = Self::all(length);
        kept.runs.iter_mut().enumerate().for_each(|(run, bits)| *bits &= self.run(run));
        kept.prune();
        *self = kept;
    }
}

impl Extend<usize> for DirtySet {
    fn extend<I: IntoIterator<Item = usize>>(&mut self, slots: I) {
        slots.into_iter().for_each(|slot| self.insert(slot));
    }
}

impl FromIterator<usize> for DirtySet {
    fn from_iter<I: IntoIterator<Item = usize>>(slots: I) -> Self {
        let mut set = Self::default();
        set.extend(slots);
        set
    }
}
