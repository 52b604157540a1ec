// Searches one BVH for each moving collider's new pairs. In the moving BVH a query starts after its own leaf, so that
// each pair is found once. It passes over a branch that is all of its own body.
// `tree` is the BVH that is searched, and `is_rebuilt` says whether this step has rebuilt it.
#define ARGUMENTS ColliderTree tree; bool is_rebuilt;
#include "kernels/kernel.glsl"
#include "kernels/broad_phase/search.glsl"

// A search that needs more nodes is finished by many invocations; see `finish_long_queries`.
const uint NODE_BUDGET = 512u;

// Lists a query that ran out of budget, with the first leaf under `link`, where it must go on.
void defer_query(uint query, uint link) {
    while (!has_bits(link, NODE_LEAF)) {
        link = first_child(branches[link]);
    }
    long_queries[atomicAdd(control.long_queries[push.tree], 1u)] = uvec2(query, link & NODE_INDEX);
}

void main() {
    uint index = item_index();
    if (index >= control.leaves[COLLIDERS_MOVING]) {
        return;
    }
    TreeNode query = moving_leaves[index];
    uint link = query.escape;
    if (push.tree == COLLIDERS_FIXED) {
        link = root_link(leaf_count());
    }
    for (uint visited = 0u; link != NONE && visited < NODE_BUDGET; visited++) {
        bool is_leaf = has_bits(link, NODE_LEAF);
        TreeNode node = is_leaf ? leaves[link & NODE_INDEX] : branches[link];
        bool overlaps = may_hold_new_pair(query, node);
        if (overlaps && has_bits(node.content, NODE_SOLE)) {
            overlaps = body_of(leaves[link]) != body_of(query);
        }
        link = next_link(link, node, overlaps);
        if (overlaps && is_leaf && !offer_pair(query, node)) {
            return;
        }
    }
    if (link != NONE) {
        defer_query(index, link);
    }
}
