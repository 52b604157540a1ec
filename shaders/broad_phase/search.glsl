// What both searches for new pairs share. Second argument: whether the tree was built in this step.

// A pair can be new only if one of its colliders has moved.
bool may_hold_new_pair(Node query, Node node) {
    uint moved = query.content | (push.arguments.y != 0u ? node.content : 0u);
    return has_bits(moved, NODE_MOVED) && boxes_meet(query.low, query.high, node.low, node.high);
}

// Lists the two colliders if they have just become a pair. False once there are too many to go on.
bool offer_pair(Node query, Node leaf) {
    uint a = query.content & NODE_INDEX;
    uint b = leaf.content & NODE_INDEX;
    bool was_pair = changes[a] != BOUNDS_RESET && changes[b] != BOUNDS_RESET && is_pair(collider_bounds[a], collider_bounds[b]);
    if (was_pair || !is_pair(next_bounds[a], next_bounds[b])) {
        return true;
    }
    uvec2 pair = comes_first(placements[a], a, placements[b], b) ? uvec2(a, b) : uvec2(b, a);
    uint index = atomicAdd(control.new_pairs, 1u);
    atomicAdd(pair_cursors[pair.x], 1u);
    if (index < push.sizes.pair_capacity) {
        new_pairs[index] = pair;
    }
    return index <= push.tick.max_pairs;
}
