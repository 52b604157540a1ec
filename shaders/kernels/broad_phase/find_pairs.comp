// Searches both BVHs for each moving collider's new pairs. In the moving BVH a query starts after its own leaf, so that
// each pair is found once. It passes over a branch that is all of its own body.
// `rebuilt_fixed` says whether this step has rebuilt the fixed BVH.
#define ARGUMENTS bool rebuilt_fixed;
#include "kernels/kernel.glsl"
#include "kernels/broad_phase/search.glsl"

// A search of one BVH that needs more nodes is finished by many invocations; see `finish_long_queries`.
const uint NODE_BUDGET = 512u;

// Searches from `link` on. Returns the first leaf that it has yet to see if it runs out of budget, and else NONE.
uint search(TreeNode query, ColliderTree tree, uint link) {
    for (uint visited = 0u; link != NONE && visited < NODE_BUDGET; visited++) {
        TreeNode node = node_at(tree, link);
        bool overlaps = may_hold_new_pair(query, tree, node);
        if (overlaps && has_bits(node.content, NODE_SOLE)) {
            overlaps = body_of(node_at(tree, link | NODE_LEAF)) != body_of(query);
        }
        if (overlaps && has_bits(link, NODE_LEAF) && !offer_pair(query, node)) {
            return NONE;
        }
        link = next_link(link, node, overlaps);
    }
    while (!has_bits(link, NODE_LEAF)) {
        link = first_child(node_at(tree, link));
    }
    return link == NONE ? NONE : link & NODE_INDEX;
}

void main() {
    uint index = item_index();
    if (index >= control.leaves[COLLIDERS_MOVING]) {
        return;
    }
    TreeNode query = moving_leaves[index];
    uvec2 unseen = uvec2(NONE);
    for (ColliderTree tree = COLLIDERS_MOVING; tree <= COLLIDERS_FIXED; tree++) {
        unseen[tree] = search(query, tree, tree == COLLIDERS_MOVING ? query.escape : root_link(control.leaves[tree]));
    }
    if (unseen != uvec2(NONE)) {
        uint place = atomicAdd(control.long_queries, 1u);
        long_queries[place] = LongQuery(index, uint[2](unseen.x, unseen.y));
        atomicMax(dispatches[DISPATCH_LONG_QUERIES].y, min(place + 1u, GROUPS_PER_ROW));
    }
}
