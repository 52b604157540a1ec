// Listing a pair that is new in this step.

bool was_pair(uint a, uint b) {
    return changes[a] != BOUNDS_RESET && changes[b] != BOUNDS_RESET && is_pair(collider_bounds[a], collider_bounds[b]);
}

// False once there are too many to go on.
bool list_pair(uint a, uint b, uint triangle) {
    uint index = atomicAdd(control.new_pairs, 1u);
    atomicAdd(pair_cursors[a], 1u);
    if (index < push.sizes.pair_capacity) {
        new_pairs[index] = Pair(a, b, has_bits(next_bounds[a].kind | next_bounds[b].kind, SENSOR_BOUNDS) ? UNSENSED : NONE, triangle);
    }
    return index <= push.tick.max_pairs;
}
