//! Flat landings on several surfaces. See `shaders/shared/collision/landings.glsl`.

use super::Colliders;
use super::surfaces::{Place, surface_at};
use crate::cpu::pages::Page;
use crate::physics::{self, Step};

/// Those of one body's fast contacts on which it lands at once. The first may be repeated.
pub fn landings_among(places: &[Place], pages: &[Page], colliders: &Colliders, step: &Step) -> Vec<Place> {
    let mut partners: Vec<u32> = places.iter().map(|place| place.partner).collect();
    partners.sort_unstable();
    if partners.is_sorted_by(|one, other| one < other) {
        return Vec::new();
    }
    let Colliders { fat_aabbs: next_fat_aabbs, trajectories, .. } = *colliders;
    let surfaces = places.iter().map(|place| (*place, surface_at(pages, colliders, *place)));
    let hard: Vec<_> = surfaces.filter(|(_, surface)| physics::comes_down_hard(trajectories, step, surface)).collect();
    let first = hard
        .iter()
        .reduce(|one, other| if physics::lands_before(next_fat_aabbs, &other.1, &one.1) { other } else { one });
    let Some((first_place, first)) = first else { return Vec::new() };
    let tables = physics::LandsWithTables { next_fat_aabbs, trajectories };
    let others = hard.iter().filter(|(_, surface)| physics::lands_with(&tables, surface, first));
    others.flat_map(|(place, _)| [*place, *first_place]).collect()
}
