//! Pairs of any other shapes, one at a time.

use bytemuck::Zeroable;

use super::{Colliders, Lists, first_contact};
use crate::cpu::pages::{Shelf, apart};
use crate::physics::{self, PatchCollision, PatchContact, PatchManifold};
use crate::simd::Scalar;

pub fn update(shelf: &mut Shelf<PatchContact>, colliders: &Colliders, lists: &mut Lists) {
    for index in lists.convex_contacts.drain(..) {
        let PatchContact { contact, manifold } = &mut shelf.contacts[index as usize];
        let pair = apart(contact.collider_a, contact.collider_b, physics::patch_triangle::<Scalar>(&manifold.origin));
        match collide(&pair, colliders) {
            Some(PatchCollision { origin, points, .. }) => {
                *manifold =
                    PatchManifold { origin, points, impulses: physics::inherited_impulses(manifold, &origin, &points) };
            }
            None => {
                shelf.apart.push(pair);
                lists.ended_contacts.push(index);
            }
        }
    }
    for index in lists.convex_apart.drain(..) {
        let pair = shelf.apart[index as usize];
        if let Some(PatchCollision { origin, points, .. }) = collide(&pair, colliders) {
            let manifold = PatchManifold { origin, points, impulses: Zeroable::zeroed() };
            shelf.begin(PatchContact { contact: first_contact(&pair, colliders), manifold });
            lists.ended_apart.push(index);
        }
    }
}

fn collide(pair: &physics::Pair, colliders: &Colliders) -> Option<PatchCollision> {
    let (a, b) = (&colliders.placed[pair.a as usize], &colliders.placed[pair.b as usize]);
    let found = (!physics::is_whole_mesh::<Scalar>(b, pair.axis))
        .then(|| physics::collide_convex(colliders.geometry, a, b, pair.axis));
    found.filter(|found| physics::point_count::<Scalar>(&found.origin) > 0)
}
