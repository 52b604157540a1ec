// Finishes the BVH queries that ran out of budget. Each invocation takes one query against one second-level cell of
// each pyramid, so its work is bounded however much the query covers.
// `rebuilt_fixed` says whether this step has rebuilt the fixed BVH.
#define ARGUMENTS bool rebuilt_fixed;
#include "kernels/kernel.glsl"
#include "kernels/broad_phase/search.glsl"

bool is_worth_searching(TreeNode query, ColliderTree tree, uint place) {
    TreeNode cell = tree == COLLIDERS_FIXED ? fixed_pyramid[place] : moving_pyramid[place];
    return may_hold_new_pair(query, tree, cell) && cell.escape != body_of(query);
}

// Tests a query against a cell's leaves from `first_leaf` on. False once there are too many pairs to go on.
bool search_cell(TreeNode query, ColliderTree tree, uint cell, uint first_leaf) {
    uint end = min((cell + 1u) * PYRAMID_FAN * PYRAMID_FAN, control.leaves[tree]);
    uint leaf = max(cell * PYRAMID_FAN * PYRAMID_FAN, first_leaf);
    if (leaf >= end || !is_worth_searching(query, tree, level_start(control.leaves[tree], 2u) + cell)) {
        return true;
    }
    while (leaf < end) {
        if (leaf % PYRAMID_FAN == 0u && !is_worth_searching(query, tree, leaf / PYRAMID_FAN)) {
            leaf += PYRAMID_FAN;
            continue;
        }
        TreeNode node = node_at(tree, leaf++ | NODE_LEAF);
        if (may_hold_new_pair(query, tree, node) && !offer_pair(query, node)) {
            return false;
        }
    }
    return true;
}

void main() {
    bool goes_on = relaxed_load(control.new_pairs) <= push.tick.max_pairs;
    for (uint i = gl_WorkGroupID.y; i < control.long_queries && goes_on; i += GROUPS_PER_ROW) {
        TreeNode query = moving_leaves[long_queries[i].leaf];
        for (ColliderTree tree = COLLIDERS_MOVING; tree <= COLLIDERS_FIXED && goes_on; tree++) {
            goes_on = search_cell(query, tree, gl_GlobalInvocationID.x, long_queries[i].first_unseen[tree]);
        }
    }
}
