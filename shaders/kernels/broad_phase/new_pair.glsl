// Lists a pair that is new in this step. False once there are too many to go on.
bool list_pair(Pair pair) {
    uint index = atomicAdd(control.new_pairs, 1u);
    atomicAdd(pair_cursors[pair.a], 1u);
    if (index < sizes.pair_capacity) {
        new_pairs[index] = pair;
    }
    return index <= push.tick.max_pairs;
}
