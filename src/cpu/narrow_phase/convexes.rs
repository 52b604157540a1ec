//! Pairs that need the general convex test. They are sorted by their shapes, so that lanes do like work.

use std::mem::offset_of;

use bytemuck::Zeroable;

use super::{Colliders, Lists, first_contact};
use crate::cpu::contact_list::ContactList;
use crate::physics::{
    self, Approach, Contact, Manifold, ManifoldCollision, ManifoldContact, Pair, PairState, SPECULATIVE_DISTANCE,
    ShapeType, WorldCollider,
};
use crate::simd::{
    LaneRefs, Lanes, MAX_WIDTH, Scalar, cells, extract, first_lanes, gather, insert, lane_floats, mask_of, vectorized,
    words_from,
};

/// A pair that awaits its full test.
#[derive(Clone, Copy)]
pub struct Test<'a> {
    pub pair: Pair,
    /// Its colliders, as they stand now or at its time of impact.
    pub shapes: [&'a WorldCollider; 2],
    /// The normal of its manifold, or zero.
    pub last_normal: [f32; 3],
}

impl<'a> Test<'a> {
    fn now(pair: Pair, last_normal: [f32; 3], colliders: &Colliders<'a>) -> Self {
        Self { pair, shapes: [pair.a, pair.b].map(|slot| &colliders.world[slot as usize]), last_normal }
    }
}

/// Returns whether any pair may have been given clearance.
pub fn update<L: Lanes>(list: &mut ContactList<ManifoldContact>, colliders: &Colliders, lists: &mut Lists) -> bool {
    let has_work = !(lists.convex_contacts.is_empty() && lists.convex_apart.is_empty());
    if has_work {
        rebuild_manifolds::<L>(list, colliders, lists);
        rule_out::<L>(&mut list.apart, colliders, &mut lists.convex_apart);
        collide_apart::<L>(list, colliders, lists);
    }
    has_work
}

/// Orders items by the shapes of their pairs, with a counting sort. Crossed capsules count as a pair of their own.
pub fn sort_by_shapes<T: Copy>(items: &mut [T], colliders: &Colliders, pair_of: impl Fn(&T) -> Pair) {
    const SHAPES: usize = ShapeType::ALL.len();
    let shape = |slot: u32| physics::shape_of::<Scalar>(colliders.world[slot as usize].shape) as usize;
    let are_crossed = |a: u32, b: u32| {
        shape(a) == ShapeType::Capsule as usize
            && physics::are_crossed_capsules::<Scalar>(&colliders.world[a as usize], &colliders.world[b as usize])
    };
    // No pair has the key zero otherwise, since no collider in one lacks a shape.
    let key = |Pair { a, b, .. }| if are_crossed(a, b) { 0 } else { shape(a) * SHAPES + shape(b) };
    let keyed: Vec<(usize, T)> = items.iter().map(|item| (key(pair_of(item)), *item)).collect();
    if keyed.is_sorted_by_key(|(key, _)| *key) {
        return;
    }
    let mut cursors = [0; SHAPES * SHAPES + 1];
    keyed.iter().for_each(|(key, _)| cursors[key + 1] += 1);
    (1..cursors.len()).for_each(|key| cursors[key] += cursors[key - 1]);
    for (key, item) in keyed {
        items[cursors[key]] = item;
        cursors[key] += 1;
    }
}

fn rebuild_manifolds<L: Lanes>(list: &mut ContactList<ManifoldContact>, colliders: &Colliders, lists: &mut Lists) {
    sort_by_shapes(&mut lists.convex_contacts, colliders, |index| list.contacts[*index as usize].pair());
    let mut all_found = Zeroable::zeroed();
    for indices in lists.convex_contacts.chunks(L::WIDTH) {
        let tests = indices.iter().map(|index| &list.contacts[*index as usize]);
        let tests = tests.map(|old| Test::now(old.pair(), old.manifold.origin.normal, colliders));
        collide::<L>(tests, colliders, &mut all_found);
        let ended = renew_manifolds::<L>(&mut list.contacts, indices, colliders, &mut all_found);
        for (lane, &index) in indices.iter().enumerate() {
            if ended >> lane & 1 == 0 {
                list.update_bin(index as usize);
            } else {
                list.apart.push(left_apart(list.contacts[index as usize].pair(), &extract::<L, _>(&all_found, lane)));
                lists.ended_contacts.push(index);
            }
        }
    }
    lists.convex_contacts.clear();
}

/// Gives the contacts at `indices` the manifolds that were found, and returns the lanes that have no points.
fn renew_manifolds<L: Lanes>(
    contacts: &mut [ManifoldContact],
    indices: &[u32],
    colliders: &Colliders,
    found: &mut ManifoldCollision<L>,
) -> u32 {
    let (contacts, present) = (cells(contacts), first_lanes::<L>(indices.len()));
    let contact_in = |lane: usize| &contacts[indices[lane.min(indices.len() - 1)] as usize];
    vectorized!(L, {
        let stored = LaneRefs::<L, ManifoldContact, _>::new(contact_in);
        let ManifoldContact { contact: Contact { collider_a, collider_b, .. }, manifold: old } = stored.load();
        let (a, b) = (gather::<L, _>(colliders.world, &collider_a), gather::<L, _>(colliders.world, &collider_b));
        physics::keep_points_in_lanes(mask_of::<L>(present), found, &old, &a, &b);
        let ManifoldCollision { origin, points, .. } = *found;
        let manifold = Manifold { origin, points, impulses: physics::inherited_impulses(&old, &origin, &points) };
        let ended = L::bits(L::equal_words(physics::point_count(&origin), L::splat_word(0)));
        stored.store_part::<Manifold>(offset_of!(ManifoldContact, manifold), present & !ended, &manifold);
        ended
    })
}

/// Gives their clearance to the pairs at `indices` that a cheap test shows to be apart, and takes them off the list.
fn rule_out<L: Lanes>(pairs: &mut [Pair], colliders: &Colliders, indices: &mut Vec<u32>) {
    sort_by_shapes(indices, colliders, |index| pairs[*index as usize]);
    let has_last_axis =
        |pair: &Pair| physics::has_last_axis::<Scalar>(colliders.world[pair.b as usize].shape, pair.axis);
    let (with_axis, without): (Vec<u32>, Vec<u32>) =
        indices.drain(..).partition(|index| has_last_axis(&pairs[*index as usize]));
    vectorized!(L, {
        for (listed, have_axis) in [(&with_axis, true), (&without, false)] {
            for chunk in listed.chunks(L::WIDTH) {
                let pair = |lane: usize| &pairs[chunk[lane.min(chunk.len() - 1)] as usize];
                let a = gather::<L, _>(colliders.world, &words_from::<L>(|lane| pair(lane).a));
                let b = gather::<L, _>(colliders.world, &words_from::<L>(|lane| pair(lane).b));
                let (all, axes) = (L::splat_mask(true), words_from::<L>(|lane| pair(lane).axis));
                let gaps = if have_axis {
                    physics::last_axis_gap_in_lanes(colliders.geometry, all, &a, &b, axes)
                } else {
                    physics::rough_gap_in_lanes(colliders.geometry, all, &a, &b, axes)
                };
                for (&index, &gap) in chunk.iter().zip(lane_floats::<L>(&gaps)) {
                    let pair = &mut pairs[index as usize];
                    *pair = pair.with_state(PairState::Apart, physics::packed_clearance::<Scalar>(gap));
                    indices.extend((gap < SPECULATIVE_DISTANCE).then_some(index));
                }
            }
        }
    });
}

fn collide_apart<L: Lanes>(list: &mut ContactList<ManifoldContact>, colliders: &Colliders, lists: &mut Lists) {
    sort_by_shapes(&mut lists.convex_apart, colliders, |index| list.apart[*index as usize]);
    let mut all_found = Zeroable::zeroed();
    for indices in lists.convex_apart.chunks(L::WIDTH) {
        let test = |index: &u32| Test::now(list.apart[*index as usize], [0.0; 3], colliders);
        collide::<L>(indices.iter().map(test), colliders, &mut all_found);
        for (lane, &index) in indices.iter().enumerate() {
            let pair = list.apart[index as usize];
            let found = extract::<L, ManifoldCollision>(&all_found, lane);
            if physics::point_count::<Scalar>(&found.origin) == 0 {
                list.apart[index as usize] = left_apart(pair, &found);
                continue;
            }
            let manifold = Manifold { origin: found.origin, points: found.points, impulses: Zeroable::zeroed() };
            list.begin(ManifoldContact { contact: first_contact(&pair, colliders), manifold });
            lists.ended_apart.push(index);
        }
    }
    lists.convex_apart.clear();
}

/// A pair in which its full test has found no points.
pub fn left_apart(pair: Pair, found: &ManifoldCollision) -> Pair {
    Pair { axis: found.axis, ..pair }.with_state(PairState::Apart, found.clearance)
}

/// Runs from one to `L::WIDTH` tests into the lanes of `found`.
pub fn collide<'a, L: Lanes>(
    tests: impl Iterator<Item = Test<'a>>,
    colliders: &Colliders,
    found: &mut ManifoldCollision<L>,
) {
    let mut shapes = [[&colliders.world[0]; 2]; MAX_WIDTH];
    let mut axes = [0; MAX_WIDTH];
    let mut approaches = Approach::<L>::zeroed();
    let mut count = 0;
    for test in tests {
        (shapes[count], axes[count]) = (test.shapes, test.pair.axis);
        insert::<L, _>(&mut approaches, count, &colliders.approach(&test.pair, test.last_normal));
        count += 1;
    }
    collide_shapes::<L>(colliders, &shapes[..count], &axes, &approaches, found);
}

#[inline(never)]
fn collide_shapes<L: Lanes>(
    colliders: &Colliders,
    shapes: &[[&WorldCollider; 2]],
    axes: &[u32; MAX_WIDTH],
    approaches: &Approach<L>,
    found: &mut ManifoldCollision<L>,
) {
    vectorized!(L, {
        let a = LaneRefs::<L, WorldCollider, _>::new(|lane| shapes[lane.min(shapes.len() - 1)][0]).load();
        let b = LaneRefs::<L, WorldCollider, _>::new(|lane| shapes[lane.min(shapes.len() - 1)][1]).load();
        let (active, axes) = (mask_of::<L>(first_lanes::<L>(shapes.len())), words_from::<L>(|lane| axes[lane]));
        *found = physics::collide_convex_in_lanes(colliders.geometry, active, &a, &b, axes, approaches);
    });
}
