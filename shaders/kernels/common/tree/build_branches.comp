// Builds the branches of a linear BVH (Tero Karras, "Maximizing Parallelism in the Construction of BVHs, Octrees, and
// k-d Trees", 2012). `count_word` is the index in `item_counts` of the number of items.
//
// The tree is the binary radix tree of the sorted keys: a branch covers a range of leaves whose keys share a prefix,
// and splits it where the next bit changes. The children of a split between leaves s and s + 1 get the indices s and s
// + 1, and the root gets 0. So branch i has leaf i at one end of its range, and can find the rest alone:
//
//   1. The range extends toward the neighbour that shares the longer prefix with key i.
//   2. It goes on while keys share more with key i than the other neighbour does.
//   3. The split is after the last key that shares more with the first than the whole range does.
//
// A branch links only to its first child, whose escape link leads to the second. Its AABB comes from the pyramid, not
// from its children. No branch depends on another, so no workgroup needs to see another's writes.
#define ARGUMENTS uint count_word; bool by_body;
#include "kernels/kernel.glsl"
#include "kernels/common/tree/building.glsl"
#include "kernels/common/tree/run_length.glsl"

// The union of the leaves from `first` up to `end`. Each level of the pyramid gives the cells at the range's ends that
// do not fill a cell of the level above.
TreeNode enclose_range(uint first, uint end) {
    TreeNode node = empty_cell();
    for (uint level = 0u; first < end; level++) {
        uint start = level_start(leaf_count(), level);
        while (first < end && (first % PYRAMID_FAN != 0u || end % PYRAMID_FAN != 0u)) {
            uint cell = first % PYRAMID_FAN != 0u ? first++ : --end;
            enclose(node, cell_at(level, start, cell, push.by_body));
        }
        first /= PYRAMID_FAN;
        end /= PYRAMID_FAN;
    }
    return node;
}

void main() {
    if (item_index() + 1u >= leaf_count()) {
        return;
    }
    int index = int(item_index());
    int direction = common_prefix(index, index + 1) > common_prefix(index, index - 1) ? 1 : -1;
    int far_end = index + direction * run_length(index, direction, common_prefix(index, index - direction));
    int first = min(index, far_end);
    int last = max(index, far_end);
    int split = first + run_length(first, 1, common_prefix(first, last));

    TreeNode node = enclose_range(uint(first), uint(last) + 1u);
    node.content |= split == first ? uint(split) | NODE_LEAF : uint(split);
    node.content |= node.escape != NONE ? NODE_SOLE : 0u;
    node.escape = node_after(last);
    branches[index] = node;
}
