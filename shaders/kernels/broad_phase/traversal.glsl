// Stackless traversal of either of the broad phase's BVHs.

TreeNode node_at(ColliderTree tree, uint link) {
    bool is_leaf = has_bits(link, NODE_LEAF);
    uint index = link & NODE_INDEX;
    return tree == COLLIDERS_FIXED
        ? (is_leaf ? fixed_leaves[index] : fixed_branches[index])
        : (is_leaf ? moving_leaves[index] : moving_branches[index]);
}

// Moves `link` on by one node, and returns that node's collider if it is a leaf in the way, or else NONE.
uint descend(SweptAabb swept, ColliderTree tree, inout uint link) {
    bool is_leaf = has_bits(link, NODE_LEAF);
    TreeNode node = node_at(tree, link);
    bool overlaps = swept_aabb_overlaps(swept, node.low, node.high);
    link = next_link(link, node, overlaps);
    return overlaps && is_leaf ? node.content & NODE_INDEX : NONE;
}
