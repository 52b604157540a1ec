// Adds to bodies what controllers have put in their velocity sums.
#include "kernels/kernel.glsl"
#include "kernels/resolve/overflow.glsl"

void main() {
    uvec2 bodies = item_index() < sizes.controller_slots ? controller_steps[item_index()].merged : uvec2(NONE);
    for (uint side = 0u; side < 2u; side++) {
        if (bodies[side] != NONE) {
            merge_shares(bodies[side]);
        }
    }
}
