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
    distant.retain_mut(|pair| {
        let [a, b] = [pair.a, pair.b].map(|slot| slot as usize);
        *pair = physics::drifted::<Scalar>(pair, colliders.drifts[a] + colliders.drifts[b]);
        if pair.clearance() == 0 {
            apart.push(*pair);
            return false;
        }
        survivors.has(colliders, pair)
    });
}
