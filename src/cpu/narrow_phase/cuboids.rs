//! Pairs of cuboids. Cheap tests decide most, and the rest are packed into lanes for the full SAT.

use std::mem::offset_of;

use bytemuck::Zeroable;

use super::{Colliders, Keys, Lists, first_contact, look_ahead, look_ahead_apart, push_lanes};
use crate::cpu::contact_list::ContactList;
use crate::physics::{self, Manifold, ManifoldCollision, ManifoldContact, Pair};
use crate::simd::{
    LaneRefs, Lanes, cells, each_lane, extract, first_lanes, gather, lane_words, load_run, vectorized, words_from,
};

pub fn update<L: Lanes>(list: &mut ContactList<ManifoldContact>, colliders: &Colliders, lists: &mut Lists) {
    triage::<L>(list, colliders, lists);
    for indices in lists.undecided_contacts.chunks(L::WIDTH) {
        rebuild_manifolds::<L>(list, colliders, indices, &mut lists.ended_contacts);
    }
    for indices in lists.undecided_apart.chunks(L::WIDTH) {
        collide_apart::<L>(list, colliders, indices, &mut lists.ended_apart);
    }
    lists.undecided_contacts.clear();
    lists.undecided_apart.clear();
}

/// Lists the manifolds that cannot be recycled, and the pairs that their cached axis does not separate.
fn triage<L: Lanes>(list: &mut ContactList<ManifoldContact>, colliders: &Colliders, lists: &mut Lists) {
    vectorized!(L, {
        for first in (0..list.contacts.len()).step_by(L::WIDTH) {
            look_ahead::<L, _>(&list.contacts, first, colliders);
            let manifold = load_run::<L, ManifoldContact>(&list.contacts[first..]);
            let mut keys =
                Keys::<L>::new(manifold.contact.collider_a, manifold.contact.collider_b, list.contacts.len() - first);
            keys.drop_ended(colliders, 0, first, &mut lists.ended_contacts);
            let (a, b) = (gather::<L, _>(colliders.world, &keys.a), gather::<L, _>(colliders.world, &keys.b));
            let is_spare = physics::was_spare(&manifold.contact, &manifold.manifold.origin);
            let recycled =
                physics::can_recycle(&manifold.manifold.origin, &physics::relative_pose(&a, &b), &a, is_spare);
            let others = keys.alive & !L::bits(physics::are_cuboids(&a, &b));
            if others != 0 {
                keys.drop_triangles(
                    colliders,
                    others,
                    &physics::manifold_triangle(&manifold.manifold.origin),
                    first,
                    &mut lists.survivors,
                    &mut lists.ended_contacts,
                );
                push_lanes(&mut lists.convex_contacts, first, keys.alive & others & !L::bits(recycled));
            }
            push_lanes(&mut lists.undecided_contacts, first, keys.alive & !others & !L::bits(recycled));
        }

        for first in (0..list.apart.len()).step_by(L::WIDTH) {
            look_ahead_apart::<L>(&list.apart, first, colliders);
            let pairs = &mut list.apart[first..];
            let (mut keys, new) = Keys::<L>::of_apart(pairs);
            keys.drop_ended(colliders, new, first, &mut lists.ended_apart);
            let axes = words_from::<L>(|lane| pairs[lane.min(pairs.len() - 1)].axis);
            let (a, b) = (gather::<L, _>(colliders.world, &keys.a), gather::<L, _>(colliders.world, &keys.b));
            let separated =
                physics::cached_axis_separates(axes, &physics::relative_pose(&a, &b), a.half_extents, b.half_extents);
            let others = keys.alive & !L::bits(physics::are_cuboids(&a, &b));
            if others != 0 {
                keys.drop_triangles(
                    colliders,
                    others & !new,
                    &axes,
                    first,
                    &mut lists.survivors,
                    &mut lists.ended_apart,
                );
                let whole_meshes = L::bits(physics::is_whole_mesh(&b, axes));
                push_lanes(&mut lists.convex_apart, first, keys.alive & others & !whole_meshes);
            }
            push_lanes(&mut lists.undecided_apart, first, keys.alive & !others & !L::bits(separated));
        }
    });
}

/// Runs the SAT into `found`, and returns the lanes that have a manifold. Not inlined, since it is large.
#[inline(never)]
fn collide<L: Lanes>(
    colliders: &Colliders,
    a: &L::U,
    b: &L::U,
    had_contact: bool,
    found: &mut ManifoldCollision<L>,
) -> u32 {
    vectorized!(L, {
        let activity_of = |slots: &L::U, lane: usize| colliders.activities[lane_words::<L>(slots)[lane] as usize];
        let margin =
            physics::point_margin::<L>(words_from::<L>(|lane| (activity_of(a, lane) | activity_of(b, lane)).word()));
        let (a, b) = (gather::<L, _>(colliders.world, a), gather::<L, _>(colliders.world, b));
        let (pose, had_contact) = (physics::relative_pose(&a, &b), L::splat_word(had_contact.into()));
        *found = physics::collide_boxes(&pose, a.half_extents, b.half_extents, margin, had_contact);
        L::bits(L::less_words(L::splat_word(0), physics::point_count(&found.origin)))
    })
}

fn rebuild_manifolds<L: Lanes>(
    list: &mut ContactList<ManifoldContact>,
    colliders: &Colliders,
    indices: &[u32],
    ended: &mut Vec<u32>,
) {
    vectorized!(L, {
        let contacts = cells(&mut list.contacts);
        let stored =
            LaneRefs::<L, ManifoldContact, _>::new(|lane| &contacts[indices[lane.min(indices.len() - 1)] as usize]);
        let old = stored.load();
        let mut found = Zeroable::zeroed();
        let near = collide::<L>(colliders, &old.contact.collider_a, &old.contact.collider_b, true, &mut found);
        let impulses = physics::inherited_impulses(&old.manifold, &found.origin, &found.points);
        let manifold = Manifold { origin: found.origin, points: found.points, impulses };
        stored.store_part::<Manifold>(
            offset_of!(ManifoldContact, manifold),
            first_lanes::<L>(indices.len()),
            &manifold,
        );

        indices.iter().for_each(|index| list.update_bin(*index as usize));
        for lane in each_lane(first_lanes::<L>(indices.len()) & !near) {
            let contact = list.contacts[indices[lane] as usize].contact;
            list.apart.push(Pair::apart(contact.collider_a, contact.collider_b, lane_words::<L>(&found.axis)[lane]));
            ended.push(indices[lane]);
        }
    });
}

fn collide_apart<L: Lanes>(
    list: &mut ContactList<ManifoldContact>,
    colliders: &Colliders,
    indices: &[u32],
    ended: &mut Vec<u32>,
) {
    let pair = |lane: usize| &list.apart[indices[lane.min(indices.len() - 1)] as usize];
    let mut found = Zeroable::zeroed();
    let near = collide::<L>(
        colliders,
        &words_from::<L>(|lane| pair(lane).a),
        &words_from::<L>(|lane| pair(lane).b),
        false,
        &mut found,
    );
    for (lane, &index) in indices.iter().enumerate() {
        if near >> lane & 1 == 0 {
            list.apart[index as usize].axis = lane_words::<L>(&found.axis)[lane];
            continue;
        }
        let ManifoldCollision { origin, points, .. } = extract::<L, ManifoldCollision>(&found, lane);
        let contact = first_contact(&list.apart[index as usize], colliders);
        list.begin(ManifoldContact { contact, manifold: Manifold { origin, points, impulses: Zeroable::zeroed() } });
        ended.push(index);
    }
}
