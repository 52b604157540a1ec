//! Where the CPU keeps pairs and contacts: in pages by their first collider, each of which one task
//! can update in place. A page whose pairs are all asleep rests, and no step looks at it.

use std::collections::{BTreeSet, HashMap};

use rayon::prelude::*;

use super::contact_list::ContactList;
use super::sleeping_set::has_awake;
use super::stored::Stored;
use super::threads::least_per_task;
use crate::physics::{
    self, Aabb, Activity, Contact, ContactCache, ContactCounts, ManifoldContact, NONE, Pair, PairState, PointContact,
    RUN, RawEvent,
};
use crate::simd::Scalar;
use crate::state::PagePairs;

pub const COLLIDERS_PER_PAGE: usize = RUN;

#[derive(Default)]
pub struct Page {
    number: usize,
    pub points: ContactList<PointContact>,
    pub manifolds: ContactList<ManifoldContact>,
    /// Pairs that have not been put on a list yet.
    pub incoming: Vec<Pair>,
    pub sensors: Vec<Pair>,
    /// Those that have ended in this step, until it has woken what floated in them.
    pub ended_sensors: Vec<Pair>,
    /// Whether any contact may have a time of impact.
    pub has_times_of_impact: bool,
    /// Whether any pair has ever had clearance.
    pub has_clearances: bool,
    pub events: Vec<RawEvent>,
}

/// How much some pages hold.
#[derive(Clone, Copy, Default)]
struct Totals {
    apart: usize,
    points: usize,
    manifolds: usize,
    unsolved_touching: usize,
}

impl Totals {
    fn combined(self, other: Self, combine: fn(usize, usize) -> usize) -> Self {
        Self {
            apart: combine(self.apart, other.apart),
            points: combine(self.points, other.points),
            manifolds: combine(self.manifolds, other.manifolds),
            unsolved_touching: combine(self.unsolved_touching, other.unsolved_touching),
        }
    }
}

impl Page {
    /// The lists of pairs that have no contact, but for the distant ones.
    fn lists_of_apart(&self) -> [&[Pair]; 6] {
        let Self { points, manifolds, incoming, sensors, .. } = self;
        [&points.apart, &manifolds.apart, &points.sleeping.apart, &manifolds.sleeping.apart, incoming, sensors]
    }

    fn apart(&self) -> impl Iterator<Item = Pair> {
        self.lists_of_apart().into_iter().flatten().copied().chain(self.manifolds.distant.pairs())
    }

    /// Takes over a pair that has no contact, from another backend or a snapshot.
    fn receive(&mut self, pair: Pair) {
        self.has_clearances |= pair.clearance() != 0;
        if physics::is_sensing::<Scalar>(&pair) { &mut self.sensors } else { &mut self.incoming }.push(pair);
    }

    fn sorted(&self) -> PagePairs {
        let mut apart: Vec<Pair> = self.apart().collect();
        apart.sort_unstable_by_key(Pair::key);
        PagePairs { apart, points: self.points.sorted_contacts(), manifolds: self.manifolds.sorted_contacts() }
    }

    fn pairs(&self) -> impl Iterator<Item = Pair> {
        let contacts =
            self.points.all_contacts().map(Stored::pair).chain(self.manifolds.all_contacts().map(Stored::pair));
        contacts.chain(self.apart())
    }

    fn totals(&self) -> Totals {
        Totals {
            apart: self.lists_of_apart().iter().map(|pairs| pairs.len()).sum::<usize>() + self.manifolds.distant.len(),
            points: self.points.contact_count(),
            manifolds: self.manifolds.contact_count(),
            unsolved_touching: self.points.unsolved_touching() + self.manifolds.unsolved_touching(),
        }
    }

    pub fn has_awake_pairs(&self) -> bool {
        self.points.near_pairs() + self.manifolds.near_pairs() != 0 || self.manifolds.distant.len() != 0
    }
}

#[derive(Default)]
pub struct Pages {
    /// The pages that a step must look at.
    pub busy: Vec<Page>,
    /// By page number, its index in `busy`, or `NONE`.
    places: Vec<u32>,
    /// By number, the other pages that have any pairs.
    resting: HashMap<usize, Page>,
    resting_totals: Totals,
    /// By page number, the resting pages that may have pairs with its colliders.
    partners: HashMap<usize, BTreeSet<usize>>,
    /// Whether some page's index in `busy` has changed, until the solver has taken note.
    pub have_moved: bool,
    had_clearances: bool,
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
        cache.apart().for_each(|pair| pages.of(pair.a).receive(pair));
        cache.points().for_each(|point| pages.of(point.contact.collider_a).points.begin(point));
        cache.manifolds().for_each(|each| pages.of(each.contact.collider_a).manifolds.begin(each));
        pages.busy.iter_mut().for_each(|page| page.has_times_of_impact = true);
        pages
    }

    fn all(&self) -> impl Iterator<Item = &Page> {
        self.busy.iter().chain(self.resting.values())
    }

    pub fn to_cache(&self, fat_aabbs: Vec<Aabb>) -> ContactCache {
        let mut pages: Vec<&Page> = self.all().collect();
        pages.sort_unstable_by_key(|page| page.number);
        let apart = pages.iter().flat_map(|page| page.apart()).collect();
        let points = pages.iter().flat_map(|page| page.points.all_contacts()).copied().collect();
        let manifolds: Vec<_> = pages.iter().flat_map(|page| page.manifolds.all_contacts()).copied().collect();
        ContactCache::new(fat_aabbs, apart, points, &manifolds)
    }

    /// The contacts that are `wanted`, and no other pairs.
    pub fn contacts_where(&self, wanted: &dyn Fn(&physics::Contact) -> bool) -> ContactCache {
        let points = self.all().flat_map(|page| page.points.all_contacts()).filter(|each| wanted(&each.contact));
        let manifolds = self.all().flat_map(|page| page.manifolds.all_contacts()).filter(|each| wanted(&each.contact));
        ContactCache::new(Vec::new(), Vec::new(), points.copied().collect(), &manifolds.copied().collect::<Vec<_>>())
    }

    fn get(&self, number: usize) -> Option<&Page> {
        let place = self.places.get(number).filter(|place| **place != NONE);
        place.map(|place| &self.busy[*place as usize]).or_else(|| self.resting.get(&number))
    }

    pub fn numbers(&self) -> impl Iterator<Item = usize> {
        self.all().map(|page| page.number)
    }

    pub fn busy_numbers(&self) -> impl Iterator<Item = usize> {
        self.busy.iter().map(|page| page.number)
    }

    /// A copy of a page's pairs, for a snapshot.
    pub fn sorted(&self, number: usize) -> Option<PagePairs> {
        self.get(number).map(Page::sorted)
    }

    pub fn contacts_of(&self, number: usize) -> impl Iterator<Item = &Contact> {
        self.get(number).into_iter().flat_map(|page| {
            page.points.all_contacts().map(Stored::contact).chain(page.manifolds.all_contacts().map(Stored::contact))
        })
    }

    /// Gives a page these pairs in place of its own. It becomes busy, unless it rests with just those.
    pub fn rewind(&mut self, number: usize, target: Option<&PagePairs>) {
        let none = PagePairs::default();
        let is_same = |page: &Page| page.sorted().has_bits_of(target.unwrap_or(&none));
        if self.resting.get(&number).is_some_and(is_same) || (target.is_none() && self.get(number).is_none()) {
            return;
        }
        let PagePairs { apart, points, manifolds } = target.unwrap_or(&none);
        let page = self.of((number * COLLIDERS_PER_PAGE) as u32);
        page.points.refill(points);
        page.manifolds.refill(manifolds);
        page.incoming.clear();
        page.sensors.clear();
        apart.iter().for_each(|pair| page.receive(*pair));
        page.has_times_of_impact = true;
        self.have_moved = true;
    }

    /// How many contacts touch, of those in no sleeping set. None of them may be idle.
    pub fn awake_touching(&self) -> usize {
        self.busy.iter().map(|page| page.points.awake_touching() + page.manifolds.awake_touching()).sum()
    }

    /// The page for pairs whose first collider is `collider`. It becomes busy.
    #[inline]
    pub fn of(&mut self, collider: u32) -> &mut Page {
        let number = collider as usize / COLLIDERS_PER_PAGE;
        if self.places.get(number).is_none_or(|place| *place == NONE) {
            self.make_busy(number);
        }
        &mut self.busy[self.places[number] as usize]
    }

    fn make_busy(&mut self, number: usize) {
        let page = self.resting.remove(&number).unwrap_or_else(|| Page { number, ..Page::default() });
        self.resting_totals = self.resting_totals.combined(page.totals(), |all, own| all - own);
        self.places.resize(self.places.len().max(number + 1), NONE);
        self.places[number] = self.busy.len() as u32;
        self.busy.push(page);
    }

    /// Takes out of the sleeping sets the pairs that have an awake collider. `roused` is the pages in which a collider
    /// has become awake since the last call.
    pub fn activate(&mut self, roused: &[usize], activities: &[Activity]) {
        if roused.is_empty() {
            return;
        }
        for &own in roused {
            for number in self.partners.remove(&own).into_iter().flatten().chain([own]) {
                if self.resting.contains_key(&number) {
                    self.make_busy(number);
                }
            }
        }
        self.busy.par_iter_mut().with_min_len(least_per_task(self.threaded)).for_each(|page| {
            page.points.activate(activities);
            page.manifolds.activate(activities);
        });
    }

    /// Ends a step: lets the pages rest that have nothing awake, and puts the others in order.
    pub fn rest(&mut self, activities: &[Activity]) {
        let can_rest = |page: &Page| {
            !page.has_awake_pairs() && !page.sensors.iter().any(|pair| has_awake(activities, [pair.a, pair.b]))
        };
        if !self.busy.iter().any(can_rest) && self.busy.is_sorted_by_key(|page| page.number) {
            return;
        }
        self.had_clearances = self.have_clearances();
        for page in self.busy.extract_if(.., |page| can_rest(page)) {
            self.places[page.number] = NONE;
            let mut partners: Vec<usize> = page.pairs().map(|pair| pair.b as usize / COLLIDERS_PER_PAGE).collect();
            if partners.is_empty() {
                continue;
            }
            partners.sort_unstable();
            partners.dedup();
            partners.into_iter().for_each(|other| _ = self.partners.entry(other).or_default().insert(page.number));
            self.resting_totals = self.resting_totals.combined(page.totals(), |all, own| all + own);
            self.resting.insert(page.number, page);
        }
        self.busy.sort_by_cached_key(|page| page.number);
        (0..).zip(&self.busy).for_each(|(place, page)| self.places[page.number] = place);
        self.have_moved = true;
    }

    pub fn have_clearances(&self) -> bool {
        self.had_clearances || self.busy.iter().any(|page| page.has_clearances)
    }

    fn totals(&self) -> Totals {
        self.busy.iter().fold(self.resting_totals, |all, page| all.combined(page.totals(), |all, own| all + own))
    }

    /// How many of the contacts that are asleep or idle touch.
    pub fn unsolved_touching(&self) -> usize {
        self.totals().unsolved_touching
    }

    /// Roughly, the pairs that a step must work on.
    pub fn busy_pairs(&self) -> usize {
        self.busy.iter().map(|page| page.points.near_pairs() + page.manifolds.near_pairs()).sum()
    }

    /// The contacts that ended in this step, until graph colouring drains them.
    pub fn ended_contacts(&self) -> impl Iterator<Item = &Contact> {
        self.busy.iter().flat_map(|page| page.points.ended.iter().chain(&page.manifolds.ended))
    }

    /// The contacts that are in no sleeping set.
    pub fn awake_contacts(&self) -> impl Iterator<Item = &Contact> {
        self.busy.iter().flat_map(|page| {
            page.points.contacts.iter().map(Stored::contact).chain(page.manifolds.contacts.iter().map(Stored::contact))
        })
    }

    pub fn counts(&self) -> ContactCounts {
        let Totals { apart, points, manifolds, .. } = self.totals();
        ContactCounts { pairs: (apart + points + manifolds) as u32, points: points as u32, manifolds: manifolds as u32 }
    }

    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        self.all().flat_map(Page::pairs)
    }
}
