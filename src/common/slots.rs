//! The slots that ids name, and their generations.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::error::{Error, Result};
use super::ids::BodyId;
use super::mix;
use super::shared_vec::SharedVec;

/// This many slots are never given up. So there is always a slot zero, which blank records name.
const KEPT_SLOTS: u32 = 256;
/// A slot that has reached this generation is never given up, so that new slots have generations to spare.
const WORN_GENERATION: u32 = 1 << 31;

/// Hands out slots. A generation is odd while its slot is in use.
///
/// The most recently freed slot goes first. But once a release leaves three quarters of them free, the lowest go first,
/// and those past the last in use are given up. This depends on the calls alone, and never on a backend's tables.
#[derive(Clone, Default)]
pub struct Slots {
    generations: SharedVec<u32>,
    /// Free slots, the next to be used last. They go before those in `sorted`.
    recent: SharedVec<u32, 64>,
    sorted: Arc<BTreeSet<u32>>,
    /// The highest generation of any slot that was given up. New slots start above it, so old ids stay stale.
    floor: u32,
    live: u32,
}

impl Slots {
    /// The inverse of `generations`, `free` and `floor`. `None` unless `free` lists exactly the slots that are neither
    /// in use nor retired.
    pub fn from_parts(generations: Vec<u32>, free: Vec<u32>, floor: u32) -> Option<Self> {
        let mut sorted = free.clone();
        sorted.sort_unstable();
        let vacant = (0..).zip(&generations).filter(|(_, generation)| **generation != 0 && *generation % 2 == 0);
        let is_sound = vacant.map(|(slot, _)| slot).eq(sorted) && floor.is_multiple_of(2) && floor < WORN_GENERATION;
        let live = generations.iter().filter(|generation| *generation % 2 == 1).count() as u32;
        let (generations, recent) = (generations.into_iter().collect(), free.into_iter().collect());
        is_sound.then_some(Self { generations, recent, sorted: Arc::default(), floor, live })
    }

    pub fn generations(&self) -> impl Iterator<Item = u32> {
        self.generations.iter().copied()
    }

    /// The free slots, the next to be used last.
    pub fn free(&self) -> impl Iterator<Item = u32> {
        self.sorted.iter().rev().chain(self.recent.iter()).copied()
    }

    /// The generation above which new slots start: zero unless slots have been given up.
    pub fn floor(&self) -> u32 {
        self.floor
    }

    pub fn live(&self) -> u32 {
        self.live
    }

    pub fn total(&self) -> u32 {
        self.generations.len() as u32
    }

    /// The generation of a slot that is in use.
    pub fn occupant(&self, slot: u32) -> Option<u32> {
        self.generations.get(slot as usize).copied().filter(|generation| generation % 2 == 1)
    }

    /// For the bodies' slots: an error unless this body is among them.
    pub fn check_body(&self, id: BodyId) -> Result<()> {
        if self.occupant(id.slot) == Some(id.generation) { Ok(()) } else { Err(Error::StaleBody(id)) }
    }

    /// Each slot that is in use, with its generation.
    pub fn occupants(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..self.total()).filter_map(|slot| Some((slot, self.occupant(slot)?)))
    }

    /// Allocates a slot, and returns it with its generation.
    pub fn take(&mut self) -> (u32, u32) {
        let slot = self.recent.pop().or_else(|| Arc::make_mut(&mut self.sorted).pop_first()).unwrap_or_else(|| {
            self.generations.push(self.floor);
            self.total() - 1
        });
        self.live += 1;
        self.generations[slot as usize] += 1;
        (slot, self.generations[slot as usize])
    }

    pub fn release(&mut self, slot: u32) {
        let generation = &mut self.generations[slot as usize];
        *generation = generation.wrapping_add(1);
        self.live -= 1;
        // A slot that has used up its generations is retired.
        if *generation != 0 {
            self.recent.push(slot);
        }
        if self.total() > KEPT_SLOTS && self.live <= self.total() / 4 {
            Arc::make_mut(&mut self.sorted).extend(std::iter::from_fn(|| self.recent.pop()));
            self.give_up_last_slots();
        }
    }

    fn give_up_last_slots(&mut self) {
        while let Some(&generation) = self.generations.last()
            && self.total() > KEPT_SLOTS
            && generation < WORN_GENERATION
            && Arc::make_mut(&mut self.sorted).remove(&(self.generations.len() as u32 - 1))
        {
            self.floor = self.floor.max(generation);
            self.generations.pop();
        }
    }

    pub fn hash(&self) -> u64 {
        let start = u64::from(self.floor) << 32 | u64::from(self.total());
        self.generations().chain(self.free()).fold(start, |hash, word| mix(hash, word.into()))
    }
}
