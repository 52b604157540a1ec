//! Whether pairs outlast this step's fat AABBs, for a page that may have many with the triangles of one mesh.

use bytemuck::Zeroable;

use super::Colliders;
use crate::cpu::pages::COLLIDERS_PER_PAGE;
use crate::physics::{self, NONE, Pair, SweptAabb};
use crate::simd::Scalar;

/// Gives the answers of `physics::survives`, and takes a collider's fat AABB into a mesh's frame only once.
pub struct Survivors {
    /// By collider of the page, the mesh that it was last tested against, or `NONE`.
    meshes: [u32; COLLIDERS_PER_PAGE],
    aabbs: [SweptAabb; COLLIDERS_PER_PAGE],
}

impl Default for Survivors {
    fn default() -> Self {
        Self { meshes: [NONE; _], aabbs: [Zeroable::zeroed(); _] }
    }
}

impl Survivors {
    /// Call it for each page in each step.
    pub fn forget(&mut self) {
        self.meshes.fill(NONE);
    }

    #[inline]
    pub fn has(&mut self, colliders: &Colliders, pair: &Pair) -> bool {
        let [a, b] = [pair.a, pair.b].map(|slot| slot as usize);
        let change = colliders.aabb_changes[a] | colliders.aabb_changes[b];
        if change.is_empty() {
            return true;
        }
        let (own, mesh, aabbs) = (a % COLLIDERS_PER_PAGE, &colliders.world[b], colliders.fat_aabbs);
        let is_triangle = colliders.is_with_triangle(pair);
        if !is_triangle || self.meshes[own] != pair.b {
            let outlasts = physics::outlasts::<Scalar>(change.word(), &aabbs[a], &aabbs[b]);
            if !is_triangle || !outlasts {
                return outlasts;
            }
            (self.meshes[own], self.aabbs[own]) = (pair.b, physics::aabb_in_mesh_frame(mesh, &aabbs[b], &aabbs[a]));
        }
        physics::overlaps_triangle_aabb(colliders.geometry, &self.aabbs[own], mesh.shape, pair.axis - 1)
    }
}
