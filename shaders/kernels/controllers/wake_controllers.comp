// Sets the wake flags of each controller's body and its ground, if either is awake or edited.
#include "kernels/kernel.glsl"
#include "kernels/sleep/wake_flags.glsl"

void main() {
    uint slot = item_index();
    uvec2 bodies = slot < sizes.controller_slots ? woken_by_controller(slot, sizes.collider_slots) : uvec2(NONE);
    for (uint side = 0u; side < 2u; side++) {
        if (bodies[side] != NONE) {
            flag_island(bodies[side]);
        }
    }
}
