// Taking pairs and contacts out of the sleeping set.

#include "kernels/activity/counts.glsl"

// The pair at this index, with NONE for `a` if there is none.
Pair sleeping_pair(uint index) {
    Pair pair = Pair(NONE, NONE, PAIR_APART, 0u);
    if (index < control.sleeping.ends.pairs) {
        pair = sleeping_pairs[index];
    }
    pair.a = pair.a == NONE ? NONE : pair.a & ~SLEEPING_REPORTED;
    return pair;
}

// Leaves a gap where a pair was, and returns its place and its contact's among those that are kept.
uvec2 take_sleeping_pair(uint index, Pair pair) {
    uint at = contact_of(pair);
    bool touches = false;
    if (state_of(pair) == PAIR_MANIFOLD) {
        touches = is_touching(sleeping_manifold_headers[at].contact, sleeping_manifold_origins[at].separation);
    } else if (state_of(pair) == PAIR_POINT) {
        touches = is_touching(sleeping_point_contacts[at], sleeping_point_manifolds[at].separation);
    }
    atomicAdd(control.sleeping_touches, 0u - uint(touches));
    atomicAdd(control.sleeping_reporters, 0u - uint(has_bits(sleeping_pairs[index].a, SLEEPING_REPORTED)));
    sleeping_pairs[index].a = NONE;
    uvec2 places = uvec2(0u);
    COUNT_PAIR(control.sleeping.held, pair, 0u - 1u, places);
    COUNT_PAIR(control.report.kept, pair, 1u, places);
    return places;
}
