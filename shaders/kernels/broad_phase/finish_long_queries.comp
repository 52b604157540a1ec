// Finishes the BVH queries that ran out of budget. Each invocation takes one query against one second-level cell of the
// pyramid, so its work is bounded however much the query covers.
// `tree` is the BVH that is searched, and `is_rebuilt` says whether this step has rebuilt it.
#define ARGUMENTS ColliderTree tree; bool is_rebuilt;
#include "kernels/kernel.glsl"
#include "kernels/broad_phase/search.glsl"

bool is_worth_searching(TreeNode query, TreeNode cell) {
    return may_hold_new_pair(query, cell) && cell.escape != body_of(query);
}

// Tests a query against a cell's leaves from `first_leaf` on. False once there are too many pairs to go on.
bool search_cell(TreeNode query, uint cell, uint first_leaf) {
    uint end = min((cell + 1u) * PYRAMID_FAN * PYRAMID_FAN, leaf_count());
    uint leaf = max(cell * PYRAMID_FAN * PYRAMID_FAN, first_leaf);
    while (leaf < end) {
        if (leaf % PYRAMID_FAN == 0u && !is_worth_searching(query, pyramid[leaf / PYRAMID_FAN])) {
            leaf += PYRAMID_FAN;
            continue;
        }
        TreeNode node = leaves[leaf++];
        if (may_hold_new_pair(query, node) && !offer_pair(query, node)) {
            return false;
        }
    }
    return true;
}

void main() {
    uint cell = gl_GlobalInvocationID.x;
    if (cell >= level_size(leaf_count(), 2u) || control.new_pairs > push.tick.max_pairs) {
        return;
    }
    TreeNode cell_node = pyramid[level_start(leaf_count(), 2u) + cell];
    for (uint i = gl_WorkGroupID.y; i < control.long_queries[push.tree]; i += gl_NumWorkGroups.y) {
        TreeNode query = moving_leaves[long_queries[i].x];
        if (is_worth_searching(query, cell_node) && !search_cell(query, cell, long_queries[i].y)) {
            return;
        }
    }
}
