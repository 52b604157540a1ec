//! Shape casts that may leave or slide along what they touch at their start.
//!
//! The normal of a hit cannot tell whether it blocks: a shape that lies a hair deep in the ground meets the edge of the
//! next triangle or tile head on. So the shape is lifted just clear of each surface that it starts on, and a part
//! blocks it only if every lifted copy runs into that part too. The hit is still that of the shape itself.

use glam::{Quat, Vec3};

use super::item::Item;
use super::search::{SweptAabb4, Tree};
use super::shapes;
use crate::physics::{PartHit, Ray, WorldCollider};

/// Metres. A surface this near is touched, and lifted copies are this far from it: a few times a cast's tolerance.
const CLEARANCE: f32 = 5e-4;
/// The same for each metre from the world's origin, where positions are coarser.
const CLEARANCE_PER_METRE: f32 = 4e-7;
/// Metres. A lifted copy goes at least this far, so that short casts cannot creep into a surface by the clearance.
const LEAST_REACH: f32 = 1.0;
/// Sine. A path that closes on a surface more slowly is not stopped at once, but where a lifted copy is.
const GRAZING: f32 = 1e-3;
/// Cosine. Surfaces whose normals agree this well are one.
const SAME_SURFACE: f32 = 0.999_999;
/// The most surfaces that count, the deepest first.
const MAX_SURFACES: usize = 16;

pub struct Touching<'a> {
    own: &'a Item,
    path: &'a Ray,
    /// The shape, lifted clear of each surface.
    lifted: Vec<Item>,
}

impl<'a> Touching<'a> {
    /// Until `find` is called, every hit blocks.
    pub fn new(own: &'a Item, path: &'a Ray) -> Self {
        Self { own, path, lifted: Vec::new() }
    }

    fn copy_of(&self, collider: WorldCollider) -> Item {
        Item::new(collider, self.own.geometry.clone())
    }

    /// Finds the surfaces that the shape starts on. `search` must visit each collider that a probe starts in.
    pub fn find(&mut self, search: impl FnOnce(&SweptAabb4, &mut dyn FnMut(&Item))) {
        let own = self.own.collider;
        let position = Vec3::from(own.position);
        let clearance = CLEARANCE + CLEARANCE_PER_METRE * position.abs().max_element();
        let grown = self.copy_of(WorldCollider { radius: own.radius + clearance, ..own });
        let mut surfaces = Vec::new();
        search(&shapes::swept_aabb_of(&grown, self.path, (Vec3::ZERO, Quat::IDENTITY)), &mut |target| {
            let mut note = |triangle| surfaces.push(shapes::separation(self.own, target, triangle));
            match target.mesh() {
                Some(mesh) => {
                    mesh.search(&shapes::swept_aabb_for(&grown, self.path, target), 0.0, |index, _| note(index + 1));
                }
                None => note(0),
            }
        });
        surfaces.retain(|(_, gap)| *gap < clearance);
        // Ties go by the normal, so that the order of the search does not matter.
        surfaces.sort_by_key(|(normal, _)| normal.to_array().map(f32::to_bits));
        surfaces.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut normals: Vec<Vec3> = Vec::new();
        for (normal, gap) in surfaces {
            if normals.len() < MAX_SURFACES && normals.iter().all(|known| known.dot(normal) < SAME_SURFACE) {
                normals.push(normal);
                let position = (position + normal * (clearance - gap)).into();
                self.lifted.push(self.copy_of(WorldCollider { position, ..own }));
            }
        }
    }

    /// What becomes of the shape's hit on one part of the target: `None` if it only leaves or slides along that part.
    pub fn blocking(&self, target: &Item, found: PartHit) -> Option<PartHit> {
        let path = Ray { reach: self.path.reach.max(found.distance + LEAST_REACH), ..*self.path };
        let is_grazing = -Vec3::from(found.normal).dot(path.direction.into()) < GRAZING;
        let mut result = found;
        for lifted in &self.lifted {
            let hit = shapes::cast_at_part(lifted, &path, target, result.triangle)?;
            if is_grazing && hit.distance > result.distance {
                result = hit;
            }
        }
        Some(result)
    }
}
