//! Contacts between a mover and an obstacle, which seams and landings are found among.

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
    /// The obstacle's body, or `NONE` if that is immovable.
    pub partner: u32,
    pub may_land: bool,
    pub may_be_buried: bool,
    /// Whether it passes through a one-way collider, and so is no plane.
    pub is_passing: bool,
}

/// The places of a page's surfaces, by mover if any may be buried.
pub fn places_in(page: u32, Page { points, manifolds, .. }: &Page, colliders: &Colliders, step: &Step) -> Vec<Place> {
    let mut places = Vec::new();
    add_places(&mut places, page, 0, &points.contacts, colliders, step);
    add_places(&mut places, page, points.contacts.len() as u32, &manifolds.contacts, colliders, step);
    if places.iter().any(|place| place.may_be_buried) {
        places.sort_unstable_by_key(|place| place.mover);
    }
    places
}

fn add_places(
    places: &mut Vec<Place>,
    page: u32,
    first: u32,
    list: &[impl Stored],
    colliders: &Colliders,
    step: &Step,
) {
    let Colliders { activities, trajectories, has_compounds, geometry, world: world_colliders, .. } = *colliders;
    let burial = physics::MayBeBuriedTables { geometry, world_colliders };
    for (index, stored) in (first..).zip(list) {
        let contact = stored.contact();
        let [a, b] = [contact.collider_a, contact.collider_b].map(|slot| activities[slot as usize].word());
        let mover = physics::mover_of::<Scalar>(contact, a, b);
        let is_passing = contact.bits & physics::CONTACT_BURIED != 0;
        if mover != NONE {
            let may_land = physics::may_land(trajectories, step, contact);
            let may_be_buried = physics::may_be_buried(&burial, contact.collider_b, stored.pair().axis);
            places.push(Place { mover, page, index, partner: NONE, may_land, may_be_buried, is_passing });
        } else if has_compounds && physics::may_land(trajectories, step, contact) {
            let sides = [(contact.collider_a, contact.body_b), (contact.collider_b, contact.body_a)];
            places.extend(sides.map(|(mover, partner)| Place {
                mover,
                page,
                index,
                partner,
                may_land: true,
                may_be_buried: false,
                is_passing,
            }));
        }
    }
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
