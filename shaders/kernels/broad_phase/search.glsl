// What `find_pairs` and `finish_long_queries` share. A BVH's marks say which fat AABBs have changed, and
// count only if this step has rebuilt it.
#include "kernels/broad_phase/new_pair.glsl"
#include "kernels/broad_phase/traversal.glsl"

uint body_of(TreeNode leaf) { return next_fat_aabbs[leaf.content & NODE_INDEX].body; }

// Whether a node may hold a new pair for the query. A pair can be new only if one of its fat AABBs has changed.
bool may_hold_new_pair(TreeNode query, ColliderTree tree, TreeNode node) {
    uint marks = query.content | (tree == COLLIDERS_MOVING || push.rebuilt_fixed ? node.content : 0u);
    return has_bits(marks, NODE_MARKED) && aabbs_overlap(query.low, query.high, node.low, node.high);
}

// Lists the two colliders if they have just become a pair. False once there are too many to go on.
bool offer_pair(TreeNode query, TreeNode leaf) {
    uint a = query.content & NODE_INDEX;
    uint b = leaf.content & NODE_INDEX;
    if (was_pair(a, b) || !is_pair(next_fat_aabbs[a], next_fat_aabbs[b])) {
        return true;
    }
    return !may_collide(a, b, sizes.joint_slots != 0u) || list_pair(new_pair(a, b));
}
