//! Pairs of cuboids. Cheap tests settle most, and the rest are packed into lanes for the full one.

use std::mem::offset_of;

use bytemuck::Zeroable;

use super::{Colliders, Keys, Lists, first_contact, list};
use crate::cpu::pages::{Shelf, apart};
use crate::physics::{self, PatchCollision, PatchContact, PatchManifold};
use crate::simd::{
    Lanes, Rows, cells, each_lane, extract, first_lanes, gather, lane_words, load_run, vectorized, words_from,
};

pub fn update<L: Lanes>(shelf: &mut Shelf<PatchContact>, colliders: &Colliders, lists: &mut Lists) {
    triage::<L>(shelf, colliders, lists);
    for indices in lists.undecided_contacts.chunks(L::WIDTH) {
        rebuild::<L>(shelf, colliders, indices, &mut lists.ended_contacts);
    }
    for indices in lists.undecided_apart.chunks(L::WIDTH) {
        probe::<L>(shelf, colliders, indices, &mut lists.ended_apart);
    }
    lists.undecided_contacts.clear();
    lists.undecided_apart.clear();
}

/// Lists the contacts that cannot be recycled, and the pairs that their axis no longer parts.
fn triage<L: Lanes>(shelf: &mut Shelf<PatchContact>, colliders: &Colliders, lists: &mut Lists) {
    vectorized!(L, {
        for first in (0..shelf.contacts.len()).step_by(L::WIDTH) {
            let patch = load_run::<L, PatchContact>(&shelf.contacts[first..]);
            let mut keys =
                Keys::<L>::new(patch.contact.collider_a, patch.contact.collider_b, shelf.contacts.len() - first);
            keys.drop_ended(colliders, 0, first, &mut lists.ended_contacts);
            let (a, b) = (gather::<L, _>(colliders.placed, &keys.a), gather::<L, _>(colliders.placed, &keys.b));
            let recycled = physics::can_recycle(&patch.manifold.origin, &physics::relative_pose(&a, &b), &a);
            let others = keys.alive & !L::bits(physics::are_cuboids(&a, &b));
            if others != 0 {
                keys.drop_triangles(
                    colliders,
                    others,
                    &physics::patch_triangle(&patch.manifold.origin),
                    first,
                    &mut lists.ended_contacts,
                );
                list(&mut lists.convex_contacts, first, keys.alive & others & !L::bits(recycled));
            }
            list(&mut lists.undecided_contacts, first, keys.alive & !others & !L::bits(recycled));
        }

        for first in (0..shelf.apart.len()).step_by(L::WIDTH) {
            let pairs = &mut shelf.apart[first..];
            let (mut keys, new) = Keys::<L>::of_apart(pairs);
            keys.drop_ended(colliders, new, first, &mut lists.ended_apart);
            let axes = words_from::<L>(|lane| pairs[lane.min(pairs.len() - 1)].axis);
            let (a, b) = (gather::<L, _>(colliders.placed, &keys.a), gather::<L, _>(colliders.placed, &keys.b));
            let parted = physics::still_apart(axes, &physics::relative_pose(&a, &b), a.half_extents, b.half_extents);
            let others = keys.alive & !L::bits(physics::are_cuboids(&a, &b));
            if others != 0 {
                keys.drop_triangles(colliders, others & !new, &axes, first, &mut lists.ended_apart);
                list(&mut lists.convex_apart, first, keys.alive & others);
            }
            list(&mut lists.undecided_apart, first, keys.alive & !others & !L::bits(parted));
        }
    });
}

/// Fills `found`, and returns the lanes that have a patch. Not inlined, since it is large.
#[inline(never)]
fn collide<L: Lanes>(colliders: &Colliders, a: &L::U, b: &L::U, found: &mut PatchCollision<L>) -> u32 {
    vectorized!(L, {
        let (a, b) = (gather::<L, _>(colliders.placed, a), gather::<L, _>(colliders.placed, b));
        *found = physics::collide_boxes(&physics::relative_pose(&a, &b), a.half_extents, b.half_extents);
        L::bits(L::less_words(L::splat_word(0), physics::point_count(&found.origin)))
    })
}

fn rebuild<L: Lanes>(shelf: &mut Shelf<PatchContact>, colliders: &Colliders, indices: &[u32], ended: &mut Vec<u32>) {
    vectorized!(L, {
        let contacts = cells(&mut shelf.contacts);
        let rows = Rows::<L, PatchContact, _>::new(|lane| &contacts[indices[lane.min(indices.len() - 1)] as usize]);
        let old = rows.load();
        let mut found = Zeroable::zeroed();
        let near = collide::<L>(colliders, &old.contact.collider_a, &old.contact.collider_b, &mut found);
        let impulses = physics::inherited_impulses(&old.manifold, &found.origin, &found.points);
        let manifold = PatchManifold { origin: found.origin, points: found.points, impulses };
        rows.store_part::<PatchManifold>(
            offset_of!(PatchContact, manifold),
            first_lanes::<L>(indices.len()),
            &manifold,
        );

        for lane in each_lane(first_lanes::<L>(indices.len()) & !near) {
            let contact = shelf.contacts[indices[lane] as usize].contact;
            shelf.apart.push(apart(contact.collider_a, contact.collider_b, lane_words::<L>(&found.axis)[lane]));
            ended.push(indices[lane]);
        }
    });
}

fn probe<L: Lanes>(shelf: &mut Shelf<PatchContact>, colliders: &Colliders, indices: &[u32], ended: &mut Vec<u32>) {
    let pair = |lane: usize| &shelf.apart[indices[lane.min(indices.len() - 1)] as usize];
    let mut found = Zeroable::zeroed();
    let near = collide::<L>(
        colliders,
        &words_from::<L>(|lane| pair(lane).a),
        &words_from::<L>(|lane| pair(lane).b),
        &mut found,
    );
    for (lane, &index) in indices.iter().enumerate() {
        if near >> lane & 1 == 0 {
            shelf.apart[index as usize].axis = lane_words::<L>(&found.axis)[lane];
            continue;
        }
        let PatchCollision { origin, points, .. } = extract::<L, PatchCollision>(&found, lane);
        let contact = first_contact(&shelf.apart[index as usize], colliders);
        shelf.begin(PatchContact { contact, manifold: PatchManifold { origin, points, impulses: Zeroable::zeroed() } });
        ended.push(index);
    }
}
