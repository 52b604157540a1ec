// Places each collider, renews its bounds if need be, and lists it for its tree.
#include "kernel.glsl"
#include "primitives/append.glsl"

void main() {
    uint slot = item_index();
    uint kind = KIND_NONE;
    if (slot < push.sizes.collider_slots) {
        Collider collider = colliders[slot];
        Pose pose = poses[collider.body];
        Properties properties = body_properties[collider.body];
        Placed placed = place(collider, pose, properties);
        Load load;
        if (has_bits(pose.status, STATUS_TARGETED)) {
            load = loads[collider.body];
        }
        Velocity velocity = entry_velocity(push.tick, pose, velocities[collider.body], properties, load);
        Bounds bounds = collider_bounds[slot];
        uint old_kind = bounds.kind;
        ColliderTraits traits = collider_traits[slot];
        Course course = course_of(push.tick, placed, traits.core, velocity);
        uint activity = collider.shape != SHAPE_NONE ? activity_of(push.tick, pose, course) : 0u;
        uint change = update_bounds(bounds, placed, pose, course, traits.flags, activity);
        courses[slot] = course;
        activities[slot] = activity;
        if (has_bits(activity, SWIFT)) {
            control.swift = 1u;
        }
        placements[slot] = placed;
        next_bounds[slot] = bounds;
        changes[slot] = change;
        pair_cursors[slot] = 0u;
        kind = bounds.kind & KIND_BITS;
        if ((kind | old_kind) != KIND_NONE && change != BOUNDS_KEPT) {
            control.moved = 1u;
        }
    }

    uint index = 0u;
    bool moving = kind == KIND_KINEMATIC || kind == KIND_DYNAMIC;
    APPEND(control.leaves[TREE_MOVING], uint(moving), index);
    if (moving) {
        members[index] = slot;
    }
    APPEND(control.leaves[TREE_FIXED], uint(kind == KIND_FIXED), index);
    if (kind == KIND_FIXED) {
        members[push.sizes.collider_slots - 1u - index] = slot;
    }
}
