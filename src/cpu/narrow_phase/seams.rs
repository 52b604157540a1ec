//! Contacts at seams between immovable colliders. See `shaders/shared/collision/seams.glsl`.

use bytemuck::Zeroable;

use super::Colliders;
use super::surfaces::{Place, surface_at};
use crate::cpu::pages::Page;
use crate::physics::{self, NONE, Planes, Surface};

/// Those of one mover's contacts that are at a seam.
pub fn buried_among(places: &[Place], pages: &[Page], colliders: &Colliders) -> Vec<Place> {
    let Colliders { geometry, trajectories, world: world_colliders, .. } = *colliders;
    let surfaces: Vec<Surface> = places.iter().map(|place| surface_at(pages, colliders, *place)).collect();
    let mut planes = Planes { at: [Surface { mover: NONE, ..Zeroable::zeroed() }; _] };
    let ranking = physics::IsBetterPlaneTables { geometry, trajectories, world_colliders };
    for (_, surface) in places.iter().zip(&surfaces).filter(|(place, _)| !place.is_passing) {
        let plane = &mut planes.at[physics::plane_direction(surface) as usize];
        if plane.mover == NONE || physics::is_better_plane(&ranking, surface, plane) {
            *plane = *surface;
        }
    }
    let tables = physics::IsAtSeamTables { geometry, trajectories, world_colliders };
    let is_buried = |place: &Place, surface| place.may_be_buried && physics::is_at_seam(&tables, surface, &planes);
    places.iter().zip(&surfaces).filter_map(|(place, surface)| is_buried(place, surface).then_some(*place)).collect()
}
