//! Pairs with clearance, which count down how far their colliders have drifted. Those with triangles are so many that
//! they get their next clearance in place too.

use super::convexes::sort_by_shapes;
use super::fast::lanes_needing_toi;
use super::{Colliders, Lists, Placed};
use crate::cpu::contact_list::ContactList;
use crate::cpu::distant_set::Patch;
use crate::cpu::pages::COLLIDERS_PER_PAGE;
use crate::physics::{self, ManifoldContact};
use crate::simd::{Lanes, Scalar, each_lane, first_lanes, gather, lane_words, mask_of, splat, vectorized, words_from};

/// Leaves in `apart` just the pairs that have no clearance in this step.
pub fn update<L: Lanes>(list: &mut ContactList<ManifoldContact>, colliders: &Colliders, lists: &mut Lists) {
    let (ContactList { apart, distant, .. }, Lists { due, survivors, .. }) = (list, lists);
    apart.retain(|pair| {
        match pair.clearance() {
            0 => return true,
            _ if colliders.is_with_triangle(pair) => distant.add_triangle(*pair),
            _ => distant.others.push(*pair),
        }
        false
    });
    distant.others.retain_mut(|pair| {
        let [a, b] = [pair.a, pair.b].map(|slot| slot as usize);
        *pair = physics::drifted::<Scalar>(pair, colliders.drifts[a] + colliders.drifts[b]);
        if pair.clearance() == 0 {
            apart.push(*pair);
            return false;
        }
        survivors.has(colliders, pair)
    });

    due.clear();
    vectorized!(L, {
        for patch in distant.patches.iter_mut().filter(|patch| !patch.triangles.is_empty()) {
            drop_ended::<L>(patch, colliders);
            count_down(patch, colliders, due);
        }
    });
    // This keeps each patch's pairs in their order.
    sort_by_shapes(due, colliders, |(pair, _)| *pair);
    renew_clearances::<L>(due, &mut distant.patches, colliders);
    for (pair, index) in due.iter().rev() {
        let patch = &mut distant.patches[pair.a as usize % COLLIDERS_PER_PAGE];
        if patch.clearances[*index] == 0 {
            patch.remove(*index);
            apart.push(*pair);
        }
    }
}

/// Keeps those of a patch's pairs for which `physics::survives` holds.
#[inline(always)]
fn drop_ended<L: Lanes>(patch: &mut Patch, colliders: &Colliders) {
    let ([a, b], aabbs) = (patch.slots.map(|slot| slot as usize), colliders.fat_aabbs);
    let change = colliders.aabb_changes[a] | colliders.aabb_changes[b];
    if change.is_empty() {
        return;
    }
    if !physics::outlasts::<Scalar>(change.word(), &aabbs[a], &aabbs[b]) {
        return *patch = Patch::default();
    }
    let mesh = &colliders.world[b];
    patch.triangles.iter().for_each(|triangle| colliders.prefetch_triangle(mesh.shape, *triangle));
    let aabb = splat::<L, _>(&physics::aabb_in_mesh_frame(mesh, &aabbs[b], &aabbs[a]));
    // From the back, so that what takes a pair's place has been tested.
    for first in (0..patch.triangles.len()).step_by(L::WIDTH).rev() {
        let triangles = &patch.triangles[first..];
        let present = first_lanes::<L>(triangles.len());
        let indices = words_from::<L>(|lane| triangles[lane.min(triangles.len() - 1)] - 1);
        let (active, shape) = (mask_of::<L>(present), L::splat_word(mesh.shape));
        let near = physics::overlaps_triangle_aabb_in_lanes(colliders.geometry, active, &aabb, shape, indices);
        each_lane((present & !L::bits(near)).reverse_bits()).for_each(|from_top| patch.remove(first + 31 - from_top));
    }
}

#[inline(always)]
fn count_down(patch: &mut Patch, colliders: &Colliders, due: &mut Vec<Placed>) {
    let [a, b] = patch.slots.map(|slot| slot as usize);
    let drift = colliders.drifts[a] + colliders.drifts[b];
    patch.clearances.iter_mut().for_each(|each| *each = physics::clearance_after::<Scalar>(*each, drift));
    for (first, clearances) in (0..).step_by(32).zip(patch.clearances.chunks(32)) {
        // A word of bits spares each pair a branch that cannot be foreseen.
        let spent = (0..).zip(clearances).fold(0, |spent, (bit, each)| spent | u32::from(*each == 0) << bit);
        due.extend(each_lane(spent).map(|bit| (patch.pair(first + bit), first + bit)));
    }
}

/// Runs in place the cheap test with which these pairs would begin, since it finds most to be still distant. One that
/// needs a time of impact gets no clearance.
fn renew_clearances<L: Lanes>(due: &[Placed], patches: &mut [Patch], colliders: &Colliders) {
    let prefetch = |(pair, _): &Placed| colliders.prefetch_triangle(colliders.world[pair.b as usize].shape, pair.axis);
    due.iter().take(2 * L::WIDTH).for_each(prefetch);
    vectorized!(L, {
        for (first, chunk) in (0..).step_by(L::WIDTH).zip(due.chunks(L::WIDTH)) {
            due.iter().skip(first + 2 * L::WIDTH).take(L::WIDTH).for_each(prefetch);
            let pair = |lane: usize| &chunk[lane.min(chunk.len() - 1)].0;
            let timed = lanes_needing_toi::<L>(chunk, colliders);
            let a = gather::<L, _>(colliders.world, &words_from::<L>(|lane| pair(lane).a));
            let b = gather::<L, _>(colliders.world, &words_from::<L>(|lane| pair(lane).b));
            let axes = words_from::<L>(|lane| pair(lane).axis);
            let gaps = physics::rough_gap_in_lanes(colliders.geometry, L::splat_mask(true), &a, &b, axes);
            let clearances = physics::packed_clearance::<L>(L::or_zero(mask_of::<L>(!timed), gaps));
            for ((pair, index), clearance) in chunk.iter().zip(lane_words::<L>(&clearances)) {
                patches[pair.a as usize % COLLIDERS_PER_PAGE].clearances[*index] = *clearance;
            }
        }
    });
}
