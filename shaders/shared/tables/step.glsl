// What a step works out on either backend, and shared functions read.

#include "shared/declare.glsl"
#include "shared/shape/collider.glsl"

// Each collider as the step found it.
TABLE(WorldCollider, world_colliders, PER_COLLIDER, SCRATCH)
TABLE(Trajectory, trajectories, PER_COLLIDER, SCRATCH)
TABLE(Activity, activities, PER_COLLIDER, SCRATCH)
// See `drift_of`.
TABLE(uint, drifts, PER_COLLIDER, SCRATCH)
// This step's fat AABBs, and how they differ from `fat_aabbs`.
TABLE(Aabb, next_fat_aabbs, PER_COLLIDER, SCRATCH)
TABLE(AabbChange, aabb_changes, PER_COLLIDER, SCRATCH)

// The islands' union-find forest.
TABLE(uint, island_parents, PER_BODY, SCRATCH)
