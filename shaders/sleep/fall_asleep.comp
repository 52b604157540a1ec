// Puts to sleep each body whose whole island may.
#include "kernel.glsl"
#include "sleep/forest.glsl"

void main() {
    uint slot = item_index();
    if (slot < push.sizes.body_slots && is_awake(poses[slot])) {
        uint root = root_of(slot);
        if (root != NONE) {
            islands[slot] = root + 1u;
            poses[slot].status |= STATUS_ASLEEP;
            velocities[slot] = velocity_of(vec3(0.0), vec3(0.0));
        }
    }
}
