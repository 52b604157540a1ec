//! The systems whose particles act on each other, and what the host works out from all of them together.

use std::collections::BTreeSet;

use super::{gravity, matter};
use crate::Result;
use crate::physics::{Cosmos, Lengths, Medium, ParticleFlags, ParticleSystem, Per};

#[derive(Clone, Default)]
pub struct Interactions {
    /// The slots of the liquids and grains, and of the systems with mutual gravity.
    matter: BTreeSet<u32>,
    gravitating: BTreeSet<u32>,
    /// The most that any step needs which may not have run yet.
    pub needs: Needs,
}

#[derive(Clone, Copy, Default)]
pub struct Needs {
    /// All the flags of those systems.
    pub flags: ParticleFlags,
    /// Their capacities.
    pub matter: u32,
    pub stars: u32,
}

fn at<'a>(slots: &'a BTreeSet<u32>, all: &'a [ParticleSystem]) -> impl Iterator<Item = &'a ParticleSystem> + Clone {
    slots.iter().map(|slot| &all[*slot as usize])
}

impl Interactions {
    /// In these functions, `all` has the record of each slot.
    pub fn matter<'a>(&'a self, all: &'a [ParticleSystem]) -> impl Iterator<Item = &'a ParticleSystem> + Clone {
        at(&self.matter, all)
    }

    /// Whether one more system can join the others.
    pub fn allow(&self, all: &[ParticleSystem], added: &ParticleSystem) -> Result<()> {
        if added.has(ParticleFlags::MATTER) {
            matter::allow(self.matter(all), added)?;
        }
        if added.has(ParticleFlags::GRAVITATE) {
            gravity::allow(at(&self.gravitating, all), added)?;
        }
        Ok(())
    }

    /// Takes note of what a slot now holds.
    pub fn note(&mut self, all: &[ParticleSystem], slot: u32) {
        for (slots, flags) in
            [(&mut self.matter, ParticleFlags::MATTER), (&mut self.gravitating, ParticleFlags::GRAVITATE)]
        {
            if all[slot as usize].has(flags) {
                slots.insert(slot)
            } else {
                slots.remove(&slot)
            };
        }
        let (before, now) = (self.needs, self.present_needs(all));
        self.needs = Needs {
            flags: before.flags | now.flags,
            matter: before.matter.max(now.matter),
            stars: before.stars.max(now.stars),
        };
    }

    /// Call it once every edit so far has run.
    pub fn forget_past_needs(&mut self, all: &[ParticleSystem]) {
        self.needs = self.present_needs(all);
    }

    fn present_needs(&self, all: &[ParticleSystem]) -> Needs {
        let both = self.matter(all).chain(at(&self.gravitating, all));
        let capacity = |slots| at(slots, all).map(|system| system.capacity).sum();
        Needs {
            flags: both.fold(ParticleFlags::empty(), |flags, system| flags | system.flags()),
            matter: capacity(&self.matter),
            stars: capacity(&self.gravitating),
        }
    }

    pub fn medium(&self, all: &[ParticleSystem]) -> Medium {
        matter::medium_of(self.matter(all))
    }

    pub fn cosmos(&self, all: &[ParticleSystem]) -> Cosmos {
        gravity::cosmos_of(at(&self.gravitating, all))
    }
}

impl Needs {
    pub fn has_matter(&self) -> bool {
        self.matter > 0
    }

    pub fn has_gravity(&self) -> bool {
        self.flags.contains(ParticleFlags::GRAVITATE)
    }

    pub fn pulls_bodies(&self) -> bool {
        self.flags.contains(ParticleFlags::PULL_BODIES)
    }

    pub fn pushes_bodies(&self) -> bool {
        self.has_matter() || self.pulls_bodies()
    }

    /// Sets the lengths of the scratch tables. Those of the bodies and the systems must be set already.
    pub fn count_records(&self, lengths: &mut Lengths) {
        lengths.raise(Per::Proxy, self.pushes_bodies().into());
        if self.has_matter() {
            matter::count_records(self.matter, self.flags, lengths);
        }
        if self.has_gravity() {
            let bodies = if self.pulls_bodies() { lengths[Per::Body] } else { 0 };
            gravity::count_records(self.stars + bodies, lengths);
        }
    }
}
