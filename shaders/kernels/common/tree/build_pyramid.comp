// Fills `level` of the pyramid of AABB unions from the level below. Level 0 is the leaves.
// `count_word` is the index in `item_counts` of the number of items.
#define ARGUMENTS uint count_word; uint level; bool by_body;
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
        enclose(node, cell_at(level - 1u, below, i, push.by_body));
    }
    pyramid[level_start(leaf_count(), level) + cell] = node;
}
