//! Where the CPU keeps pairs and contacts: in pages by their first collider, each of which one task
//! can update in place.

use rayon::prelude::*;

use super::sleeping_set::{SleepingSet, free_if_empty, has_awake};
use super::stored::Stored;
use super::threads::least_per_task;
use crate::physics::{
    self, Aabb, Activity, Contact, ContactCache, ContactCounts, ManifoldContact, Pair, PairState, PointContact,
    RawEvent,
};
use crate::simd::Scalar;

pub const COLLIDERS_PER_PAGE: usize = 128;

/// A page's pairs of one contact type, in no order. Each is either apart or a contact.
pub struct ContactList<T> {
    pub apart: Vec<Pair>,
    pub contacts: Vec<T>,
    /// Each contact's colour, so that sorting by colour need not touch the contacts.
    pub colours: Vec<u8>,
    /// The contacts that ended in this step, whose colours are free again.
    pub ended: Vec<Contact>,
    /// Whether contacts were added or removed in this step.
    pub changed: bool,
    pub sleeping: SleepingSet<T>,
}

impl<T> Default for ContactList<T> {
    fn default() -> Self {
        Self {
            apart: Vec::new(),
            contacts: Vec::new(),
            colours: Vec::new(),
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
        self.colours.push(contact.contact().colour as u8);
        self.contacts.push(contact);
        self.changed = true;
    }

    /// Removes a contact, and moves the last one into its place.
    pub fn take(&mut self, index: usize) -> T {
        self.colours.swap_remove(index);
        self.changed = true;
        self.contacts.swap_remove(index)
    }

    pub fn end(&mut self, index: usize) {
        let ended = self.take(index);
        self.ended.push(*ended.contact());
    }

    pub fn awake_pairs(&self) -> usize {
        self.apart.len() + self.contacts.len()
    }

    /// Moves to the sleeping set the pairs that have no awake collider. Contacts keep their colours.
    pub fn deactivate(&mut self, activities: &[Activity]) {
        let before = self.awake_pairs();
        self.sleeping.add_apart(self.apart.extract_if(.., |pair| !has_awake(activities, [pair.a, pair.b])));
        for index in (0..self.contacts.len()).rev() {
            let contact = self.contacts[index].contact();
            if !has_awake(activities, [contact.collider_a, contact.collider_b]) {
                let stored = self.take(index);
                self.sleeping.add_contact(stored);
            }
        }
        if self.awake_pairs() != before {
            free_if_empty(&mut self.apart);
            free_if_empty(&mut self.contacts);
        }
    }

    fn activate(&mut self, activities: &[Activity]) {
        self.sleeping.take_awake_apart(activities, &mut self.apart);
        let mut end = self.sleeping.contacts().len();
        while let Some(stored) = self.sleeping.take_awake_contact(activities, &mut end) {
            self.begin(stored);
        }
    }

    fn all_contacts(&self) -> impl Iterator<Item = &T> {
        self.contacts.iter().chain(self.sleeping.contacts())
    }

    fn contact_count(&self) -> usize {
        self.contacts.len() + self.sleeping.contacts().len()
    }
}

#[derive(Default)]
pub struct Page {
    pub points: ContactList<PointContact>,
    pub manifolds: ContactList<ManifoldContact>,
    /// Pairs that have not been put on a list yet.
    pub incoming: Vec<Pair>,
    pub sensors: Vec<Pair>,
    /// Whether any contact may have a time of impact.
    pub has_times_of_impact: bool,
    pub events: Vec<RawEvent>,
}

impl Page {
    fn lists_of_apart(&self) -> [&[Pair]; 6] {
        let Self { points, manifolds, incoming, sensors, .. } = self;
        [&points.apart, &manifolds.apart, points.sleeping.apart(), manifolds.sleeping.apart(), incoming, sensors]
    }
}

#[derive(Default)]
pub struct Pages {
    pub pages: Vec<Page>,
    /// Whether this step is large enough to use threads.
    pub threaded: bool,
}

/// Marks a pair found in this step, so that it outlives a reset of its colliders. A sensor's pair is
/// listed only after the ended ones are dropped, and needs no mark.
pub fn marked_new(pair: Pair) -> Pair {
    if pair.state() == PairState::Apart { pair.with_state(PairState::New, 0) } else { pair }
}

impl Pages {
    pub fn from_cache(cache: &ContactCache) -> Self {
        let mut pages = Self::default();
        pages.cover(cache.fat_aabbs.len());
        pages.pages.iter_mut().for_each(|page| page.has_times_of_impact = true);
        for pair in cache.apart() {
            let page = pages.of(pair.a);
            if physics::is_sensing::<Scalar>(&pair) { &mut page.sensors } else { &mut page.incoming }.push(pair);
        }
        cache.points().for_each(|point| pages.of(point.contact.collider_a).points.begin(point));
        cache.manifolds().for_each(|each| pages.of(each.contact.collider_a).manifolds.begin(each));
        pages
    }

    pub fn to_cache(&self, fat_aabbs: Vec<Aabb>) -> ContactCache {
        let pages = || self.pages.iter();
        let apart = pages().flat_map(Page::lists_of_apart).flatten().copied().collect();
        let points = pages().flat_map(|page| page.points.all_contacts()).copied().collect();
        let manifolds: Vec<_> = pages().flat_map(|page| page.manifolds.all_contacts()).copied().collect();
        ContactCache::new(fat_aabbs, apart, points, &manifolds)
    }

    /// Takes out of the sleeping sets the pairs that have an awake collider.
    pub fn activate(&mut self, activities: &[Activity]) {
        self.pages.par_iter_mut().with_min_len(least_per_task(self.threaded)).for_each(|page| {
            page.points.activate(activities);
            page.manifolds.activate(activities);
        });
    }

    /// How many of the sleeping sets' contacts touch.
    pub fn touching_asleep(&self) -> usize {
        self.pages.iter().map(|page| page.points.sleeping.touching() + page.manifolds.sleeping.touching()).sum()
    }

    /// Roughly, the pairs that a step must work on.
    pub fn busy_pairs(&self) -> usize {
        self.pages.iter().map(|page| page.points.awake_pairs() + page.manifolds.awake_pairs()).sum()
    }

    /// The contacts that ended in this step, until graph colouring drains them.
    pub fn ended_contacts(&self) -> impl Iterator<Item = &Contact> {
        self.pages.iter().flat_map(|page| page.points.ended.iter().chain(&page.manifolds.ended))
    }

    /// The contacts that are in no sleeping set.
    pub fn awake_contacts(&self) -> impl Iterator<Item = &Contact> {
        self.pages.iter().flat_map(|page| {
            page.points.contacts.iter().map(Stored::contact).chain(page.manifolds.contacts.iter().map(Stored::contact))
        })
    }

    /// Sets the number of pages to suit this many colliders.
    pub fn cover(&mut self, colliders: usize) {
        self.pages.resize_with(colliders.div_ceil(COLLIDERS_PER_PAGE), Page::default);
    }

    /// The page for pairs whose first collider is `collider`.
    pub fn of(&mut self, collider: u32) -> &mut Page {
        &mut self.pages[collider as usize / COLLIDERS_PER_PAGE]
    }

    pub fn counts(&self) -> ContactCounts {
        let mut counts = ContactCounts { pairs: 0, points: 0, manifolds: 0 };
        for page in &self.pages {
            counts.points += page.points.contact_count() as u32;
            counts.manifolds += page.manifolds.contact_count() as u32;
            counts.pairs += page.lists_of_apart().iter().map(|pairs| pairs.len() as u32).sum::<u32>();
        }
        ContactCounts { pairs: counts.pairs + counts.points + counts.manifolds, ..counts }
    }

    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        self.pages.iter().flat_map(|page| {
            let contacts =
                page.points.all_contacts().map(Stored::pair).chain(page.manifolds.all_contacts().map(Stored::pair));
            contacts.chain(page.lists_of_apart().into_iter().flatten().copied())
        })
    }
}
