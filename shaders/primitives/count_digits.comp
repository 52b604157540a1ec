// Counts each digit in one tile of keys.
#include "kernel.glsl"
#include "primitives/radix.glsl"

shared uint counts[DIGITS];

void main() {
    uint lane = gl_LocalInvocationID.x;
    for (uint digit = lane; digit < DIGITS; digit += GROUP_SIZE) {
        counts[digit] = 0u;
    }
    barrier();
    uint end = min((group_index() + 1u) * TILE_SIZE, key_count());
    for (uint i = group_index() * TILE_SIZE + lane; i < end; i += GROUP_SIZE) {
        atomicAdd(counts[digit_of(sort_source[i])], 1u);
    }
    barrier();
    for (uint digit = lane; digit < DIGITS; digit += GROUP_SIZE) {
        digit_counts[count_index(digit, group_index())] = counts[digit];
    }
}
