// Adds `change` to some ContactCounts for a pair and for any contact of it, and sets `places` to what those were.
#define COUNT_PAIR(counts, pair, change, places) { \
    places.x = atomicAdd(counts.pairs, change); \
    if (state_of(pair) == PAIR_MANIFOLD) { places.y = atomicAdd(counts.manifolds, change); } \
    if (state_of(pair) == PAIR_POINT) { places.y = atomicAdd(counts.points, change); } \
}

// A pair whose contact, if it has one, has moved to this index.
Pair with_contact_at(Pair pair, uint index) {
    return has_contact(pair) ? Pair(pair.a, pair.b, tagged(state_of(pair), index), pair.axis) : pair;
}
