// Counts each digit in one tile of keys.
// `count_word` is the index in `item_counts` of the number of items. `shift` is the digit's lowest bit in a key.
#define ARGUMENTS uint count_word; uint shift;
#include "kernels/kernel.glsl"
#include "kernels/common/sort/radix.glsl"

shared uint counts[DIGITS];

void main() {
    if (group_index() >= tile_count()) {
        return;
    }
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
