//! Where a shelf's pairs wait while neither collider stirs. A step reads nothing of them but their slots.

use rayon::prelude::*;

use super::least_per_task;
use super::pages::{Pages, Shelf, Stored};
use crate::physics::{self, Pair, STIRRING};
use crate::simd::Scalar;

pub struct Attic<T> {
    apart: Vec<Pair>,
    contacts: Vec<T>,
    /// Each contact's colliders.
    keys: Vec<[u32; 2]>,
    touching: usize,
}

impl<T> Default for Attic<T> {
    fn default() -> Self {
        Self { apart: Vec::new(), contacts: Vec::new(), keys: Vec::new(), touching: 0 }
    }
}

impl<T> Attic<T> {
    pub fn apart(&self) -> &[Pair] {
        &self.apart
    }

    pub fn contacts(&self) -> &[T] {
        &self.contacts
    }
}

fn stirs(activities: &[u8], a: u32, b: u32) -> bool {
    u32::from(activities[a as usize] | activities[b as usize]) & STIRRING != 0
}

fn touches(stored: &impl Stored) -> usize {
    physics::is_touching::<Scalar>(stored.contact(), stored.separation()).into()
}

fn free_if_empty<T>(list: &mut Vec<T>) {
    if list.is_empty() {
        *list = Vec::new();
    }
}

impl<T: Stored> Shelf<T> {
    /// Moves to the attic the pairs in which nothing stirs. Contacts keep their colours.
    pub fn retire(&mut self, activities: &[u8]) {
        let before = (self.attic.apart.len(), self.attic.contacts.len());
        self.attic.apart.extend(self.apart.extract_if(.., |pair| !stirs(activities, pair.a, pair.b)));
        for index in (0..self.contacts.len()).rev() {
            let contact = self.contacts[index].contact();
            let key @ [a, b] = [contact.collider_a, contact.collider_b];
            if !stirs(activities, a, b) {
                let stored = self.take(index);
                self.attic.touching += touches(&stored);
                self.attic.keys.push(key);
                self.attic.contacts.push(stored);
            }
        }
        if before != (self.attic.apart.len(), self.attic.contacts.len()) {
            free_if_empty(&mut self.apart);
            free_if_empty(&mut self.contacts);
        }
    }

    fn recall(&mut self, activities: &[u8]) {
        if self.attic.apart.iter().fold(false, |any, pair| any | stirs(activities, pair.a, pair.b)) {
            self.apart.extend(self.attic.apart.extract_if(.., |pair| stirs(activities, pair.a, pair.b)));
            free_if_empty(&mut self.attic.apart);
        }
        let mut end = self.attic.keys.len();
        while let Some(index) = self.attic.keys[..end].iter().rposition(|[a, b]| stirs(activities, *a, *b)) {
            self.attic.keys.swap_remove(index);
            let stored = self.attic.contacts.swap_remove(index);
            self.attic.touching -= touches(&stored);
            self.begin(stored);
            free_if_empty(&mut self.attic.contacts);
            end = index;
        }
    }
}

impl Pages {
    /// Brings down the pairs in which something stirs.
    pub fn recall(&mut self, activities: &[u8]) {
        self.pages.par_iter_mut().with_min_len(least_per_task(self.threaded)).for_each(|page| {
            page.points.recall(activities);
            page.patches.recall(activities);
        });
    }

    /// How many of the attics' contacts touch.
    pub fn touching_asleep(&self) -> usize {
        self.pages.iter().map(|page| page.points.attic.touching + page.patches.attic.touching).sum()
    }

    /// Roughly, the pairs that a step must work on.
    pub fn busy_pairs(&self) -> usize {
        let of = |page: &super::pages::Page| {
            page.points.apart.len()
                + page.points.contacts.len()
                + page.patches.apart.len()
                + page.patches.contacts.len()
        };
        self.pages.iter().map(of).sum()
    }
}
