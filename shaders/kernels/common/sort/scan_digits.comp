// Turns each digit's counts into offsets, by a prefix sum over the tiles. An invocation takes a digit while there are
// few tiles, and a workgroup when there are many.
// `count_word` is the index in `item_counts` of the number of items. `shift` is the digit's lowest bit in a key.
#define ARGUMENTS uint count_word; uint shift;
#include "kernels/kernel.glsl"
#include "kernels/common/sort/radix.glsl"
#include "kernels/common/scan.glsl"

void main() {
    uint tiles = tile_count();
    bool has_few_tiles = tiles <= TILES_FOR_GROUP_SCAN;
    if (group_index() >= (has_few_tiles ? DIGITS / GROUP_SIZE : DIGITS)) {
        return;
    }
    uint running = 0u;
    if (has_few_tiles) {
        uint digit = item_index();
        for (uint tile = 0u; tile < tiles; tile++) {
            uint count = digit_counts[count_index(digit, tile)];
            digit_counts[count_index(digit, tile)] = running;
            running += count;
        }
        digit_counts[digit] = running;
        return;
    }

    uint digit = group_index();
    for (uint first = 0u; first < tiles; first += GROUP_SIZE) {
        uint tile = first + gl_LocalInvocationID.x;
        uint total = 0u;
        uint before = sum_before(tile < tiles ? digit_counts[count_index(digit, tile)] : 0u, total);
        if (tile < tiles) {
            digit_counts[count_index(digit, tile)] = running + before;
        }
        running += total;
    }
    if (gl_LocalInvocationID.x == 0u) {
        digit_counts[digit] = running;
    }
}
