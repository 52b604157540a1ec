//! The mass of a body of many colliders, kept so that a change to one takes logarithmic time.

use std::collections::HashMap;

use super::mass::{Lump, Solid};

/// Every collider slot has fewer bits than this.
const LEVELS: u32 = 24;

/// A binary trie over collider slots, with the sum beneath each node. Its shape follows from the slots alone, so the
/// rounding of its sums does not depend on the order of the changes that led to it.
#[derive(Default)]
pub struct MassTree {
    /// By level, and the slots' bits above that level.
    nodes: HashMap<(u32, u32), Lump>,
}

impl MassTree {
    pub fn total(&self) -> Lump {
        self.node(LEVELS, 0)
    }

    /// The total as it would be after `set`.
    pub fn total_with(&self, slot: u32, solid: Option<Solid>) -> Lump {
        (0..LEVELS).fold(solid.map(Lump::from).unwrap_or_default(), |sum, level| self.with_sibling(sum, level, slot))
    }

    pub fn set(&mut self, slot: u32, solid: Option<Solid>) {
        let mut sum = solid.map(Lump::from).unwrap_or_default();
        for level in 0..=LEVELS {
            match sum.is_empty() {
                true => self.nodes.remove(&(level, slot >> level)),
                false => self.nodes.insert((level, slot >> level), sum),
            };
            sum = self.with_sibling(sum, level, slot);
        }
    }

    fn node(&self, level: u32, prefix: u32) -> Lump {
        self.nodes.get(&(level, prefix)).copied().unwrap_or_default()
    }

    fn with_sibling(&self, own: Lump, level: u32, slot: u32) -> Lump {
        let sibling = self.node(level, slot >> level ^ 1);
        if slot >> level & 1 == 0 { own + sibling } else { sibling + own }
    }
}
