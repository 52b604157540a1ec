//! Pairs that need the general convex test (GJK and EPA). Lanes rule out most, and the rest go one at a time.

use bytemuck::Zeroable;

use super::{Colliders, Lists, first_contact};
use crate::cpu::pages::ContactList;
use crate::physics::{self, Axes, Manifold, ManifoldCollision, ManifoldContact, Pair};
use crate::simd::{Lanes, Scalar, each_lane, first_lanes, gather, insert, lane_words, vectorized, words_from};

pub fn update<L: Lanes>(list: &mut ContactList<ManifoldContact>, colliders: &Colliders, lists: &mut Lists) {
    for index in lists.convex_contacts.drain(..) {
        let ManifoldContact { contact, manifold } = &mut list.contacts[index as usize];
        let pair =
            Pair::apart(contact.collider_a, contact.collider_b, physics::manifold_triangle::<Scalar>(&manifold.origin));
        let mut found = collide(&pair, colliders, true);
        if physics::point_count::<Scalar>(&found.origin) == 0 {
            list.apart.push(Pair { axis: found.axis, ..pair });
            lists.ended_contacts.push(index);
            continue;
        }
        let [a, b] = [pair.a, pair.b].map(|slot| &colliders.world[slot as usize]);
        physics::keep_points(&mut found, manifold, a, b);
        let ManifoldCollision { origin, points, .. } = found;
        *manifold = Manifold { origin, points, impulses: physics::inherited_impulses(manifold, &origin, &points) };
    }
    for indices in lists.convex_apart.chunks(L::WIDTH) {
        for index in each_lane(undecided_lanes::<L>(&list.apart, indices, colliders)).map(|lane| indices[lane]) {
            let pair = list.apart[index as usize];
            let [a, b] = [pair.a, pair.b].map(|slot| &colliders.world[slot as usize]);
            if physics::last_axis_separates(colliders.geometry, a, b, pair.axis) {
                continue;
            }
            let ManifoldCollision { origin, points, axis } = collide(&pair, colliders, false);
            if physics::point_count::<Scalar>(&origin) == 0 {
                list.apart[index as usize].axis = axis;
                continue;
            }
            let manifold = Manifold { origin, points, impulses: Zeroable::zeroed() };
            list.begin(ManifoldContact { contact: first_contact(&pair, colliders), manifold });
            lists.ended_apart.push(index);
        }
    }
    lists.convex_apart.clear();
}

/// The lanes of the pairs at `indices` that projections do not show to be apart.
fn undecided_lanes<L: Lanes>(pairs: &[Pair], indices: &[u32], colliders: &Colliders) -> u32 {
    vectorized!(L, {
        let pair = |lane: usize| &pairs[indices[lane.min(indices.len() - 1)] as usize];
        let a = gather::<L, _>(colliders.world, &words_from::<L>(|lane| pair(lane).a));
        let b = gather::<L, _>(colliders.world, &words_from::<L>(|lane| pair(lane).b));
        let mut triangles = Axes::<L>::zeroed();
        for (lane, shape) in lane_words::<L>(&b.shape).iter().enumerate() {
            insert::<L, _>(&mut triangles, lane, &physics::pair_triangle(colliders.geometry, *shape, pair(lane).axis));
        }
        let separated = physics::projections_separate(&a, &b, &physics::relative_pose(&a, &b), &triangles);
        first_lanes::<L>(indices.len()) & !L::bits(separated)
    })
}

fn collide(pair: &Pair, colliders: &Colliders, had_contact: bool) -> ManifoldCollision {
    let [a, b] = [pair.a, pair.b].map(|slot| &colliders.world[slot as usize]);
    physics::collide_convex(colliders.geometry, a, b, pair.axis, &colliders.approach(pair, had_contact))
}
