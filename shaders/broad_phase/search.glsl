// What both searches for new pairs share. Second argument: whether the tree was built in this step.

#include "broad_phase/joined.glsl"
#include "broad_phase/new_pair.glsl"

// A pair can be new only if one of its colliders has moved.
bool may_hold_new_pair(Node query, Node node) {
    uint moved = query.content | (push.arguments.y != 0u ? node.content : 0u);
    return has_bits(moved, NODE_MOVED) && boxes_meet(query.low, query.high, node.low, node.high);
}

// Lists the two colliders if they have just become a pair. False once there are too many to go on.
bool offer_pair(Node query, Node leaf) {
    uint a = query.content & NODE_INDEX;
    uint b = leaf.content & NODE_INDEX;
    if (was_pair(a, b) || !is_pair(next_bounds[a], next_bounds[b]) || !groups_meet(collider_traits[a], collider_traits[b])) {
        return true;
    }
    if (are_kept_apart(uvec2(next_bounds[a].body, next_bounds[b].body))) {
        return true;
    }
    uvec2 pair = comes_first(placements[a], a, placements[b], b) ? uvec2(a, b) : uvec2(b, a);
    return list_pair(pair.x, pair.y, 0u);
}
