//! Pairs that move too fast for speculative contacts alone and need a time of impact.

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::convexes::{self, Test, sort_by_shapes};
use super::{Colliders, Placed, Survivors, contact_at_toi};
use crate::cpu::contact_list::ContactList;
use crate::cpu::least_per_task;
use crate::cpu::pages::Page;
use crate::cpu::stored::Stored;
use crate::physics::{
    self, Approach, Manifold, ManifoldCollision, ManifoldContact, NEAR_MISS, NO_TOI, Pair, PairState, PointContact,
    PointManifold, Trajectory, WorldCollider,
};
use crate::simd::{
    Lanes, Scalar, each_lane, extract, first_lanes, gather, lane_words, mask_of, vectorized, words_from,
};

pub fn forget_times_of_impact(page: &mut Page) {
    if std::mem::take(&mut page.has_times_of_impact) {
        let points = page.points.contacts.iter_mut().map(Stored::contact_mut);
        points
            .chain(page.manifolds.contacts.iter_mut().map(Stored::contact_mut))
            .for_each(|contact| *contact = physics::carried_over(contact));
    }
}

/// A pair that has no contact, with its time of impact or a near miss.
pub type FastPair = (Pair, u32);

/// Removes the pairs that have a time of impact or a near miss, ends their contacts, and returns them.
pub fn take_fast_pairs<L: Lanes>(
    page: &mut Page,
    colliders: &Colliders,
    survivors: &mut Survivors,
    threaded: bool,
) -> Vec<FastPair> {
    let mut fast_pairs = Vec::new();
    take_from_list::<L, _>(&mut page.points, colliders, survivors, &mut fast_pairs, threaded);
    take_from_list::<L, _>(&mut page.manifolds, colliders, survivors, &mut fast_pairs, threaded);
    fast_pairs
}

fn take_from_list<L: Lanes, T: Stored>(
    list: &mut ContactList<T>,
    colliders: &Colliders,
    survivors: &mut Survivors,
    fast_pairs: &mut Vec<FastPair>,
    threaded: bool,
) {
    // Places are counted through the pairs that are apart, and then the contacts.
    let pairs = list.apart.iter().copied().chain(list.contacts.iter().map(Stored::pair));
    let mut candidates: Vec<_> =
        pairs.zip(0..).filter(|(pair, _)| physics::is_fast_pair(colliders.activities, pair)).collect();
    if candidates.is_empty() {
        return;
    }
    let apart = list.apart.len();
    // First, since a pair that has ended may name geometry that is gone.
    candidates.retain(|(pair, _)| pair.state() == PairState::New || survivors.has(colliders, pair));
    candidates = candidates
        .chunks(L::WIDTH)
        .flat_map(|chunk| each_lane(lanes_needing_toi::<L>(chunk, colliders)).map(move |lane| chunk[lane]))
        .collect();
    sort_by_shapes(&mut candidates, colliders, |(pair, _)| *pair);
    let mut taken = Vec::new();
    // One fast body on a fine mesh can give its page most of a step's work.
    let chunks = candidates.par_chunks(L::WIDTH).with_min_len(least_per_task(threaded).max(2));
    let all_times: Vec<L::U> = chunks.map(|chunk| times_of_impact::<L>(chunk, colliders)).collect();
    for (chunk, times) in candidates.chunks(L::WIDTH).zip(all_times) {
        for ((pair, place), &toi) in chunk.iter().zip(lane_words::<L>(&times)).filter(|(_, toi)| **toi != NO_TOI) {
            fast_pairs.push((Pair::apart(pair.a, pair.b, pair.axis), toi));
            taken.push(*place);
        }
    }
    taken.sort_unstable();
    for place in taken.into_iter().rev() {
        match place.checked_sub(apart) {
            Some(index) => list.end(index),
            None => _ = list.apart.swap_remove(place),
        }
    }
}

/// The arguments of a search for a time of impact, for a pair in each lane.
struct Motions<L: Lanes> {
    colliders: [WorldCollider<L>; 2],
    trajectories: [Trajectory<L>; 2],
    axes: L::U,
}

impl<L: Lanes> Motions<L> {
    #[inline(always)]
    fn of(chunk: &[Placed], colliders: &Colliders) -> Self {
        let pair = |lane: usize| &chunk[lane.min(chunk.len() - 1)].0;
        let (a, b) = (words_from::<L>(|lane| pair(lane).a), words_from::<L>(|lane| pair(lane).b));
        Self {
            colliders: [gather::<L, _>(colliders.world, &a), gather::<L, _>(colliders.world, &b)],
            trajectories: [gather::<L, _>(colliders.trajectories, &a), gather::<L, _>(colliders.trajectories, &b)],
            axes: words_from::<L>(|lane| pair(lane).axis),
        }
    }
}

/// The lanes whose pairs are fast, and may meet in this step.
#[inline(never)]
pub fn lanes_needing_toi<L: Lanes>(chunk: &[Placed], colliders: &Colliders) -> u32 {
    let is_fast = |(pair, _): &Placed| u32::from(physics::is_fast_pair(colliders.activities, pair));
    let fast = chunk.iter().rfold(0, |lanes, each| lanes << 1 | is_fast(each));
    if fast == 0 {
        return 0;
    }
    vectorized!(L, {
        let Motions { colliders: [a, b], trajectories: [of_a, of_b], axes } = Motions::<L>::of(chunk, colliders);
        let active = mask_of::<L>(fast);
        L::bits(physics::needs_toi_in_lanes(colliders.geometry, active, &a, &of_a, &b, &of_b, axes)) & fast
    })
}

#[inline(never)]
fn times_of_impact<L: Lanes>(chunk: &[Placed], colliders: &Colliders) -> L::U {
    vectorized!(L, {
        let Motions { colliders: [a, b], trajectories: [of_a, of_b], axes } = Motions::<L>::of(chunk, colliders);
        let active = mask_of::<L>(first_lanes::<L>(chunk.len()));
        physics::toi_between_in_lanes(colliders.geometry, active, &a, &of_a, &b, &of_b, axes)
    })
}

/// Returns fast pairs to their contact lists, with the contacts that they have at their times of impact.
pub fn collide<L: Lanes>(page: &mut Page, colliders: &Colliders, fast_pairs: Vec<FastPair>) {
    let mut convex_tests = Vec::new();
    for (pair, toi) in fast_pairs {
        page.has_times_of_impact = true;
        let [a, b] = [pair.a, pair.b].map(|slot| &colliders.world[slot as usize]);
        if physics::is_sphere_pair::<Scalar>(a, b) {
            collide_sphere(&mut page.points, colliders, (pair, toi));
        } else if toi == NEAR_MISS {
            page.manifolds.apart.push(pair);
        } else if physics::are_cuboids(a, b) {
            let [a, b] = [pair.a, pair.b].map(|slot| colliders.at_time_of_impact(slot, toi));
            let Approach { margin, had_contact, .. } = colliders.approach(&pair, [0.0; 3]);
            let pose = physics::relative_pose(&a, &b);
            let found = physics::collide_boxes(&pose, a.half_extents, b.half_extents, margin, had_contact);
            store_manifold(&mut page.manifolds, colliders, (pair, toi), &found);
        } else {
            convex_tests.push(((pair, toi), [pair.a, pair.b].map(|slot| colliders.at_time_of_impact(slot, toi))));
        }
    }
    for tests in convex_tests.chunks(L::WIDTH) {
        let mut found = Zeroable::zeroed();
        let timed = tests.iter().map(|((pair, _), shapes)| Test {
            pair: *pair,
            shapes: shapes.each_ref(),
            last_normal: [0.0; 3],
        });
        convexes::collide::<L>(timed, colliders, &mut found);
        for (lane, (fast_pair, _)) in tests.iter().enumerate() {
            store_manifold(&mut page.manifolds, colliders, *fast_pair, &extract::<L, _>(&found, lane));
        }
        page.has_clearances = true;
    }
}

fn collide_sphere(list: &mut ContactList<PointContact>, colliders: &Colliders, (pair, toi): FastPair) {
    let [a, b] = [pair.a, pair.b].map(|slot| colliders.at_time_of_impact(slot, toi));
    let [x, y, z, separation] = physics::collide_sphere(&a, &b);
    if toi == NEAR_MISS || separation >= physics::SPECULATIVE_DISTANCE {
        return list.apart.push(pair);
    }
    let manifold = PointManifold { normal: [x, y, z], separation, ..Zeroable::zeroed() };
    list.begin(PointContact { contact: contact_at_toi(&pair, colliders, toi), manifold });
}

fn store_manifold(
    list: &mut ContactList<ManifoldContact>,
    colliders: &Colliders,
    (pair, toi): FastPair,
    found: &ManifoldCollision,
) {
    if physics::point_count::<Scalar>(&found.origin) == 0 {
        return list.apart.push(convexes::left_apart(pair, found));
    }
    let manifold = Manifold { origin: found.origin, points: found.points, impulses: Zeroable::zeroed() };
    list.begin(ManifoldContact { contact: contact_at_toi(&pair, colliders, toi), manifold });
}
