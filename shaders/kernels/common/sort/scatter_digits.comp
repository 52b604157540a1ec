// Moves one tile of keys to their places. A key's rank among equal digits comes from a bit for each invocation, which
// keeps the sort stable without subgroup operations.
// `count_word` is the index in `item_counts` of the number of items. `shift` is the digit's lowest bit in a key.
#define ARGUMENTS uint count_word; uint shift;
#include "kernels/kernel.glsl"
#include "kernels/common/sort/radix.glsl"
#include "kernels/common/scan.glsl"

const uint WORDS = GROUP_SIZE / 32u;
shared uint offsets[DIGITS];
// For each digit, a bit for each invocation whose key has it.
shared uint holders[DIGITS * WORDS];

void main() {
    if (group_index() >= tile_count()) {
        return;
    }
    uint lane = gl_LocalInvocationID.x;
    uint even = 2u * lane;
    uint total = 0u;
    uint before = sum_before(digit_counts[even] + digit_counts[even + 1u], total);
    offsets[even] = before + digit_counts[count_index(even, group_index())];
    offsets[even + 1u] = before + digit_counts[even] + digit_counts[count_index(even + 1u, group_index())];
    for (uint word = lane; word < DIGITS * WORDS; word += GROUP_SIZE) {
        holders[word] = 0u;
    }
    barrier();

    uint end = min((group_index() + 1u) * TILE_SIZE, key_count());
    for (uint first = group_index() * TILE_SIZE; first < end; first += GROUP_SIZE) {
        bool present = first + lane < end;
        uvec2 item = present ? sort_source[first + lane] : uvec2(0u);
        uint digit = digit_of(item);
        uint own_word = lane / 32u;
        uint own_bit = 1u << (lane % 32u);
        if (present) {
            atomicOr(holders[digit * WORDS + own_word], own_bit);
        }
        barrier();
        if (present) {
            uint rank = bitCount(holders[digit * WORDS + own_word] & (own_bit - 1u));
            for (uint word = 0u; word < own_word; word++) {
                rank += bitCount(holders[digit * WORDS + word]);
            }
            sort_target[offsets[digit] + rank] = item;
        }
        barrier();
        if (present) {
            atomicAdd(offsets[digit], 1u);
            atomicAnd(holders[digit * WORDS + own_word], ~own_bit);
        }
        barrier();
    }
}
