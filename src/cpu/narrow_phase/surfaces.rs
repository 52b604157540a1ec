//! Contacts between a mover and an immovable collider, which seams and landings are found among.

use super::Colliders;
use crate::cpu::pages::Page;
use crate::cpu::stored::Stored;
use crate::physics::{self, Contact, NONE, Step, Surface};
use crate::simd::Scalar;

/// Where such a contact is kept.
#[derive(Clone, Copy)]
pub struct Place {
    pub mover: u32,
    pub page: u32,
    /// Counted through the page's point contacts, and then its manifolds.
    pub index: u32,
    pub may_land: bool,
}

/// The places of a page's surfaces, by mover.
pub fn places_in(page: u32, contents: &Page, colliders: &Colliders, step: &Step) -> Vec<Place> {
    let points = contents.points.contacts.iter().map(Stored::contact);
    let contacts = points.chain(contents.manifolds.contacts.iter().map(Stored::contact));
    let places = (0..).zip(contacts).filter_map(|(index, contact)| {
        let [a, b] = [contact.collider_a, contact.collider_b].map(|slot| colliders.activities[slot as usize].word());
        let mover = physics::mover_of::<Scalar>(contact, a, b);
        let may_land = || physics::may_land(colliders.trajectories, step, contact);
        (mover != NONE).then(|| Place { mover, page, index, may_land: may_land() })
    });
    let mut places: Vec<Place> = places.collect();
    places.sort_unstable_by_key(|place| place.mover);
    places
}

pub fn surface_at(pages: &[Page], colliders: &Colliders, Place { mover, page, index, .. }: Place) -> Surface {
    let Page { points, manifolds, .. } = &pages[page as usize];
    match points.contacts.get(index as usize) {
        Some(point) => physics::point_surface::<Scalar>(&point.contact, mover, &point.manifold),
        None => {
            let each = &manifolds.contacts[index as usize - points.contacts.len()];
            physics::manifold_surface(
                &physics::ManifoldSurfaceTables {
                    trajectories: colliders.trajectories,
                    world_colliders: colliders.world,
                },
                &each.contact,
                mover,
                &each.manifold.origin,
                &each.manifold.points,
            )
        }
    }
}

pub fn contact_at(pages: &mut [Page], Place { page, index, .. }: Place) -> &mut Contact {
    let Page { points, manifolds, .. } = &mut pages[page as usize];
    match (index as usize).checked_sub(points.contacts.len()) {
        Some(index) => &mut manifolds.contacts[index].contact,
        None => &mut points.contacts[index as usize].contact,
    }
}
