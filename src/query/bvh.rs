//! The query BVH, over the host mirror's colliders. No answer depends on its shape.
//!
//! It is a few trees whose sizes grow geometrically (Bentley and Saxe, "Decomposable Searching Problems", 1980). A
//! collider that is new, or that moves while most of its tree stays still, goes into the smallest, and full trees are
//! merged into the next. So what is fixed or asleep settles in large trees that no update walks.

use super::item::Item;
use super::search::{Probe, Tree};
use super::tier::Tier;
use crate::geometry::Geometries;
use crate::physics::{DirtySet, Scene};
use crate::rigid::Registry;

/// How many colliders the first tree may have, and how many times more each next one.
const FIRST_CAPACITY: usize = 16;
const GROWTH: usize = 4;
/// A tree is refitted as a whole if one in this many of its colliders has changed.
const REFIT_RATIO: usize = 8;

#[derive(Clone, Copy)]
struct Place {
    tier: u8,
    index: u32,
}

#[derive(Default)]
pub struct QueryBvh {
    tiers: Vec<Tier>,
    /// By collider slot.
    places: Vec<Option<Place>>,
    /// What has changed since the last query, or `None` if everything may have.
    changes: Option<Changes>,
    is_current: bool,
}

#[derive(Default)]
struct Changes {
    bodies: DirtySet,
    colliders: DirtySet,
}

impl QueryBvh {
    fn note_collider(&mut self, slot: u32) {
        self.note(|changes| changes.colliders.insert(slot as usize));
    }

    /// This collider has changed, and may have another geometry under the same generation.
    pub fn note_rewritten_collider(&mut self, slot: usize) {
        if let Some(&Some(Place { tier, index })) = self.places.get(slot) {
            self.tiers[usize::from(tier)].item_mut(index as usize).forget_geometry();
        }
        self.note_collider(slot as u32);
    }

    pub fn note_body(&mut self, slot: u32) {
        self.note(|changes| changes.bodies.insert(slot as usize));
    }

    pub fn note_bodies(&mut self, bodies: &DirtySet) {
        self.note(|changes| changes.bodies.insert_all(bodies));
    }

    pub fn note_all(&mut self) {
        (self.changes, self.is_current) = (None, false);
    }

    fn note(&mut self, add: impl FnOnce(&mut Changes)) {
        self.is_current = false;
        if let Some(changes) = &mut self.changes {
            add(changes);
        }
    }

    pub fn is_current(&self) -> bool {
        self.is_current
    }

    /// Visits each collider within `limit`, which a visit may lower.
    #[inline(always)]
    pub fn search(&self, probe: &impl Probe, mut limit: f32, mut visit: impl FnMut(&Item, &mut f32)) {
        for tier in self.tiers.iter().rev().filter(|tier| tier.live() > 0) {
            limit = tier.search(probe, limit, |index, limit| visit(&tier.items()[index as usize], limit));
        }
    }

    pub fn update(&mut self, scene: &Scene, registry: &Registry, geometries: &Geometries) {
        let slots = self.take_changed_slots(scene, registry);
        self.places.resize(scene.colliders.len(), None);
        let mut counts = vec![0; self.tiers.len()];
        slots.iter().filter_map(|slot| self.places[*slot]).for_each(|place| counts[usize::from(place.tier)] += 1);
        let refits: Vec<bool> =
            self.tiers.iter().zip(counts).map(|(tier, count)| count * REFIT_RATIO > tier.items().len()).collect();

        let mut arrivals = Vec::new();
        for slot in slots {
            let mut item = match self.places[slot].take_if(|place| !refits[usize::from(place.tier)]) {
                Some(Place { tier, index }) => self.tiers[usize::from(tier)].evict(index as usize),
                None if self.places[slot].is_some() => continue,
                None => Item::for_slot(slot as u32),
            };
            item.update(scene, geometries);
            arrivals.extend(item.is_present().then_some(item));
        }
        for (number, is_refitted) in refits.into_iter().enumerate() {
            let tier = &mut self.tiers[number];
            if is_refitted {
                tier.refit(scene, geometries);
            }
            if tier.is_worn() {
                self.rebuild(number, number, Vec::new());
            }
        }
        if !arrivals.is_empty() {
            self.admit(arrivals);
        }
        self.is_current = true;
    }

    fn take_changed_slots(&mut self, scene: &Scene, registry: &Registry) -> Vec<usize> {
        let Some(Changes { bodies, colliders }) = &mut self.changes else {
            self.changes = Some(Changes::default());
            return (0..scene.colliders.len()).collect();
        };
        let of_bodies = bodies.iter().flat_map(|body| registry.colliders_of(body as u32));
        of_bodies.for_each(|slot| colliders.insert(slot as usize));
        let slots = colliders.iter().collect();
        bodies.clear();
        colliders.clear();
        slots
    }

    /// Puts items in the first tree that has room for them and for all the trees before it.
    fn admit(&mut self, items: Vec<Item>) {
        let mut count = items.len();
        for number in 0.. {
            self.tiers.resize_with(self.tiers.len().max(number + 1), Tier::default);
            count += self.tiers[number].live();
            if count <= FIRST_CAPACITY * GROWTH.pow(number as u32) {
                return self.rebuild(0, number, items);
            }
        }
    }

    /// Builds the tree `last` anew, from these items and all that the trees from `first` to it have.
    fn rebuild(&mut self, first: usize, last: usize, mut items: Vec<Item>) {
        for item in self.tiers[first..=last].iter_mut().flat_map(|tier| std::mem::take(tier).into_items()) {
            self.places[item.slot as usize] = None;
            items.extend(item.is_present().then_some(item));
        }
        self.tiers[last] = Tier::of(items);
        for (index, item) in (0..).zip(self.tiers[last].items()) {
            self.places[item.slot as usize] = Some(Place { tier: last as u8, index });
        }
    }
}
