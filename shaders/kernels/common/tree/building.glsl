// What the kernels that build a BVH share.

uint leaf_count() { return item_counts[push.count_word]; }

// The number of leading bits that two sorted keys share, with ties broken by index; -1 if `j` is past either end.
int common_prefix(int i, int j) {
    if (j < 0 || j >= int(leaf_count())) {
        return -1;
    }
    uint difference = leaf_order[i].x ^ leaf_order[j].x;
    return difference != 0u ? 31 - findMSB(difference) : 63 - findMSB(uint(i ^ j));
}

// The escape link of a node that ends at leaf `last`: the largest node that starts at the next leaf. That is the branch
// of the same index if its range extends forward, and otherwise the leaf itself.
uint node_after(int last) {
    int next = last + 1;
    if (next == int(leaf_count())) {
        return NONE;
    }
    return common_prefix(next, next + 1) > common_prefix(next, last) ? uint(next) : uint(next) | NODE_LEAF;
}

TreeNode empty_cell() { return TreeNode(vec3(HUGE), 0u, vec3(-HUGE), NONE); }

// A leaf as a cell of the pyramid. Unless `by_body`, no leaves count as sharing one.
TreeNode leaf_cell(TreeNode leaf, bool by_body) {
    return TreeNode(leaf.low, leaf.content, leaf.high, by_body ? item_aabbs[leaf.content & NODE_INDEX].body : NONE);
}

// A cell of the pyramid, whose level 0 is the leaves. `start` is the `level_start`.
TreeNode cell_at(uint level, uint start, uint index, bool by_body) {
    if (level != 0u) {
        return pyramid[start + index];
    }
    return leaf_cell(leaves[index], by_body);
}

// Grows a cell to hold another, and takes on its mark.
void enclose(inout TreeNode node, TreeNode part) {
    node.escape = node.low.x == HUGE || node.escape == part.escape ? part.escape : NONE;
    node.low = exact_min3(node.low, part.low);
    node.high = exact_max3(node.high, part.high);
    node.content |= part.content & NODE_MARKED;
}
