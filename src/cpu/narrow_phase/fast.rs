//! Pairs that move too fast for speculative contacts alone and need a time of impact, one at a time.

use bytemuck::Zeroable;

use super::{Colliders, contact_at_toi};
use crate::cpu::pages::{ContactList, Page};
use crate::cpu::stored::Stored;
use crate::physics::{
    self, Manifold, ManifoldContact, NEAR_MISS, NO_TOI, Pair, PairState, PointContact, PointManifold,
};
use crate::simd::Scalar;

pub fn forget_times_of_impact(page: &mut Page) {
    if std::mem::take(&mut page.has_times_of_impact) {
        let points = page.points.contacts.iter_mut().map(Stored::contact_mut);
        points
            .chain(page.manifolds.contacts.iter_mut().map(Stored::contact_mut))
            .for_each(|contact| *contact = physics::carried_over(contact));
    }
}

/// Removes the pairs that have a time of impact or a near miss, ends their contacts, and returns them.
pub fn take_fast_pairs(page: &mut Page, colliders: &Colliders) -> Vec<(Pair, u32)> {
    let mut fast_pairs = Vec::new();
    take_from_list(&mut page.points, colliders, &mut fast_pairs);
    take_from_list(&mut page.manifolds, colliders, &mut fast_pairs);
    fast_pairs
}

fn take_from_list<T: Stored>(list: &mut ContactList<T>, colliders: &Colliders, fast_pairs: &mut Vec<(Pair, u32)>) {
    let mut take_if_fast = |pair: &Pair| {
        let toi = toi_of(pair, colliders);
        if toi != NO_TOI {
            fast_pairs.push((Pair::apart(pair.a, pair.b, pair.axis), toi));
        }
        toi != NO_TOI
    };
    list.apart.retain(|pair| !take_if_fast(pair));
    for index in (0..list.contacts.len()).rev() {
        if take_if_fast(&list.contacts[index].pair()) {
            list.end(index);
        }
    }
}

fn toi_of(pair: &Pair, colliders: &Colliders) -> u32 {
    let needs_toi =
        physics::is_fast_pair(colliders.activities, pair) && (pair.state() == PairState::New || colliders.keep(pair));
    if needs_toi { colliders.time_of_impact(pair) } else { NO_TOI }
}

/// Returns a fast pair to its contact list, with the contact that it has at its time of impact.
pub fn collide(page: &mut Page, colliders: &Colliders, pair: Pair, toi: u32) {
    let [a, b] = [pair.a, pair.b].map(|slot| colliders.at_time_of_impact(slot, toi));
    let contact = contact_at_toi(&pair, colliders, toi);
    page.has_times_of_impact = true;
    if physics::is_sphere_pair::<Scalar>(&a, &b) {
        let [x, y, z, separation] = physics::collide_sphere(&a, &b);
        if toi == NEAR_MISS || separation >= physics::SPECULATIVE_DISTANCE {
            return page.points.apart.push(pair);
        }
        let manifold = PointManifold { normal: [x, y, z], separation, ..Zeroable::zeroed() };
        return page.points.begin(PointContact { contact, manifold });
    }
    let approach = colliders.approach(&pair, false);
    let found = match toi {
        NEAR_MISS => return page.manifolds.apart.push(pair),
        _ if physics::are_cuboids(&a, &b) => physics::collide_boxes(
            &physics::relative_pose(&a, &b),
            a.half_extents,
            b.half_extents,
            approach.margin,
            approach.had_contact,
        ),
        _ => physics::collide_convex(colliders.geometry, &a, &b, pair.axis, &approach),
    };
    if physics::point_count::<Scalar>(&found.origin) == 0 {
        return page.manifolds.apart.push(Pair { axis: found.axis, ..pair });
    }
    let manifold = Manifold { origin: found.origin, points: found.points, impulses: Zeroable::zeroed() };
    page.manifolds.begin(ManifoldContact { contact, manifold });
}
