//! Pairs with clearance, which only count down how far their colliders have drifted.

use super::{Colliders, Survivors};
use crate::cpu::contact_list::ContactList;
use crate::physics::{self, ManifoldContact};
use crate::simd::Scalar;

/// Leaves in `apart` just the pairs that have no clearance left in this step.
pub fn update(
    ContactList { apart, distant, .. }: &mut ContactList<ManifoldContact>,
    colliders: &Colliders,
    survivors: &mut Survivors,
) {
    distant.extend(apart.extract_if(.., |pair| pair.clearance() != 0));
    // Few need more than the count, and which cannot be predicted, so a pass without branches marks them. It goes from
    // the back, so that what takes a pair's place has had its turn.
    for first in (0..distant.len()).step_by(u64::BITS as usize).rev() {
        let mut marked = 0u64;
        for (bit, pair) in (0..u64::BITS).zip(&mut distant[first..]) {
            let [a, b] = [pair.a, pair.b].map(|slot| slot as usize);
            *pair = physics::drifted::<Scalar>(pair, colliders.drifts[a] + colliders.drifts[b]);
            let has_changed = !(colliders.aabb_changes[a] | colliders.aabb_changes[b]).is_empty();
            marked |= u64::from(has_changed | (pair.clearance() == 0)) << bit;
        }
        while let Some(bit) = marked.checked_ilog2() {
            marked ^= 1 << bit;
            let index = first + bit as usize;
            if distant[index].clearance() == 0 {
                apart.push(distant.swap_remove(index));
            } else if !survivors.has(colliders, &distant[index]) {
                distant.swap_remove(index);
            }
        }
    }
}
