// Lists the bodies that are active, and those whose island wakes in this step, which become so.
#include "kernels/kernel.glsl"
#include "kernels/common/append.glsl"

// Activates an inactive body if its island wakes, and returns whether it does.
bool wakes(uint slot) {
    if (!island_wakes(push.tick, control.has_wake_flags != 0u)) {
        return false;
    }
    uint island = islands[slot];
    if (island == 0u || !island_wakes(push.tick, wake_flags[island - 1u] == control.attempt)) {
        return false;
    }
    inactive_bodies[slot] = 0u;
    body_colours[slot].taken = body_type_of(poses[slot]) == BODY_DYNAMIC ? 0u : NONE;
    relaxed_store(control.has_woken, 1u);
    return true;
}

void main() {
    uint slot = item_index();
    bool is_active = slot < sizes.body_slots && (inactive_bodies[slot] == 0u || wakes(slot));
    uint index = 0u;
    APPEND(control.active_bodies, uint(is_active), index);
    if (is_active) {
        active_bodies[index] = slot;
    }
}
