// Finishes the searches that ran out of budget. Each invocation takes one query against one
// second-level cell of the pyramid, so its work is bounded however much the query covers.
#include "kernel.glsl"
#include "broad_phase/tree.glsl"
#include "broad_phase/search.glsl"

bool search_cell(Node query, uint cell, uint first_leaf) {
    uint end = min((cell + 1u) * PYRAMID_FAN * PYRAMID_FAN, leaf_count());
    uint leaf = max(cell * PYRAMID_FAN * PYRAMID_FAN, first_leaf);
    while (leaf < end) {
        if (leaf % PYRAMID_FAN == 0u && !may_hold_new_pair(query, pyramid[leaf / PYRAMID_FAN])) {
            leaf += PYRAMID_FAN;
            continue;
        }
        Node node = leaves[leaf++];
        if (may_hold_new_pair(query, node) && !offer_pair(query, node)) {
            return false;
        }
    }
    return true;
}

void main() {
    uint cell = gl_GlobalInvocationID.x;
    if (cell >= level_size(2u) || control.new_pairs > push.tick.max_pairs) {
        return;
    }
    Node box = pyramid[level_start(2u) + cell];
    for (uint i = gl_WorkGroupID.y; i < control.long_queries[push.arguments.x]; i += gl_NumWorkGroups.y) {
        Node query = queries[long_queries[i].x];
        if (may_hold_new_pair(query, box) && !search_cell(query, cell, long_queries[i].y)) {
            return;
        }
    }
}
