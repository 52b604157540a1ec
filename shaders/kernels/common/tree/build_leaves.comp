// Makes a BVH leaf of each sorted item. A workgroup takes those under one cell of the pyramid's second level, and fills
// that cell and those of the first level under it. `count_word` is the index in `item_counts` of the number of items.
#define ARGUMENTS uint count_word; bool by_body;
#include "kernels/kernel.glsl"
#include "kernels/common/tree/building.glsl"

const uint GROUP_LEAVES = PYRAMID_FAN * PYRAMID_FAN;

shared TreeNode leaf_cells[GROUP_LEAVES];
shared TreeNode first_cells[PYRAMID_FAN];

void main() {
    uint first_leaf = group_index() * GROUP_LEAVES;
    if (first_leaf >= leaf_count()) {
        return;
    }
    uint lane = gl_LocalInvocationID.x;
    uint own_leaves = min(leaf_count() - first_leaf, GROUP_LEAVES);
    for (uint own = lane; own < own_leaves; own += GROUP_SIZE) {
        uint index = first_leaf + own;
        uint slot = leaf_order[index].y;
        Aabb aabb = item_aabbs[slot];
        // One that has gone since the sort overlaps nothing, but is no `empty_cell`, since its body still counts.
        if (aabb.kind == BODY_NONE) {
            aabb.low = vec3(0.5 * HUGE);
            aabb.high = vec3(-HUGE);
        }
        uint content = slot | (item_marks[slot] != 0u ? NODE_MARKED : 0u);
        TreeNode leaf = TreeNode(aabb.low, content, aabb.high, node_after(int(index)));
        leaves[index] = leaf;
        leaf_cells[own] = leaf_cell(leaf, push.by_body);
    }
    barrier();
    uint own_cells = level_size(own_leaves, 1u);
    if (lane < own_cells) {
        TreeNode cell = empty_cell();
        for (uint own = lane * PYRAMID_FAN; own < min((lane + 1u) * PYRAMID_FAN, own_leaves); own++) {
            enclose(cell, leaf_cells[own]);
        }
        first_cells[lane] = cell;
        pyramid[group_index() * PYRAMID_FAN + lane] = cell;
    }
    barrier();
    if (lane == 0u) {
        TreeNode cell = empty_cell();
        for (uint own = 0u; own < own_cells; own++) {
            enclose(cell, first_cells[own]);
        }
        pyramid[level_start(leaf_count(), 2u) + group_index()] = cell;
    }
}
