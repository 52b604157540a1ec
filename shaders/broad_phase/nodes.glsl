// Walking either tree along a sweep, for kernels that have both bound.

uint root_link(bool fixed_tree) {
    uint count = control.leaves[fixed_tree ? TREE_FIXED : TREE_MOVING];
    return count == 0u ? NONE : count == 1u ? NODE_LEAF : 0u;
}

// Moves `link` on by one node, and returns that node's collider if it is a leaf in the sweep's way.
uint descend(Sweep sweep, bool fixed_tree, inout uint link) {
    bool is_leaf = has_bits(link, NODE_LEAF);
    uint index = link & NODE_INDEX;
    Node node = fixed_tree ? (is_leaf ? fixed_leaves[index] : fixed_branches[index]) : (is_leaf ? queries[index] : moving_branches[index]);
    bool met = sweep_meets(sweep, node.low, node.high);
    link = met && !is_leaf ? node.content & ~NODE_MOVED : node.escape;
    return met && is_leaf ? node.content & NODE_INDEX : NONE;
}
