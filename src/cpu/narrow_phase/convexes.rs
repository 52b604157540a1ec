//! Pairs that need the general convex test (GJK and EPA), one at a time.

use bytemuck::Zeroable;

use super::{Colliders, Lists, first_contact};
use crate::cpu::pages::ContactList;
use crate::physics::{self, Manifold, ManifoldCollision, ManifoldContact, Pair};
use crate::simd::Scalar;

pub fn update(list: &mut ContactList<ManifoldContact>, colliders: &Colliders, lists: &mut Lists) {
    for index in lists.convex_contacts.drain(..) {
        let ManifoldContact { contact, manifold } = &mut list.contacts[index as usize];
        let pair =
            Pair::apart(contact.collider_a, contact.collider_b, physics::manifold_triangle::<Scalar>(&manifold.origin));
        match collide(&pair, colliders, true) {
            Some(mut found) => {
                let [a, b] = [pair.a, pair.b].map(|slot| &colliders.world[slot as usize]);
                physics::keep_points(&mut found, manifold, a, b);
                let ManifoldCollision { origin, points, .. } = found;
                *manifold =
                    Manifold { origin, points, impulses: physics::inherited_impulses(manifold, &origin, &points) };
            }
            None => {
                list.apart.push(pair);
                lists.ended_contacts.push(index);
            }
        }
    }
    for index in lists.convex_apart.drain(..) {
        let pair = list.apart[index as usize];
        if let Some(ManifoldCollision { origin, points, .. }) = collide(&pair, colliders, false) {
            let manifold = Manifold { origin, points, impulses: Zeroable::zeroed() };
            list.begin(ManifoldContact { contact: first_contact(&pair, colliders), manifold });
            lists.ended_apart.push(index);
        }
    }
}

fn collide(pair: &Pair, colliders: &Colliders, had_contact: bool) -> Option<ManifoldCollision> {
    let (a, b) = (&colliders.world[pair.a as usize], &colliders.world[pair.b as usize]);
    let found = (!physics::is_whole_mesh::<Scalar>(b, pair.axis))
        .then(|| physics::collide_convex(colliders.geometry, a, b, pair.axis, &colliders.approach(pair, had_contact)));
    found.filter(|found| physics::point_count::<Scalar>(&found.origin) > 0)
}
