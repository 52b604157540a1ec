// Two colliders whose fat AABBs overlap.

#include "shared/declare.glsl"
#include "shared/math/tagged.glsl"

// What the narrow phase last found for a pair.
#define PairState ENUM
const PairState PAIR_APART = 0u;
// The pair has a contact in `point_contacts`.
const PairState PAIR_POINT = 1u;
// The pair has a contact in the manifolds' tables.
const PairState PAIR_MANIFOLD = 2u;
const PairState PAIR_SENSOR_CLEAR = 3u;
const PairState PAIR_SENSOR_OVERLAP = 4u;
// Apart, and found in this step, so that it outlives a reset of its colliders. Only the CPU needs the mark.
const PairState PAIR_NEW = 5u;

struct Pair {
    uint a;
    uint b;
    // The PairState, tagged onto the index of any contact.
    uint state_and_contact;
    // With a mesh, the triangle, counted from one; the pair with none stands for the whole mesh. For other shapes
    // with no contact, their cached separating axis, packed, or zero.
    uint axis;
};

PairState state_of(Pair pair) { return tag_of(pair.state_and_contact); }
uint contact_of(Pair pair) { return index_of(pair.state_and_contact); }
bool has_contact(Pair pair) { return state_of(pair) == PAIR_POINT || state_of(pair) == PAIR_MANIFOLD; }
bool is_sensing(Pair pair) { return state_of(pair) == PAIR_SENSOR_CLEAR || state_of(pair) == PAIR_SENSOR_OVERLAP; }

struct ContactCounts {
    uint pairs;
    uint points;
    uint manifolds;
};
