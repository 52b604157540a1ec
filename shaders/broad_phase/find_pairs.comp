// Searches one tree for each moving collider's new pairs.
#include "kernel.glsl"
#include "broad_phase/tree.glsl"
#include "broad_phase/search.glsl"

// A search that needs more nodes is finished by many invocations; see `finish_long_queries`.
const uint NODE_BUDGET = 512u;

void put_off(uint query, uint link) {
    while (!has_bits(link, NODE_LEAF)) {
        link = branches[link].content & ~NODE_MOVED;
    }
    long_queries[atomicAdd(control.long_queries[push.arguments.x], 1u)] = uvec2(query, link & NODE_INDEX);
}

void main() {
    uint index = item_index();
    if (index >= control.leaves[TREE_MOVING]) {
        return;
    }
    Node query = queries[index];
    uint link = query.escape;
    if (push.arguments.x == TREE_FIXED) {
        link = leaf_count() == 1u ? NODE_LEAF : 0u;
    }
    for (uint visited = 0u; link != NONE && visited < NODE_BUDGET; visited++) {
        bool is_leaf = has_bits(link, NODE_LEAF);
        Node node = is_leaf ? leaves[link & NODE_INDEX] : branches[link];
        bool met = may_hold_new_pair(query, node);
        link = met && !is_leaf ? node.content & ~NODE_MOVED : node.escape;
        if (met && is_leaf && !offer_pair(query, node)) {
            return;
        }
    }
    if (link != NONE) {
        put_off(index, link);
    }
}
