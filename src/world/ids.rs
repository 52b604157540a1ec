//! Ids, and the slots that they name.

use crate::state::mix;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name {
            pub(super) slot: u32,
            pub(super) generation: u32,
        }

        impl $name {
            /// Its index in the buffers that a renderer reads. A slot is reused after a removal.
            pub fn slot(self) -> u32 {
                self.slot
            }

            /// The slot in the low half, and its generation in the high half.
            pub fn to_bits(self) -> u64 {
                u64::from(self.generation) << 32 | u64::from(self.slot)
            }

            /// The reverse of `to_bits`. Any other bits give an id that is stale.
            pub fn from_bits(bits: u64) -> Self {
                Self { slot: bits as u32, generation: (bits >> 32) as u32 }
            }
        }
    };
}

id! {
    /// Names a body. Once the body is removed the id is stale for good, even if its slot is reused.
    BodyId
}

id! {
    /// Names one collider of a body.
    ColliderId
}

id! {
    /// Names a particle system.
    ParticleSystemId
}

id! {
    /// Names a joint.
    JointId
}

/// Hands out slots, the most recently freed first. A generation is odd while its slot is in use.
#[derive(Clone, Default)]
pub struct Slots {
    generations: Vec<u32>,
    free: Vec<u32>,
    live: u32,
}

impl Slots {
    /// The reverse of `parts`. `None` unless just the slots that are neither in use nor retired are free.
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

    /// Returns the slot and its generation.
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
