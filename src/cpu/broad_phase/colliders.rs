//! What this step's broad phase knows of every collider, for the later phases.

use crate::physics::{self, Aabb, AabbChange, Activity, Collider, Pair, Quadword, Trajectory, WorldCollider};
use crate::simd::{Scalar, prefetch};

/// With more colliders than this, the narrow phase waits on memory.
const CACHED_COLLIDERS: usize = 16_384;

/// The broad phase's results. Every slice but `geometry` is indexed by collider slot.
#[derive(Clone, Copy)]
pub struct Colliders<'a> {
    pub described: &'a [Collider],
    pub geometry: &'a [Quadword],
    pub world: &'a [WorldCollider],
    pub fat_aabbs: &'a [Aabb],
    pub aabb_changes: &'a [AabbChange],
    pub trajectories: &'a [Trajectory],
    pub activities: &'a [Activity],
    pub drifts: &'a [u32],
    pub any_changed: bool,
    pub any_fast: bool,
    /// Whether any body has ever had several colliders.
    pub has_compounds: bool,
}

impl Colliders<'_> {
    /// Whether a pair of the last step survives into this step.
    pub fn keep(&self, pair: &Pair) -> bool {
        let Self { aabb_changes, geometry, fat_aabbs: next_fat_aabbs, world: world_colliders, .. } = *self;
        let tables = physics::SurvivesTables { aabb_changes, geometry, next_fat_aabbs, world_colliders };
        physics::survives(&tables, pair, !geometry.is_empty())
    }

    pub fn is_with_triangle(&self, pair: &Pair) -> bool {
        pair.axis != 0 && physics::is_whole_mesh::<Scalar>(&self.world[pair.b as usize], 0)
    }

    /// The triangle is counted from one.
    #[inline(always)]
    pub fn prefetch_triangle(&self, shape: u32, triangle: u32) {
        let first =
            self.geometry.as_ptr().wrapping_add(physics::triangle_start::<Scalar>(shape, triangle - 1) as usize);
        prefetch(first);
        prefetch(first.wrapping_add(2));
    }

    /// Whether they outgrow the processor's caches, so that prefetching pays.
    #[inline(always)]
    pub fn are_many(&self) -> bool {
        self.world.len() > CACHED_COLLIDERS
    }

    #[inline(always)]
    pub fn prefetch(&self, slot: u32) {
        prefetch(self.world.as_ptr().wrapping_add(slot as usize));
        prefetch(self.fat_aabbs.as_ptr().wrapping_add(slot as usize));
    }

    pub fn is_awake(&self, pair: &Pair) -> bool {
        (self.activities[pair.a as usize] | self.activities[pair.b as usize]).contains(Activity::AWAKE)
    }

    pub fn approach(&self, pair: &Pair, last_normal: [f32; 3]) -> physics::Approach {
        let Self { activities, trajectories, .. } = *self;
        physics::approach_of(&physics::ApproachOfTables { activities, trajectories }, pair, last_normal)
    }

    pub fn at_time_of_impact(&self, slot: u32, toi: u32) -> WorldCollider {
        let tables = physics::ColliderAtToiTables { trajectories: self.trajectories, world_colliders: self.world };
        physics::collider_at_toi(&tables, slot, toi)
    }
}
