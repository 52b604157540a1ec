//! Pairs that move too fast for the usual tests, one at a time.

use bytemuck::Zeroable;

use super::{Colliders, contact_arriving};
use crate::cpu::pages::{NEW_PAIR, Page, Shelf, Stored, apart, pair_of};
use crate::physics::{
    self, NEAR_MISS, NO_ARRIVAL, Pair, PatchContact, PatchManifold, PointContact, PointManifold, SWIFT,
};
use crate::simd::Scalar;

pub fn forget_arrivals(page: &mut Page) {
    if std::mem::take(&mut page.swept) {
        let points = page.points.contacts.iter_mut().map(Stored::contact_mut);
        points
            .chain(page.patches.contacts.iter_mut().map(Stored::contact_mut))
            .for_each(|contact| *contact = physics::carried_over(contact));
    }
}

/// Takes off the shelves the pairs that a sweep decides, and ends their contacts.
pub fn sweep(page: &mut Page, colliders: &Colliders) -> Vec<(Pair, u32)> {
    let mut swept = Vec::new();
    sweep_shelf(&mut page.points, colliders, &mut swept);
    sweep_shelf(&mut page.patches, colliders, &mut swept);
    swept
}

fn sweep_shelf<T: Stored>(shelf: &mut Shelf<T>, colliders: &Colliders, swept: &mut Vec<(Pair, u32)>) {
    let mut is_decided = |pair: &Pair| {
        let arrival = if colliders.either_is(SWIFT, pair.a, pair.b) { arrival_of(pair, colliders) } else { NO_ARRIVAL };
        swept.extend((arrival != NO_ARRIVAL).then(|| (apart(pair.a, pair.b, pair.axis), arrival)));
        arrival != NO_ARRIVAL
    };
    shelf.apart.retain(|pair| !is_decided(pair));
    for index in (0..shelf.contacts.len()).rev() {
        if is_decided(&pair_of(&shelf.contacts[index])) {
            shelf.end(index);
        }
    }
}

fn arrival_of(pair: &Pair, colliders: &Colliders) -> u32 {
    let (Colliders { geometry, placed, courses, .. }, a, b) = (colliders, pair.a as usize, pair.b as usize);
    if pair.contact != NEW_PAIR && !colliders.keep(pair) {
        return NO_ARRIVAL;
    }
    physics::arrival_between(geometry, &placed[a], &courses[a], &placed[b], &courses[b], pair.axis)
}

/// Puts a swept pair back, with the contact that it has on arrival.
pub fn collide(page: &mut Page, colliders: &Colliders, pair: Pair, arrival: u32) {
    let time = physics::arrival_time::<Scalar>(arrival);
    let [a, b] = [pair.a, pair.b]
        .map(|slot| physics::placed_at(&colliders.placed[slot as usize], &colliders.courses[slot as usize], time));
    let contact = contact_arriving(&pair, colliders, arrival);
    page.swept = true;
    if physics::meet_in_a_point::<Scalar>(&a, &b) {
        let [x, y, z, separation] = physics::collide_sphere(&a, &b);
        if arrival == NEAR_MISS || separation >= physics::CONTACT_MARGIN {
            return page.points.apart.push(pair);
        }
        let manifold = PointManifold { normal: [x, y, z], separation, ..Zeroable::zeroed() };
        return page.points.begin(PointContact { contact, manifold });
    }
    let found = match arrival {
        NEAR_MISS => return page.patches.apart.push(pair),
        _ if physics::are_cuboids(&a, &b) => {
            physics::collide_boxes(&physics::relative_pose(&a, &b), a.half_extents, b.half_extents)
        }
        _ => physics::collide_convex(colliders.geometry, &a, &b, pair.axis),
    };
    if physics::point_count::<Scalar>(&found.origin) == 0 {
        return page.patches.apart.push(Pair { axis: found.axis, ..pair });
    }
    let manifold = PatchManifold { origin: found.origin, points: found.points, impulses: Zeroable::zeroed() };
    page.patches.begin(PatchContact { contact, manifold });
}
