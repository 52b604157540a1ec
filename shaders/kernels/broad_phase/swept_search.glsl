// A search of both BVHs along a path, by one invocation or shared among a workgroup. Then each invocation takes every
// so many runs of leaves, so that none has much to do however many colliders the path crosses.
#include "kernels/broad_phase/traversal.glsl"

const uint RUN_LEAVES = 32u;

struct SweptSearch {
    ColliderTree tree;
    uint link;
    // The leaf that ends the run.
    uint end;
    bool is_shared;
};

void begin_run(inout SweptSearch search, uint first_leaf) {
    uint count = control.leaves[search.tree];
    search.link = first_leaf >= count ? NONE : search.is_shared ? first_leaf | NODE_LEAF : root_link(count);
    search.end = search.is_shared ? first_leaf + RUN_LEAVES : NODE_INDEX;
}

SweptSearch swept_search(ColliderTree tree, bool is_shared) {
    SweptSearch search = SweptSearch(tree, NONE, 0u, is_shared);
    begin_run(search, is_shared ? gl_LocalInvocationID.x * RUN_LEAVES : 0u);
    return search;
}

bool is_over(SweptSearch search) { return search.link == NONE && search.tree == COLLIDERS_FIXED; }

// Moves on by one node, and returns that node's collider if it is a leaf in the way, or else NONE.
uint search_on(SweptAabb swept, inout SweptSearch search) {
    if (search.link == NONE) {
        search = swept_search(COLLIDERS_FIXED, search.is_shared);
        return NONE;
    }
    TreeNode node = node_at(search.tree, search.link);
    bool overlaps = swept_aabb_overlaps(swept, node.low, node.high);
    bool is_leaf = has_bits(search.link, NODE_LEAF);
    search.link = next_link(search.link, node, overlaps);
    // An escape link's index is that of the first leaf beneath it.
    if (search.is_shared && search.link == node.escape && (search.link & NODE_INDEX) >= search.end) {
        begin_run(search, search.end + (GROUP_SIZE - 1u) * RUN_LEAVES);
    }
    return overlaps && is_leaf ? node.content & NODE_INDEX : NONE;
}
