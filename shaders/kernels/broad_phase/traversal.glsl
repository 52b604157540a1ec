// Stackless traversal of either of the broad phase's BVHs along a swept AABB.

// Moves `link` on by one node, and returns that node's collider if it is a leaf in the way, or else NONE.
uint descend(SweptAabb swept, ColliderTree tree, inout uint link) {
    bool is_leaf = has_bits(link, NODE_LEAF);
    uint index = link & NODE_INDEX;
    TreeNode node = tree == COLLIDERS_FIXED
        ? (is_leaf ? fixed_leaves[index] : fixed_branches[index])
        : (is_leaf ? moving_leaves[index] : moving_branches[index]);
    bool overlaps = swept_aabb_overlaps(swept, node.low, node.high);
    link = next_link(link, node, overlaps);
    return overlaps && is_leaf ? node.content & NODE_INDEX : NONE;
}
