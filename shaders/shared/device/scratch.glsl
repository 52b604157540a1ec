// The tables in which a step of the rigid bodies works on the device, but for the solver's. It writes no state until it
// knows that everything fits.
//
// The tables of the next pairs and contacts trade places with the state's when a step ends. In either, the last two of
// a manifold's points may hold anything unless it has more than two.

#include "shared/body/body.glsl"
#include "shared/collision/contact.glsl"
#include "shared/collision/manifold.glsl"
#include "shared/collision/pair.glsl"
#include "shared/collision/seams.glsl"
#include "shared/collision/supports.glsl"
#include "shared/collision/spheres.glsl"
#include "shared/declare.glsl"
#include "shared/device/tree.glsl"

// A moving leaf whose search ran out of budget.
struct LongQuery {
    uint leaf;
    // By ColliderTree, the first leaf that it has yet to see, or NONE.
    uint first_unseen[2];
};

// The broad phase.
TABLE(uint, moving_colliders, PER_MOVING_COLLIDER, SCRATCH)
// Their keys and slots as they were last sorted.
TABLE(uvec2, moving_order, PER_MOVING_COLLIDER, SCRATCH)
TABLE(TreeNode, moving_leaves, PER_MOVING_COLLIDER, SCRATCH)
TABLE(TreeNode, moving_branches, PER_MOVING_COLLIDER, SCRATCH)
TABLE(TreeNode, moving_pyramid, PER_MOVING_CELL, SCRATCH)
TABLE(uint, fixed_colliders, PER_FIXED_COLLIDER, SCRATCH)
TABLE(TreeNode, fixed_leaves, PER_FIXED_COLLIDER, SCRATCH)
TABLE(TreeNode, fixed_branches, PER_FIXED_COLLIDER, SCRATCH)
TABLE(TreeNode, fixed_pyramid, PER_FIXED_CELL, SCRATCH)
TABLE(LongQuery, long_queries, PER_MOVING_COLLIDER, SCRATCH)
TABLE(Pair, new_pairs, PER_PAIR, SCRATCH)
// For each collider, the pairs that it comes first in.
TABLE(uint, pair_cursors, PER_COLLIDER, SCRATCH)
TABLE(Pair, next_pairs, PER_PAIR, SCRATCH)
// For each old pair, its place among the next, or NONE.
TABLE(uint, pair_successors, PER_PAIR, SCRATCH)

// The narrow phase.
// For each of the next pairs that is fast.
TABLE(uint, times_of_impact, PER_PAIR, SCRATCH)
// The pairs that need a full test: cuboids from the front, other shapes from the back.
TABLE(uint, undecided_pairs, PER_PAIR, SCRATCH)
// The pairs whose time of impact needs EPA, and later those whose full test does.
TABLE(uint, deep_pairs, PER_PAIR, SCRATCH)
TABLE(Contact, next_point_contacts, PER_POINT_CONTACT, SCRATCH)
TABLE(PointManifold, next_point_manifolds, PER_POINT_CONTACT, SCRATCH)
TABLE(ManifoldHeader, next_manifold_headers, PER_MANIFOLD, SCRATCH)
TABLE(ManifoldOrigin, next_manifold_origins, PER_MANIFOLD, SCRATCH)
TABLE(ManifoldPoints, next_manifold_points, PER_MANIFOLD, SCRATCH)

// For each collider and direction, its best contact with an immovable one: its place among all contacts, plus one.
// Only a world that may have seams has room for these.
struct SeamPlanes {
    uint contacts[PLANE_DIRECTIONS];
};

TABLE(SeamPlanes, seam_planes, PER_SEAM_COLLIDER, SCRATCH)
// For each body, in the same way, the first contact on which it comes down hard.
TABLE(uint, first_landings, PER_IMPACT_BODY, SCRATCH)
// Only a world with meshes has room for these.
TABLE(Election, elections, PER_MESH_VOTER, SCRATCH)

struct BodyColours {
    // The colours of its constraints, or NONE if it is not dynamic, or turns out to stay asleep.
    uint taken;
    uint overflow_constraints;
    // For each round, the colours bid for, and sixteen bits up, those bid for twice.
    uint bids[COLOURING_ROUNDS];
    // For each colour that it has taken, the solver's row of that constraint, or NONE if it is idle.
    uint rows[COLOURS];
};

// Six 32.32 fixed-point sums, low word first.
struct VelocitySum {
    uint words[12];
};

// Colouring.
TABLE(BodyColours, body_colours, PER_BODY, SCRATCH)
// A tagged constraint, and its bid.
TABLE(uvec2, uncoloured, PER_CONSTRAINT, SCRATCH)
// The indices in `uncoloured` of those that `finish_colouring` takes over.
TABLE(uint, losing_bidders, PER_CONSTRAINT, SCRATCH)
TABLE(uint, joint_colours, PER_JOINT, SCRATCH)
TABLE(uint, overflow_bodies, PER_BODY, SCRATCH)
TABLE(VelocitySum, velocity_sums, PER_BODY, ZEROED)
// The rest of each body's WaterEffect. Only a world with water has room for these.
TABLE(uvec2, water_responsiveness, PER_WATER_BODY, ZEROED)

// The bits of the floats from `stopping_fractions`, which sort as the floats do.
TABLE(uvec2, stopping_times, PER_BODY, SCRATCH)
// The colliders that must be swept, each tagged with its SweepScope.
TABLE(uint, sweeps, PER_COLLIDER, SCRATCH)
// Those of them that need EPA, from the front, and those whose sweeps are long, from the back.
TABLE(uint, deferred_sweeps, PER_COLLIDER, SCRATCH)
// By island, the last attempt at a step that woke it.
TABLE(uint, wake_flags, PER_BODY, ZEROED)
