// Fills `level` of the pyramid of AABB unions from the level below.
// `count_word` is the index in `item_counts` of the number of items.
#define ARGUMENTS uint count_word; uint level;
#include "kernels/kernel.glsl"
#include "kernels/common/tree/building.glsl"

void main() {
    uint level = push.level;
    uint cell = item_index();
    if (cell >= level_size(leaf_count(), level)) {
        return;
    }
    TreeNode node = empty_cell();
    uint below = level_start(leaf_count(), level - 1u);
    uint end = min((cell + 1u) * PYRAMID_FAN, level_size(leaf_count(), level - 1u));
    for (uint i = cell * PYRAMID_FAN; i < end; i++) {
        enclose(node, pyramid[below + i]);
    }
    pyramid[level_start(leaf_count(), level) + cell] = node;
}
