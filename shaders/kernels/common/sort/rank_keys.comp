// Sorts a few items from `sort_source` into `sort_target` in one dispatch: each counts those that come before it.
// `count_word` is the index in `item_counts` of the number of items.
#define ARGUMENTS uint count_word;
#include "kernels/kernel.glsl"

shared uint keys[GROUP_SIZE];

void main() {
    uint count = item_counts[push.count_word];
    uint index = item_index();
    uvec2 item = index < count ? sort_source[index] : uvec2(0u);
    uint rank = 0u;
    for (uint first = 0u; first < count; first += GROUP_SIZE) {
        barrier();
        keys[gl_LocalInvocationID.x] = sort_source[min(first + gl_LocalInvocationID.x, count - 1u)].x;
        barrier();
        for (uint other = 0u; other < min(GROUP_SIZE, count - first); other++) {
            rank += uint(keys[other] < item.x || (keys[other] == item.x && first + other < index));
        }
    }
    if (index < count) {
        sort_target[rank] = item;
    }
}
