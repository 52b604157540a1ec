//! Marks the contacts at seams between immovable colliders, and those of flat landings on several surfaces.

use rayon::prelude::*;

use super::Colliders;
use super::landings::landings_among;
use super::seams::buried_among;
use super::surfaces::{Place, contact_at, places_in};
use crate::cpu::least_per_task;
use crate::cpu::pages::Pages;
use crate::physics::{CONTACT_BURIED, CONTACT_LANDING, NONE, Step};

/// Returns whether any contact is a landing.
pub fn mark_surfaces(pages: &mut Pages, colliders: &Colliders, step: &Step) -> bool {
    let least = least_per_task(pages.threaded);
    let in_page = |(page, contents)| places_in(page as u32, contents, colliders, step);
    let mut places: Vec<Place> = pages.busy.par_iter().enumerate().with_min_len(least).flat_map_iter(in_page).collect();
    let mut on_dynamic: Vec<Place> = places.extract_if(.., |place| place.partner != NONE).collect();

    // Most movers come first in their pairs, so these sorts find little to do.
    let movers = groups_of(&mut places, |place| place.mover);
    let among = |places| buried_among(places, &pages.busy, colliders);
    let buried: Vec<Place> = movers.into_par_iter().with_min_len(least).flat_map_iter(among).collect();
    places.retain(|place| place.may_land);
    places.append(&mut on_dynamic);
    let bodies = groups_of(&mut places, |place| colliders.world[place.mover as usize].body);
    let among = |places| landings_among(places, &pages.busy, colliders, step);
    let landings: Vec<Place> = bodies.into_par_iter().with_min_len(least).flat_map_iter(among).collect();

    buried.iter().for_each(|place| contact_at(&mut pages.busy, *place).bits |= CONTACT_BURIED);
    landings.iter().for_each(|place| contact_at(&mut pages.busy, *place).bits |= CONTACT_LANDING);
    !landings.is_empty()
}

/// Sorts places by a key, and returns each run of two or more that share one.
fn groups_of(places: &mut [Place], key: impl Fn(&Place) -> u32) -> Vec<&[Place]> {
    places.sort_by_key(&key);
    places.chunk_by(|a, b| key(a) == key(b)).filter(|group| group.len() > 1).collect()
}
