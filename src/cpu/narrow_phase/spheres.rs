//! Pairs with a sphere in them.

use bytemuck::Zeroable;

use super::{Colliders, Keys, Lists, first_contact, look_ahead, look_ahead_apart, push_lanes};
use crate::cpu::contact_list::ContactList;
use crate::physics::{self, Pair, PointContact, PointManifold, SPECULATIVE_DISTANCE};
use crate::simd::{Lanes, each_lane, gather, lane_floats, load_run, vectorized};

pub fn update<L: Lanes>(list: &mut ContactList<PointContact>, colliders: &Colliders, lists: &mut Lists) {
    let contacts = list.contacts.len();
    let pairs = list.apart.len();
    vectorized!(L, {
        for first in (0..contacts).step_by(L::WIDTH) {
            look_ahead::<L, _>(&list.contacts, first, colliders);
            let contact = load_run::<L, PointContact>(&list.contacts[first..]).contact;
            let mut keys = Keys::<L>::new(contact.collider_a, contact.collider_b, contacts - first);
            keys.drop_ended(colliders, 0, first, &mut lists.ended_contacts);
            let (found, near) = collide(&keys, colliders);
            for (lane, point) in list.contacts[first..].iter_mut().take(L::WIDTH).enumerate() {
                set_geometry::<L>(&mut point.manifold, &found, lane);
            }
            push_lanes(&mut lists.ended_contacts, first, keys.alive & !near);
            for lane in each_lane(keys.alive & !near) {
                let contact = list.contacts[first + lane].contact;
                list.apart.push(Pair::apart(contact.collider_a, contact.collider_b, 0));
            }
        }

        for first in (0..pairs).step_by(L::WIDTH) {
            look_ahead_apart::<L>(&list.apart, first, colliders);
            let (mut keys, new) = Keys::<L>::of_apart(&mut list.apart[first..pairs]);
            keys.drop_ended(colliders, new, first, &mut lists.ended_apart);
            let (found, near) = collide(&keys, colliders);
            push_lanes(&mut lists.ended_apart, first, keys.alive & near);
            for lane in each_lane(keys.alive & near) {
                let mut point =
                    PointContact { contact: first_contact(&list.apart[first + lane], colliders), ..Zeroable::zeroed() };
                set_geometry::<L>(&mut point.manifold, &found, lane);
                list.begin(point);
            }
        }
    });
}

/// Normals and separations, and the lanes that are within the speculative distance.
#[inline(always)]
fn collide<L: Lanes>(keys: &Keys<L>, colliders: &Colliders) -> ([L::F; 4], u32) {
    let found =
        physics::collide_sphere(&gather::<L, _>(colliders.world, &keys.a), &gather::<L, _>(colliders.world, &keys.b));
    (found, L::bits(L::less(found[3], L::splat(SPECULATIVE_DISTANCE))))
}

#[inline(always)]
fn set_geometry<L: Lanes>(manifold: &mut PointManifold, found: &[L::F; 4], lane: usize) {
    let [x, y, z, separation] = found.each_ref().map(|lanes| lane_floats::<L>(lanes)[lane]);
    manifold.normal = [x, y, z];
    manifold.separation = separation;
}
