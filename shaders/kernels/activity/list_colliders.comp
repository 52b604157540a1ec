// Lists the colliders that are active, and enters the others in the BVHs that are to be built. `stale` is as for
// `plan`. Unless it `is_step`, this is for rays, and must not take the colliders for seen.
#define ARGUMENTS StaleTrees stale; bool is_step;
#include "kernels/kernel.glsl"
#include "kernels/common/append.glsl"

// Returns whether a collider is active, and notes that.
bool track(uint slot) {
    uint word = tracked_colliders[slot];
    bool is_active = word == 0u || push.stale == STALE_EVERYTHING || inactive_bodies[word & TRACKED_BODY] == 0u;
    if (is_active && (word == 0u || has_bits(word, TRACKED_INACTIVE))) {
        relaxed_store(control.has_activated, 1u);
    }
    uint seen = word != 0u ? word : TRACKED_SEEN | colliders[slot].body;
    seen = is_active ? seen & ~TRACKED_INACTIVE : seen | TRACKED_INACTIVE;
    if (push.is_step && seen != word) {
        tracked_colliders[slot] = seen;
    }
    return is_active;
}

// Whether a collider is inactive, and must be entered in a BVH. An active one leaves the fixed BVH if it can move.
bool place_in_trees(uint slot, bool is_active) {
    uint number = fixed_leaf_numbers[slot];
    bool builds_fixed = push.stale >= STALE_BOTH;
    if (number != 0u && builds_fixed) {
        fixed_leaf_numbers[slot] = 0u;
    } else if (number != 0u && is_active && has_bits(fat_aabbs[slot].kind, BODY_KINEMATIC)) {
        fixed_leaves[number - 1u].low = vec3(HUGE);
        fixed_leaves[number - 1u].high = vec3(-HUGE);
        fixed_leaf_numbers[slot] = 0u;
        relaxed_store(control.moved, 1u);
    }
    return !is_active && (number == 0u || builds_fixed) && fat_aabbs[slot].kind != BODY_NONE;
}

void main() {
    uint slot = item_index();
    bool is_active = false;
    bool is_entered = false;
    if (slot < sizes.collider_slots) {
        is_active = track(slot);
        is_entered = place_in_trees(slot, is_active);
        if (pair_cursors[slot] != 0u || is_active) {
            pair_cursors[slot] = 0u;
        }
    }
    uint index = 0u;
    APPEND(control.active_colliders, uint(is_active), index);
    if (is_active) {
        active_colliders[index] = slot;
    }
    ColliderTree tree = push.stale >= STALE_BOTH ? COLLIDERS_FIXED : COLLIDERS_MOVING;
    APPEND(control.leaves[tree], uint(is_entered), index);
    if (is_entered && tree == COLLIDERS_FIXED) {
        fixed_colliders[index] = slot;
    } else if (is_entered) {
        moving_colliders[index] = slot;
    }
}
