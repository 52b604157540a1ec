// What lets a step on the device pass over the things that are fixed or asleep. Only a world with many of them has
// these tables, and none of this changes a result.
//
// A body becomes inactive once a whole step has left it as it was: its scratch then holds what every later step would
// write there. An edit, a push or the waking of its island makes it active again. A collider is inactive while its body
// is, unless it has just been written. Steps work through lists of the active ones. A joint between
// inactive bodies is dormant without being read.
//
// An inactive collider that can move lingers in the moving BVH, until there are enough such to build the fixed one
// anew with them. When one becomes active, its leaf there is emptied.
//
// A pair of two inactive colliders is deactivated: it moves to the sleeping set, with its contact. It is activated when
// either collider is, or within a step if that wakes a body of its contact or of a sensor's pair. It then leaves a gap,
// and the set is compacted when it has too many.

#include "shared/collision/contact.glsl"
#include "shared/collision/manifold.glsl"
#include "shared/collision/pair.glsl"
#include "shared/collision/spheres.glsl"
#include "shared/declare.glsl"

// Not zero for a body that is inactive.
TABLE(uint, inactive_bodies, PER_TRACKED_BODY, ZEROED)
TABLE(uint, active_bodies, PER_TRACKED_BODY, SCRATCH)

// A collider's word is zero until a step has seen it as it now is. Then it has its body, and these bits.
const uint TRACKED_SEEN = 0x80000000u;
// As of the latest step's start.
const uint TRACKED_INACTIVE = 0x40000000u;
const uint TRACKED_BODY = 0x3FFFFFFFu;
TABLE(uint, tracked_colliders, PER_TRACKED_COLLIDER, ZEROED)
TABLE(uint, active_colliders, PER_TRACKED_COLLIDER, SCRATCH)
// A collider's leaf in the fixed BVH, plus one, or zero.
TABLE(uint, fixed_leaf_numbers, PER_TRACKED_COLLIDER, ZEROED)

// A joint's two bodies, plus one, or zeros until a step has seen it as it now is.
TABLE(uvec2, tracked_joints, PER_TRACKED_JOINT, ZEROED)

// In `pair_successors`, for a pair that this step deactivates.
const uint DEACTIVATED = 0xFFFFFFFEu;
// In a sleeping pair's `a`, if it may emit a raw event. That is NONE for a gap.
const uint SLEEPING_REPORTED = 0x80000000u;

TABLE(Pair, sleeping_pairs, PER_SLEEPING_PAIR, RESIDENT)
TABLE(Contact, sleeping_point_contacts, PER_SLEEPING_POINT, RESIDENT)
TABLE(PointManifold, sleeping_point_manifolds, PER_SLEEPING_POINT, RESIDENT)
TABLE(ManifoldHeader, sleeping_manifold_headers, PER_SLEEPING_MANIFOLD, RESIDENT)
TABLE(ManifoldOrigin, sleeping_manifold_origins, PER_SLEEPING_MANIFOLD, RESIDENT)
TABLE(ManifoldPoints, sleeping_manifold_points, PER_SLEEPING_MANIFOLD, RESIDENT)

struct SleepingCounts {
    ContactCounts held;
    // The lengths of the set's tables, gaps included.
    ContactCounts ends;
};
