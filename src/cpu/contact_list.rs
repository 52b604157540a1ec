//! One page's pairs and contacts of one type.

use super::bins::Bin;
use super::distant_set::DistantSet;
use super::lined::{Lined, lined};
use super::sleeping_set::{SleepingSet, free_if_empty, has_awake};
use super::stored::Stored;
use crate::physics::{self, Activity, Contact, OVERFLOW_COLOUR, Pair};

/// A page's pairs of one contact type, in no order. Each is either apart or a contact.
pub struct ContactList<T> {
    pub apart: Vec<Pair>,
    pub distant: DistantSet,
    pub contacts: Lined<T>,
    /// Each contact's bin, so that sorting them need not touch the contacts.
    pub bins: Vec<Bin>,
    /// The contacts that have just become idle, as they were. Graph colouring frees their colours once it is done.
    pub idled: Vec<Contact>,
    /// How many are idle.
    pub idle: usize,
    idle_touching: usize,
    /// The contacts that ended in this step, whose colours are free again.
    pub ended: Vec<Contact>,
    /// Whether contacts were added, removed or moved to another bin in this step.
    pub changed: bool,
    pub sleeping: SleepingSet<T>,
}

impl<T: Clone> Default for ContactList<T> {
    fn default() -> Self {
        Self {
            apart: Vec::new(),
            distant: DistantSet::default(),
            contacts: lined(&[]),
            bins: Vec::new(),
            idled: Vec::new(),
            idle: 0,
            idle_touching: 0,
            ended: Vec::new(),
            changed: false,
            sleeping: SleepingSet::default(),
        }
    }
}

impl<T: Stored> ContactList<T> {
    pub fn begin(&mut self, contact: T) {
        // Doubling would leave a third of the largest arrays unused.
        if self.contacts.len() == self.contacts.capacity() {
            self.contacts.reserve_exact(self.contacts.len() / 4 + 16);
        }
        self.bins.push(contact.bin());
        self.contacts.push(contact);
        self.changed = true;
    }

    /// Drops every pair, and takes these contacts.
    pub fn refill(&mut self, contacts: &[T]) {
        self.apart.clear();
        self.distant = DistantSet::default();
        self.contacts.clear();
        self.contacts.extend_from_slice(contacts);
        self.bins.clear();
        self.bins.extend(contacts.iter().map(Stored::bin));
        (self.sleeping, self.idle, self.idle_touching, self.changed) = (SleepingSet::default(), 0, 0, true);
    }

    /// Every contact, in the order of their pairs.
    pub fn sorted_contacts(&self) -> Vec<T> {
        let mut keyed: Vec<_> = self.all_contacts().map(|stored| (stored.pair().key(), stored)).collect();
        keyed.sort_unstable_by_key(|(key, _)| *key);
        keyed.into_iter().map(|(_, stored)| *stored).collect()
    }

    pub fn awake_touching(&self) -> usize {
        self.contacts.iter().filter(|stored| stored.touches()).count()
    }

    /// Removes a contact, and moves the last one into its place.
    pub fn take(&mut self, index: usize) -> T {
        self.bins.swap_remove(index);
        self.changed = true;
        let (taken, last) = (self.contacts[index], self.contacts.len() - 1);
        self.contacts[index] = self.contacts[last];
        self.contacts.truncate(last);
        taken
    }

    pub fn end(&mut self, index: usize) {
        let ended = self.take(index);
        self.ended.push(*ended.contact());
    }

    /// Call it when a contact's colour or number of points may have changed.
    #[inline(always)]
    pub fn update_bin(&mut self, index: usize) {
        let bin = self.contacts[index].bin();
        self.changed |= std::mem::replace(&mut self.bins[index], bin) != bin;
    }

    /// Keeps a contact from the solver until `recall_idle`.
    pub fn set_idle(&mut self, index: usize) {
        let contact = self.contacts[index].contact_mut();
        self.idled.extend((contact.colour != OVERFLOW_COLOUR).then_some(*contact));
        *contact = physics::idle_contact(contact);
        self.idle_touching += usize::from(self.contacts[index].touches());
        self.bins[index] = Bin::UNSOLVED;
        (self.idle, self.changed) = (self.idle + 1, true);
    }

    pub fn recall_idle(&mut self) {
        self.idle_touching = 0;
        if std::mem::take(&mut self.idle) != 0 {
            (0..self.contacts.len()).for_each(|index| self.update_bin(index));
        }
    }

    /// How many of the contacts that are asleep or idle touch.
    pub fn unsolved_touching(&self) -> usize {
        self.sleeping.touching() + self.idle_touching
    }

    /// The number of pairs that are neither distant nor asleep.
    pub fn near_pairs(&self) -> usize {
        self.apart.len() + self.contacts.len()
    }

    /// Moves to the sleeping set the pairs that have no awake collider. Contacts keep their colours.
    pub fn deactivate(&mut self, activities: &[Activity]) {
        let before = self.near_pairs();
        self.sleeping.apart.extend(self.apart.extract_if(.., |pair| !has_awake(activities, [pair.a, pair.b])));
        self.distant.take_asleep(activities, &mut self.sleeping.apart);
        for index in (0..self.contacts.len()).rev() {
            let contact = self.contacts[index].contact();
            if !has_awake(activities, [contact.collider_a, contact.collider_b]) {
                let stored = self.take(index);
                self.sleeping.add_contact(stored);
            }
        }
        if self.near_pairs() != before {
            free_if_empty(&mut self.apart);
            if self.contacts.is_empty() {
                self.contacts = lined(&[]);
            }
        }
    }

    pub fn activate(&mut self, activities: &[Activity]) {
        self.sleeping.take_awake_apart(activities, &mut self.apart);
        let mut end = self.sleeping.contacts().len();
        while let Some(stored) = self.sleeping.take_awake_contact(activities, &mut end) {
            self.begin(stored);
        }
    }

    pub fn all_contacts(&self) -> impl Iterator<Item = &T> {
        self.contacts.iter().chain(self.sleeping.contacts())
    }

    pub fn contact_count(&self) -> usize {
        self.contacts.len() + self.sleeping.contacts().len()
    }
}
