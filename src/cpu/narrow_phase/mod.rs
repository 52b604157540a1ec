//! The narrow phase: brings each page's contacts up to date, in place.

mod convexes;
mod cuboids;
mod distant;
mod fast;
mod landings;
mod marks;
mod materials;
mod seams;
mod spheres;
mod supports;
mod surfaces;
mod survivors;

use std::cell::Cell;

pub use marks::mark_surfaces;
pub use materials::apply_materials;
use rayon::prelude::*;
pub use supports::elect_supports;
use survivors::Survivors;

use super::broad_phase::Colliders;
use super::contact_list::ContactList;
use super::least_per_task;
use super::pages::{Page, Pages};
use crate::cpu::stored::Stored;
use crate::physics::{self, AabbChange, Contact, Pair, PairState, Step};
use crate::simd::{Lanes, Scalar, each_lane, first_lanes, gather, lane_words, prefetch_run, words_from};

/// In pairs.
const PREFETCH_DISTANCE: usize = 16;

/// A pair, and its place in the list that it was copied from.
type Placed = (Pair, usize);

/// Indices into a contact list, gathered while it is read and acted on afterwards.
#[derive(Default)]
struct Lists {
    ended_contacts: Vec<u32>,
    ended_apart: Vec<u32>,
    undecided_contacts: Vec<u32>,
    undecided_apart: Vec<u32>,
    /// The undecided contacts that are not between two cuboids.
    convex_contacts: Vec<u32>,
    convex_apart: Vec<u32>,
    /// Pairs whose clearance has run out, each with its place in its patch.
    due: Vec<Placed>,
    survivors: Survivors,
}

thread_local! {
    /// A task takes these out, since its thread may begin another page while it waits for help.
    static LISTS: Cell<Option<Box<Lists>>> = Cell::default();
}

pub fn update_contacts<L: Lanes>(pages: &mut Pages, colliders: &Colliders, step: &Step, any_asleep: bool) {
    pages.busy.par_iter_mut().with_min_len(least_per_task(pages.threaded)).with_max_len(1).for_each(|page| {
        fast::forget_times_of_impact(page);
        if colliders.any_changed {
            page.ended_sensors.extend(page.sensors.extract_if(.., |pair| !colliders.keep(pair)));
            let ended = page.ended_sensors.iter().filter(|pair| pair.state() == PairState::SensorOverlap);
            page.events.extend(ended.map(|pair| physics::touch_ended(step, pair.a, pair.b)));
        }
        distribute_incoming(page, colliders);
        if any_asleep {
            page.points.deactivate(colliders.activities);
            page.manifolds.deactivate(colliders.activities);
        }
        if !page.has_awake_pairs() {
            return;
        }
        let mut lists = LISTS.take().unwrap_or_default();
        collide_page::<L>(page, colliders, &mut lists, pages.threaded);
        LISTS.set(Some(lists));
    });
}

fn collide_page<L: Lanes>(page: &mut Page, colliders: &Colliders, lists: &mut Lists, threaded: bool) {
    lists.survivors.forget();
    if page.has_clearances {
        distant::update::<L>(&mut page.manifolds, colliders, lists);
    }
    let mut fast_pairs = Vec::new();
    if colliders.any_fast {
        fast_pairs = fast::take_fast_pairs::<L>(page, colliders, &mut lists.survivors, threaded);
    }
    spheres::update::<L>(&mut page.points, colliders, lists);
    lists.remove_ended(&mut page.points);
    cuboids::update::<L>(&mut page.manifolds, colliders, lists);
    page.has_clearances |= convexes::update::<L>(&mut page.manifolds, colliders, lists);
    lists.remove_ended(&mut page.manifolds);
    fast::collide::<L>(page, colliders, fast_pairs);
}

fn distribute_incoming(page: &mut Page, colliders: &Colliders) {
    for pair in page.incoming.drain(..) {
        let (a, b) = (pair.a as usize, pair.b as usize);
        if physics::is_sensing::<Scalar>(&pair) {
            page.sensors.push(pair);
        } else if physics::is_sphere_pair::<Scalar>(&colliders.world[a], &colliders.world[b]) {
            page.points.apart.push(pair);
        } else {
            page.manifolds.apart.push(pair);
        }
    }
}

impl Lists {
    fn remove_ended<T: Stored>(&mut self, list: &mut ContactList<T>) {
        // From the back, so that what takes an element's place is never itself due to go.
        self.ended_contacts.sort();
        self.ended_contacts.drain(..).rev().for_each(|index| list.end(index as usize));
        self.ended_apart.sort();
        for index in self.ended_apart.drain(..).rev() {
            list.apart.swap_remove(index as usize);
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

    /// Loads the first `L::WIDTH` pairs. Also returns the lanes of the new pairs, and clears their mark.
    #[inline(always)]
    fn of_apart(pairs: &mut [Pair]) -> (Self, u32) {
        let pair = |lane: usize| &pairs[lane.min(pairs.len() - 1)];
        let keys = Self::new(words_from::<L>(|lane| pair(lane).a), words_from::<L>(|lane| pair(lane).b), pairs.len());
        let marks = words_from::<L>(|lane| pair(lane).state_and_contact);
        let new = L::bits(L::equal_words(marks, L::splat_word(PairState::New.word()))) & keys.alive;
        each_lane(new).for_each(|lane| pairs[lane] = pairs[lane].with_state(PairState::Apart, 0));
        (keys, new)
    }

    /// Drops the pairs that this step's fat AABBs have ended, and lists their indices. Lane 0 has index `first`.
    #[inline(always)]
    fn drop_ended(&mut self, colliders: &Colliders, new: u32, first: usize, ended: &mut Vec<u32>) {
        if !colliders.any_changed {
            return;
        }
        let (a, b) = (lane_words::<L>(&self.a), lane_words::<L>(&self.b));
        let aabb_changes = words_from::<L>(|lane| {
            (colliders.aabb_changes[a[lane] as usize] | colliders.aabb_changes[b[lane] as usize]).word()
        });
        if L::any(L::not(L::equal_words(aabb_changes, L::splat_word(AabbChange::empty().word())))) {
            let outlasts = physics::outlasts(
                aabb_changes,
                &gather::<L, _>(colliders.fat_aabbs, &self.a),
                &gather::<L, _>(colliders.fat_aabbs, &self.b),
            );
            let survivors = L::bits(outlasts) | new;
            push_lanes(ended, first, self.alive & !survivors);
            self.alive &= survivors;
        }
    }

    /// Drops and lists the pairs among `lanes` whose triangle has left the other collider's fat AABB.
    #[inline(never)]
    fn drop_triangles(
        &mut self,
        colliders: &Colliders,
        lanes: u32,
        triangles: &L::U,
        first: usize,
        survivors: &mut Survivors,
        ended: &mut Vec<u32>,
    ) {
        if !colliders.any_changed {
            return;
        }
        for lane in each_lane(lanes & self.alive) {
            let [a, b, triangle] = [&self.a, &self.b, triangles].map(|words| lane_words::<L>(words)[lane]);
            if !survivors.has(colliders, &Pair::apart(a, b, triangle)) {
                ended.push((first + lane) as u32);
                self.alive &= !(1 << lane);
            }
        }
    }
}

/// Starts to bring in the contacts that come a few groups after `first`, and the second colliders of nearer ones.
#[inline(always)]
fn look_ahead<L: Lanes, T: Stored>(contacts: &[T], first: usize, colliders: &Colliders) {
    if colliders.are_many() {
        prefetch_run::<L, T>(contacts, first + 2 * PREFETCH_DISTANCE);
        let nearer = contacts.iter().skip(first + PREFETCH_DISTANCE).take(L::WIDTH);
        nearer.for_each(|each| colliders.prefetch(each.contact().collider_b));
    }
}

#[inline(always)]
fn look_ahead_apart<L: Lanes>(pairs: &[Pair], first: usize, colliders: &Colliders) {
    if colliders.are_many() {
        pairs.iter().skip(first + PREFETCH_DISTANCE).take(L::WIDTH).for_each(|pair| colliders.prefetch(pair.b));
    }
}

#[inline(always)]
fn push_lanes(indices: &mut Vec<u32>, first: usize, lanes: u32) {
    indices.extend(each_lane(lanes).map(|lane| (first + lane) as u32));
}

fn first_contact(pair: &Pair, colliders: &Colliders) -> Contact {
    contact_at_toi(pair, colliders, physics::NO_TOI)
}

fn contact_at_toi(pair: &Pair, colliders: &Colliders, toi: u32) -> Contact {
    let (a, b) = (&colliders.described[pair.a as usize], &colliders.described[pair.b as usize]);
    physics::new_contact::<Scalar>(pair.a, a, pair.b, b, toi)
}
