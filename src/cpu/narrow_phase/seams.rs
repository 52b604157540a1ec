//! Marks the contacts at seams between immovable colliders, and hard landings on several.
//! See `shaders/shared/collision/seams.glsl`.

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::Colliders;
use crate::cpu::least_per_task;
use crate::cpu::pages::{Page, Pages};
use crate::cpu::stored::Stored;
use crate::physics::{self, CONTACT_BURIED, CONTACT_LANDING, Contact, NONE, Planes, Step, Surface};
use crate::simd::Scalar;

/// Where a contact between a mover and an immovable collider is kept.
#[derive(Clone, Copy)]
struct Place {
    mover: u32,
    page: u32,
    /// Counted through the page's point contacts, and then its manifolds.
    index: u32,
}

/// Returns whether any contact is a landing.
pub fn bury_seams(pages: &mut Pages, colliders: &Colliders, step: &Step) -> bool {
    let least = least_per_task(pages.threaded);
    let places_in = |(page, contents): (usize, &Page)| {
        let points = contents.points.contacts.iter().map(Stored::contact);
        let contacts = points.chain(contents.manifolds.contacts.iter().map(Stored::contact));
        let places = (0..).zip(contacts).map(|(index, contact)| {
            let [a, b] =
                [contact.collider_a, contact.collider_b].map(|slot| colliders.activities[slot as usize].word());
            Place { mover: physics::mover_of::<Scalar>(contact, a, b), page: page as u32, index }
        });
        let mut places: Vec<Place> = places.filter(|place| place.mover != NONE).collect();
        places.sort_unstable_by_key(|place| place.mover);
        places
    };
    let mut places: Vec<Place> =
        pages.busy.par_iter().enumerate().with_min_len(least).flat_map_iter(places_in).collect();
    // Most movers come first in their pairs, so this finds little to do.
    places.sort_by_key(|place| place.mover);
    let movers: Vec<&[Place]> = places.chunk_by(|a, b| a.mover == b.mover).filter(|places| places.len() > 1).collect();
    let marks_of = |places: &&[Place]| marks_among(places, &pages.busy, colliders, step);
    let marks: Vec<(Place, u32)> = movers.par_iter().with_min_len(least).flat_map_iter(marks_of).collect();
    marks.iter().for_each(|(place, bits)| contact_at(&mut pages.busy, *place).bits |= bits);
    marks.iter().any(|(_, bits)| *bits == CONTACT_LANDING)
}

/// Those of one mover's contacts that are at a seam or are landings, each with the bit that says so.
fn marks_among(places: &[Place], pages: &[Page], colliders: &Colliders, step: &Step) -> Vec<(Place, u32)> {
    let Colliders { geometry, trajectories, world: world_colliders, .. } = *colliders;
    let may_be_buried = |place: &Place| {
        let page = &pages[place.page as usize];
        let manifold = (place.index as usize).checked_sub(page.points.contacts.len());
        manifold.is_none_or(|index| {
            let pair = page.manifolds.contacts[index].pair();
            physics::may_be_buried(&physics::MayBeBuriedTables { geometry, world_colliders }, pair.b, pair.axis)
        })
    };
    let is_fast = physics::may_land::<Scalar>(step, &trajectories[places[0].mover as usize]);
    let mut marks = Vec::new();
    if !is_fast && !places.iter().any(may_be_buried) {
        return marks;
    }
    let surfaces: Vec<Surface> = places.iter().map(|place| surface_at(pages, colliders, *place)).collect();
    let mut planes = Planes { at: [Surface { mover: NONE, ..Zeroable::zeroed() }; _] };
    let mut holders = planes.at.map(|_| places[0]);
    for (place, surface) in places.iter().zip(&surfaces) {
        let direction = physics::plane_direction(surface) as usize;
        if planes.at[direction].mover == NONE || physics::is_surer(surface, &planes.at[direction]) {
            (planes.at[direction], holders[direction]) = (*surface, *place);
        }
    }
    let tables = physics::IsAtSeamTables { geometry, trajectories, world_colliders };
    for (place, surface) in places.iter().zip(&surfaces) {
        let direction = physics::plane_direction(surface) as usize;
        if is_fast && physics::is_landing(trajectories, step, surface, &planes.at[direction]) {
            marks.extend([(*place, CONTACT_LANDING), (holders[direction], CONTACT_LANDING)]);
        }
        if may_be_buried(place) && physics::is_at_seam(&tables, surface, &planes) {
            marks.push((*place, CONTACT_BURIED));
        }
    }
    marks
}

fn surface_at(pages: &[Page], colliders: &Colliders, Place { mover, page, index }: Place) -> Surface {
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

fn contact_at(pages: &mut [Page], Place { page, index, .. }: Place) -> &mut Contact {
    let Page { points, manifolds, .. } = &mut pages[page as usize];
    match (index as usize).checked_sub(points.contacts.len()) {
        Some(index) => &mut manifolds.contacts[index].contact,
        None => &mut points.contacts[index as usize].contact,
    }
}
