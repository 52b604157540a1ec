//! Brings each page's contacts up to date, in place.

mod convexes;
mod cuboids;
mod spheres;
mod swift;

use std::cell::RefCell;

use rayon::prelude::*;

use super::broad_phase::Colliders;
use super::least_per_task;
use super::pages::{NEW_PAIR, Page, Pages, Shelf, Stored};
use crate::physics::{self, BOUNDS_KEPT, BOUNDS_RESET, Contact, Pair, SENSED, SENSOR_BOUNDS, Step, UNSENSED};
use crate::simd::{Lanes, Scalar, each_lane, first_lanes, gather, lane_words, words_from};

/// Indices into a shelf, gathered while it is read and acted on afterwards.
#[derive(Default)]
struct Lists {
    ended_contacts: Vec<u32>,
    ended_apart: Vec<u32>,
    undecided_contacts: Vec<u32>,
    undecided_apart: Vec<u32>,
    /// Those that are undecided, and not two cuboids.
    convex_contacts: Vec<u32>,
    convex_apart: Vec<u32>,
}

thread_local! {
    static LISTS: RefCell<Lists> = RefCell::default();
}

pub fn update_contacts<L: Lanes>(pages: &mut Pages, colliders: &Colliders, step: &Step, any_asleep: bool) {
    pages.pages.par_iter_mut().with_min_len(least_per_task(pages.threaded)).for_each(|page| {
        swift::forget_arrivals(page);
        if colliders.any_changed {
            let ended = page.sensors.extract_if(.., |pair| !colliders.keep(pair)).filter(|pair| pair.contact == SENSED);
            page.notices.extend(ended.map(|pair| physics::parting(step, pair.a, pair.b)));
        }
        shelve_arrivals(page, colliders);
        if any_asleep {
            page.points.retire(colliders.activities);
            page.patches.retire(colliders.activities);
        }
        if page.points.is_bare() && page.patches.is_bare() {
            return;
        }
        let swept = colliders.any_swift.then(|| swift::sweep(page, colliders));
        LISTS.with_borrow_mut(|lists| {
            spheres::update::<L>(&mut page.points, colliders, lists);
            lists.remove_ended(&mut page.points);
            cuboids::update::<L>(&mut page.patches, colliders, lists);
            convexes::update(&mut page.patches, colliders, lists);
            lists.remove_ended(&mut page.patches);
        });
        swept.into_iter().flatten().for_each(|(pair, arrival)| swift::collide(page, colliders, pair, arrival));
    });
}

fn shelve_arrivals(page: &mut Page, colliders: &Colliders) {
    for pair in page.arrivals.drain(..) {
        let (a, b) = (pair.a as usize, pair.b as usize);
        if pair.contact == NEW_PAIR && (colliders.bounds[a].kind | colliders.bounds[b].kind) & SENSOR_BOUNDS != 0 {
            page.sensors.push(Pair { contact: UNSENSED, ..pair });
        } else if physics::meet_in_a_point::<Scalar>(&colliders.placed[a], &colliders.placed[b]) {
            page.points.apart.push(pair);
        } else {
            page.patches.apart.push(pair);
        }
    }
}

impl Lists {
    fn remove_ended<T: Stored>(&mut self, shelf: &mut Shelf<T>) {
        // From the back, so that what takes an element's place is never itself due to go.
        self.ended_contacts.sort();
        self.ended_contacts.drain(..).rev().for_each(|index| shelf.end(index as usize));
        self.ended_apart.sort();
        for index in self.ended_apart.drain(..).rev() {
            shelf.apart.swap_remove(index as usize);
        }
    }
}

/// A pair in each lane.
struct Keys<L: Lanes> {
    a: L::U,
    b: L::U,
    /// The lanes that hold a pair of this step.
    alive: u32,
}

impl<L: Lanes> Keys<L> {
    /// Lanes past `count` must repeat an earlier one.
    #[inline(always)]
    fn new(a: L::U, b: L::U, count: usize) -> Self {
        Self { a, b, alive: first_lanes::<L>(count) }
    }

    /// The first pairs of `pairs`, and the lanes of those that are new.
    #[inline(always)]
    fn of_apart(pairs: &mut [Pair]) -> (Self, u32) {
        let pair = |lane: usize| &pairs[lane.min(pairs.len() - 1)];
        let keys = Self::new(words_from::<L>(|lane| pair(lane).a), words_from::<L>(|lane| pair(lane).b), pairs.len());
        let marks = words_from::<L>(|lane| pair(lane).contact);
        let new = L::bits(L::equal_words(marks, L::splat_word(NEW_PAIR))) & keys.alive;
        each_lane(new).for_each(|lane| pairs[lane].contact = physics::NONE);
        (keys, new)
    }

    /// Lists the pairs that this step's bounds have ended, counting from `first`.
    #[inline(always)]
    fn drop_ended(&mut self, colliders: &Colliders, new: u32, first: usize, ended: &mut Vec<u32>) {
        if !colliders.any_changed {
            return;
        }
        let (a, b) = (lane_words::<L>(&self.a), lane_words::<L>(&self.b));
        let changes =
            words_from::<L>(|lane| (colliders.changes[a[lane] as usize] | colliders.changes[b[lane] as usize]).into());
        if L::any(L::not(L::equal_words(changes, L::splat_word(BOUNDS_KEPT)))) {
            let meet = physics::is_pair(
                &gather::<L, _>(colliders.bounds, &self.a),
                &gather::<L, _>(colliders.bounds, &self.b),
            );
            let survivors = L::bits(L::and(meet, L::less_words(changes, L::splat_word(BOUNDS_RESET)))) | new;
            list(ended, first, self.alive & !survivors);
            self.alive &= survivors;
        }
    }

    /// The same for pairs with triangles that are no longer near, among the given lanes.
    #[inline(never)]
    fn drop_triangles(
        &mut self,
        colliders: &Colliders,
        lanes: u32,
        triangles: &L::U,
        first: usize,
        ended: &mut Vec<u32>,
    ) {
        for lane in each_lane(lanes & self.alive) {
            let [a, b, triangle] = [&self.a, &self.b, triangles].map(|words| lane_words::<L>(words)[lane] as usize);
            let moved = colliders.changes[a] | colliders.changes[b] != 0;
            if moved
                && !physics::keeps_triangle(
                    colliders.geometry,
                    &colliders.placed[b],
                    &colliders.bounds[a],
                    triangle as u32,
                )
            {
                ended.push((first + lane) as u32);
                self.alive &= !(1 << lane);
            }
        }
    }
}

#[inline(always)]
fn list(indices: &mut Vec<u32>, first: usize, lanes: u32) {
    indices.extend(each_lane(lanes).map(|lane| (first + lane) as u32));
}

fn first_contact(pair: &Pair, colliders: &Colliders) -> Contact {
    contact_arriving(pair, colliders, physics::NO_ARRIVAL)
}

fn contact_arriving(pair: &Pair, colliders: &Colliders, arrival: u32) -> Contact {
    let (a, b) = (&colliders.described[pair.a as usize], &colliders.described[pair.b as usize]);
    physics::new_contact::<Scalar>(pair.a, a, pair.b, b, arrival)
}
