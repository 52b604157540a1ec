//! The sleeping set: a contact list's pairs that have no awake collider. A step reads only their collider slots.

use super::stored::Stored;
use crate::physics::{Activity, Pair};

pub struct SleepingSet<T> {
    pub apart: Vec<Pair>,
    contacts: Vec<T>,
    /// Each contact's colliders.
    keys: Vec<[u32; 2]>,
    touching: usize,
}

impl<T> Default for SleepingSet<T> {
    fn default() -> Self {
        Self { apart: Vec::new(), contacts: Vec::new(), keys: Vec::new(), touching: 0 }
    }
}

pub fn has_awake(activities: &[Activity], [a, b]: [u32; 2]) -> bool {
    (activities[a as usize] | activities[b as usize]).contains(Activity::AWAKE)
}

pub fn free_if_empty<T>(list: &mut Vec<T>) {
    if list.is_empty() {
        *list = Vec::new();
    }
}

impl<T: Stored> SleepingSet<T> {
    pub fn contacts(&self) -> &[T] {
        &self.contacts
    }

    /// The number of sleeping contacts that touch.
    pub fn touching(&self) -> usize {
        self.touching
    }

    pub fn add_contact(&mut self, stored: T) {
        self.touching += usize::from(stored.touches());
        self.keys.push([stored.contact().collider_a, stored.contact().collider_b]);
        self.contacts.push(stored);
    }

    pub fn take_awake_apart(&mut self, activities: &[Activity], into: &mut Vec<Pair>) {
        let is_awake = |pair: &Pair| has_awake(activities, [pair.a, pair.b]);
        // Usually no pair is awake, which a pass without branches finds soonest.
        if self.apart.iter().fold(false, |any, pair| any | is_awake(pair)) {
            into.extend(self.apart.extract_if(.., |pair| is_awake(pair)));
            free_if_empty(&mut self.apart);
        }
    }

    /// Takes the last contact before `end` that has an awake collider, and moves `end` back to its place.
    pub fn take_awake_contact(&mut self, activities: &[Activity], end: &mut usize) -> Option<T> {
        *end = self.keys[..*end].iter().rposition(|key| has_awake(activities, *key))?;
        self.keys.swap_remove(*end);
        let stored = self.contacts.swap_remove(*end);
        self.touching -= usize::from(stored.touches());
        free_if_empty(&mut self.contacts);
        Some(stored)
    }
}
