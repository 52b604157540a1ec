// What both searches for new pairs share. Second argument: whether the tree was built in this step.

#include "broad_phase/new_pair.glsl"

// A pair can be new only if one of its colliders has moved.
bool may_hold_new_pair(Node query, Node node) {
    uint moved = query.content | (push.arguments.y != 0u ? node.content : 0u);
    return has_bits(moved, NODE_MOVED) && boxes_meet(query.low, query.high, node.low, node.high);
}

// Walks both bodies' lists of joints until the shorter ends.
bool are_kept_apart(uvec2 bodies) {
    uvec2 links = uvec2(body_properties[bodies.x].first_joint, body_properties[bodies.y].first_joint);
    bool found = false;
    while (links.x != 0u && links.y != 0u && !found) {
        uint slot = links.x - 1u;
        found = keeps_apart(joint_frames[slot], joint_settings[slot], joint_states[slot], bodies.y);
        links = uvec2(links.y, next_joint(joint_frames[slot], joint_settings[slot], bodies.x));
        bodies = bodies.yx;
    }
    return found;
}

// Lists the two colliders if they have just become a pair. False once there are too many to go on.
bool offer_pair(Node query, Node leaf) {
    uint a = query.content & NODE_INDEX;
    uint b = leaf.content & NODE_INDEX;
    if (was_pair(a, b) || !is_pair(next_bounds[a], next_bounds[b]) || !groups_meet(collider_groups[a], collider_groups[b])) {
        return true;
    }
    if (push.sizes.joint_slots != 0u && are_kept_apart(uvec2(next_bounds[a].body, next_bounds[b].body))) {
        return true;
    }
    uvec2 pair = comes_first(placements[a], a, placements[b], b) ? uvec2(a, b) : uvec2(b, a);
    return list_pair(pair.x, pair.y, 0u);
}
