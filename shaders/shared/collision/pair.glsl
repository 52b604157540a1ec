// Two colliders whose fat AABBs overlap.

#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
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
    // The PairState, tagged onto the index of any contact, or onto the clearance of a pair that is apart.
    uint state_and_contact;
    // With a mesh, the triangle, counted from one; the pair with none stands for the whole mesh. For other shapes
    // with no contact, their cached separating axis, packed, or zero.
    uint axis;
};

PairState state_of(Pair pair) { return tag_of(pair.state_and_contact); }
uint contact_of(Pair pair) { return index_of(pair.state_and_contact); }
bool has_contact(Pair pair) { return state_of(pair) == PAIR_POINT || state_of(pair) == PAIR_MANIFOLD; }
bool is_sensing(Pair pair) { return state_of(pair) == PAIR_SENSOR_CLEAR || state_of(pair) == PAIR_SENSOR_OVERLAP; }

// A pair's clearance is how far its surfaces must still move before it can have a contact, and a collider's drift is
// the most that its surface has moved since the last step. Both count units of about a micrometre.
const float CLEARANCE_UNITS = 1048576.0;
// Metres. No clearance is greater, so a drift of this much leaves none.
const float MAX_CLEARANCE = 4.0;

// The clearance of surfaces that are at least this far apart.
uint packed_clearance(float gap) {
    return uint(clamped(gap - SPECULATIVE_DISTANCE, 0.0, MAX_CLEARANCE) * CLEARANCE_UNITS);
}

uint clearance_of(Pair pair) { return state_of(pair) == PAIR_APART ? index_of(pair.state_and_contact) : 0u; }

uint clearance_after(uint clearance, uint drift) { return clearance - min_word(clearance, drift); }

// A pair that is apart, after its two colliders have drifted this much between them.
Pair drifted(Pair pair, uint drift) {
    return Pair(pair.a, pair.b, tagged(PAIR_APART, clearance_after(clearance_of(pair), drift)), pair.axis);
}

struct ContactCounts {
    uint pairs;
    uint points;
    uint manifolds;
};
