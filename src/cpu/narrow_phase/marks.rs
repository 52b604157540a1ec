//! Marks the contacts at seams between immovable colliders, and those of flat landings on several surfaces.

use rayon::prelude::*;

use super::Colliders;
use super::landings::landings_among;
use super::seams::buried_among;
use super::surfaces::{Place, contact_at, places_in};
use crate::cpu::least_per_task;
use crate::cpu::pages::Pages;
use crate::physics::{CONTACT_BURIED, CONTACT_LANDING, DirtySet, NONE, Step};

/// With fewer, a task is over before another thread could have taken it.
const GROUPS_PER_TASK: usize = 16;

/// Returns whether any contact is a landing.
pub fn mark_surfaces(pages: &mut Pages, colliders: &Colliders, step: &Step) -> bool {
    let least = least_per_task(pages.threaded);
    let in_page = |(page, contents)| places_in(page as u32, contents, colliders, step);
    let by_page: Vec<Vec<Place>> = pages.busy.par_iter().enumerate().with_min_len(least).map(in_page).collect();
    let places = by_page.iter().flatten().copied();

    let mut near_seams = DirtySet::default();
    near_seams.extend(places.clone().filter(|place| place.may_be_buried).map(|place| place.mover as usize));
    let is_near_seam = |place: &Place| place.partner == NONE && near_seams.contains(place.mover as usize);
    let mut at_seams: Vec<Place> = places.clone().filter(is_near_seam).collect();
    // Most movers come first in their pairs, so this sort finds little to do.
    let movers = groups_of(&mut at_seams, |place| place.mover);
    let among = |places| buried_among(places, &pages.busy, colliders);
    let least = least.max(GROUPS_PER_TASK);
    let buried: Vec<Place> = movers.into_par_iter().with_min_len(least).flat_map_iter(among).collect();

    let mut coming_down: Vec<Place> = places.filter(|place| place.may_land).collect();
    let bodies = groups_of(&mut coming_down, |place| colliders.world[place.mover as usize].body);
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
