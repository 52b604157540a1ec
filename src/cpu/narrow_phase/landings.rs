//! Flat landings on several immovable surfaces. See `shaders/shared/collision/landings.glsl`.

use super::Colliders;
use super::surfaces::{Place, surface_at};
use crate::cpu::pages::Page;
use crate::physics::{self, Step};

/// Those of one body's fast contacts on which it lands at once. The first may be repeated.
pub fn landings_among(places: &[Place], pages: &[Page], colliders: &Colliders, step: &Step) -> Vec<Place> {
    let trajectories = colliders.trajectories;
    let surfaces = places.iter().map(|place| (*place, surface_at(pages, colliders, *place)));
    let hard: Vec<_> = surfaces.filter(|(_, surface)| physics::comes_down_hard(trajectories, step, surface)).collect();
    let surest = hard.iter().reduce(|one, other| if physics::is_surer(&other.1, &one.1) { other } else { one });
    let Some((first_place, first)) = surest else { return Vec::new() };
    let others = hard.iter().filter(|(_, surface)| physics::lands_with(trajectories, surface, first));
    others.flat_map(|(place, _)| [*place, *first_place]).collect()
}
