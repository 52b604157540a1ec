// Whether both of a pair's colliders are inactive, in a world that has a sleeping set.
bool is_inactive(Pair pair) {
    return sizes.has_sleeping_set != 0u
        && has_bits(tracked_colliders[pair.a] & tracked_colliders[pair.b], TRACKED_INACTIVE);
}
