//! The slots that ids name, and their generations.

use super::error::{Error, Result};
use super::ids::BodyId;
use super::mix;

/// Hands out slots, the most recently freed first. A generation is odd while its slot is in use.
#[derive(Clone, Default)]
pub struct Slots {
    generations: Vec<u32>,
    free: Vec<u32>,
    live: u32,
}

impl Slots {
    /// The inverse of `parts`. `None` unless `free` lists exactly the slots that are neither in use nor retired.
    pub fn from_parts(generations: Vec<u32>, free: Vec<u32>) -> Option<Self> {
        let mut sorted = free.clone();
        sorted.sort_unstable();
        let vacant = (0..).zip(&generations).filter(|(_, generation)| **generation != 0 && *generation % 2 == 0);
        let live = generations.iter().filter(|generation| *generation % 2 == 1).count() as u32;
        vacant.map(|(slot, _)| slot).eq(sorted).then_some(Self { generations, free, live })
    }

    pub fn parts(&self) -> [&[u32]; 2] {
        [&self.generations, &self.free]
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
        let slot = self.free.pop().unwrap_or_else(|| {
            self.generations.push(0);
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
            self.free.push(slot);
        }
    }

    pub fn hash(&self) -> u64 {
        self.generations.iter().chain(&self.free).fold(self.total().into(), |hash, word| mix(hash, (*word).into()))
    }
}
