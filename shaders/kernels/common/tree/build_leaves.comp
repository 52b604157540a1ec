// Makes a BVH leaf of each sorted item. `count_word` is the index in `item_counts` of the number of items.
#define ARGUMENTS uint count_word;
#include "kernels/kernel.glsl"
#include "kernels/common/tree/building.glsl"

void main() {
    uint index = item_index();
    if (index < leaf_count()) {
        uint slot = sort_items[index].y;
        Aabb aabb = item_aabbs[slot];
        uint mark = item_marks[slot] != 0u ? NODE_MARKED : 0u;
        leaves[index] = TreeNode(aabb.low, slot | mark, aabb.high, node_after(int(index)));
    }
}
