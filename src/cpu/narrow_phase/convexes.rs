//! Pairs that need the general convex test. They are sorted by their shapes, so that lanes do like work.

use bytemuck::Zeroable;

use super::{Colliders, Lists, first_contact};
use crate::cpu::contact_list::ContactList;
use crate::physics::{
    self, Approach, Manifold, ManifoldCollision, ManifoldContact, NO_TOI, Pair, PairState, SPECULATIVE_DISTANCE,
    ShapeType, WorldCollider,
};
use crate::simd::{
    LaneRefs, Lanes, MAX_WIDTH, Scalar, extract, first_lanes, gather, insert, lane_floats, mask_of, vectorized,
    words_from,
};

/// A pair that awaits its full test.
#[derive(Clone, Copy)]
pub struct Test {
    pub pair: Pair,
    pub toi: u32,
    /// The normal of its manifold, or zero.
    pub last_normal: [f32; 3],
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

/// Orders items by the shapes of their pairs, with a counting sort.
pub fn sort_by_shapes<T: Copy>(items: &mut [T], colliders: &Colliders, pair_of: impl Fn(&T) -> Pair) {
    const SHAPES: usize = ShapeType::ALL.len();
    let shape = |slot: u32| physics::shape_of::<Scalar>(colliders.world[slot as usize].shape) as usize;
    let key = |Pair { a, b, .. }| shape(a) * SHAPES + shape(b);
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
        let tests = tests.map(|old| Test { pair: old.pair(), toi: NO_TOI, last_normal: old.manifold.origin.normal });
        collide::<L>(tests, colliders, &mut all_found);
        for (lane, &index) in indices.iter().enumerate() {
            let mut found = extract::<L, ManifoldCollision>(&all_found, lane);
            let pair = list.contacts[index as usize].pair();
            if physics::point_count::<Scalar>(&found.origin) == 0 {
                list.apart.push(left_apart(pair, &found));
                lists.ended_contacts.push(index);
                continue;
            }
            let manifold = &mut list.contacts[index as usize].manifold;
            let [a, b] = [pair.a, pair.b].map(|slot| &colliders.world[slot as usize]);
            physics::keep_points(&mut found, manifold, a, b);
            let ManifoldCollision { origin, points, .. } = found;
            *manifold = Manifold { origin, points, impulses: physics::inherited_impulses(manifold, &origin, &points) };
            list.update_bin(index as usize);
        }
    }
    lists.convex_contacts.clear();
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
        let test = |index: &u32| Test { pair: list.apart[*index as usize], toi: NO_TOI, last_normal: [0.0; 3] };
        collide::<L>(indices.iter().map(test), colliders, &mut all_found);
        for (lane, &index) in indices.iter().enumerate() {
            let found = extract::<L, ManifoldCollision>(&all_found, lane);
            let pair = list.apart[index as usize];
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
pub fn collide<L: Lanes>(tests: impl Iterator<Item = Test>, colliders: &Colliders, found: &mut ManifoldCollision<L>) {
    let mut shapes = [[WorldCollider::zeroed(); 2]; MAX_WIDTH];
    let mut axes = [0; MAX_WIDTH];
    let mut approaches = Approach::<L>::zeroed();
    let mut count = 0;
    for Test { pair, toi, last_normal } in tests {
        shapes[count] = [pair.a, pair.b].map(|slot| colliders.at_time_of_impact(slot, toi));
        axes[count] = pair.axis;
        insert::<L, _>(&mut approaches, count, &colliders.approach(&pair, last_normal));
        count += 1;
    }
    collide_shapes::<L>(colliders, &shapes[..count], &axes, &approaches, found);
}

#[inline(never)]
fn collide_shapes<L: Lanes>(
    colliders: &Colliders,
    shapes: &[[WorldCollider; 2]],
    axes: &[u32; MAX_WIDTH],
    approaches: &Approach<L>,
    found: &mut ManifoldCollision<L>,
) {
    vectorized!(L, {
        let a = LaneRefs::<L, WorldCollider, _>::new(|lane| &shapes[lane.min(shapes.len() - 1)][0]).load();
        let b = LaneRefs::<L, WorldCollider, _>::new(|lane| &shapes[lane.min(shapes.len() - 1)][1]).load();
        let (active, axes) = (mask_of::<L>(first_lanes::<L>(shapes.len())), words_from::<L>(|lane| axes[lane]));
        *found = physics::collide_convex_in_lanes(colliders.geometry, active, &a, &b, axes, approaches);
    });
}
