//! Leaves idle all but a few of a collider's contacts with triangles. See `shaders/shared/collision/supports.glsl`.

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::Colliders;
use crate::cpu::contact_list::ContactList;
use crate::cpu::least_per_task;
use crate::cpu::pages::{COLLIDERS_PER_PAGE, Pages};
use crate::physics::{self, CONTACT_BURIED, Claims, ColliderFilter, Election, FEW_TRIANGLES, ManifoldContact};
use crate::simd::{LaneRefs, Lanes, Scalar, extract, gather, vectorized};

pub fn elect_supports<L: Lanes>(pages: &mut Pages, colliders: &Colliders, filters: &[ColliderFilter]) {
    let lists = pages.busy.par_iter_mut().with_min_len(least_per_task(pages.threaded)).with_max_len(1);
    lists.map(|page| &mut page.manifolds).for_each(|list| {
        list.recall_idle();
        if list.contacts.len() > FEW_TRIANGLES as usize {
            elect_in_list::<L>(list, colliders, filters);
        }
    });
}

/// A mesh comes last in its pairs, so all of a collider's candidates are on its own page.
fn elect_in_list<L: Lanes>(list: &mut ContactList<ManifoldContact>, colliders: &Colliders, filters: &[ColliderFilter]) {
    let voter = |each: &ManifoldContact| each.contact.collider_a as usize % COLLIDERS_PER_PAGE;
    let mut elections = [Election::zeroed(); COLLIDERS_PER_PAGE];
    let mut candidates = Vec::new();
    for (index, each) in list.contacts.iter().enumerate() {
        if physics::is_candidate::<Scalar>(&each.manifold.origin) {
            elections[voter(each)].candidates += 1;
            candidates.push(index);
        }
    }
    candidates.retain(|index| elections[voter(&list.contacts[*index])].candidates > FEW_TRIANGLES);

    let mut all_claims = Vec::with_capacity(candidates.len());
    vectorized!(L, {
        for indices in candidates.chunks(L::WIDTH) {
            let stored = |lane: usize| &list.contacts[indices[lane.min(indices.len() - 1)]];
            let ManifoldContact { contact, manifold } = LaneRefs::<L, ManifoldContact, _>::new(stored).load();
            let claims = physics::claims_of(
                &contact,
                &manifold.origin,
                &manifold.points,
                &gather::<L, _>(colliders.world, &contact.collider_a),
                &gather::<L, _>(colliders.trajectories, &contact.collider_a),
                &gather::<L, _>(colliders.world, &contact.collider_b),
                &gather::<L, _>(colliders.trajectories, &contact.collider_b),
            );
            for lane in 0..indices.len() {
                let own = extract::<L, Claims>(&claims, lane);
                if stored(lane).contact.bits & CONTACT_BURIED == 0 {
                    for (winner, claim) in elections[voter(stored(lane))].winners.iter_mut().zip(own.at) {
                        *winner = claim.max(*winner);
                    }
                }
                all_claims.push(own);
            }
        }
    });
    for (&index, claims) in candidates.iter().zip(&all_claims) {
        let each = &mut list.contacts[index];
        if physics::is_idle::<Scalar>(&each.contact, claims, &elections[voter(each)]) {
            let [a, b] = [each.contact.collider_a, each.contact.collider_b].map(|slot| &filters[slot as usize]);
            each.manifold.origin.separation = physics::idle_separation(claims, physics::is_reported::<Scalar>(a, b));
            list.set_idle(index);
        }
    }
}
