// Computes each active world collider and its trajectory, renews its fat AABB if need be, and lists it for its BVH.
// The fixed ones are listed only if the step `builds_fixed`.
#define ARGUMENTS bool builds_fixed;
#include "kernels/kernel.glsl"
#include "kernels/activity/own.glsl"
#include "kernels/common/append.glsl"

void main() {
    uint slot = own_collider();
    uint body_type = BODY_NONE;
    if (slot != NONE) {
        Collider collider = colliders[slot];
        Pose pose = poses[collider.body];
        Properties properties = body_properties[collider.body];
        WorldCollider world_collider = world_collider_of(collider, pose, properties);
        Load load;
        if (has_bits(pose.status, STATUS_TARGETED)) {
            load = loads[collider.body];
        }
        Velocity velocity = entry_velocity(push.tick, pose, velocities[collider.body], properties, load);
        Aabb fat_aabb = fat_aabbs[slot];
        uint old_proxy = fat_aabb.kind;
        ColliderFilter collider_filter = collider_filters[slot];
        Trajectory trajectory = trajectory_of(push.tick, world_collider, collider_filter.core_radius, velocity);
        uint activity = collider.shape != SHAPE_NONE ? activity_of(push.tick, pose, trajectory) : 0u;
        Bounds bounds = core_bounds(world_collider, pose);
        uint change =
            update_fat_aabb(fat_aabb, world_collider, bounds, pose, trajectory, collider_filter.flags, activity);
        trajectories[slot] = trajectory;
        activities[slot] = activity;
        drifts[slot] = drift_of(collider, world_collider, previous_poses[collider.body], activity);
        if (has_bits(activity, ACTIVITY_FAST)) {
            relaxed_store(control.fast, 1u);
        }
        world_colliders[slot] = world_collider;
        next_fat_aabbs[slot] = fat_aabb;
        aabb_changes[slot] = change;
        body_type = fat_aabb.kind & STATUS_BODY_TYPE;
        if (sizes.tracks_activity == 0u) {
            pair_cursors[slot] = 0u;
            if (has_bits(pose.status, STATUS_ASLEEP) && body_type != BODY_NONE) {
                atomicAdd(control.sleeping_colliders, 1u);
            }
        }
        if ((body_type | old_proxy) != BODY_NONE && change != AABB_KEPT) {
            relaxed_store(control.moved, 1u);
        }
    }

    uint index = 0u;
    bool moving = body_type == BODY_KINEMATIC || body_type == BODY_DYNAMIC;
    APPEND(control.leaves[COLLIDERS_MOVING], uint(moving), index);
    if (moving) {
        moving_colliders[index] = slot;
    }
    bool is_fixed = body_type == BODY_FIXED && push.builds_fixed;
    APPEND(control.leaves[COLLIDERS_FIXED], uint(is_fixed), index);
    if (is_fixed) {
        fixed_colliders[index] = slot;
    }
}
