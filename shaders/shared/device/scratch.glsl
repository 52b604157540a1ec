// The tables in which a step of the rigid bodies works on the device. It writes no state until it knows that
// everything fits.

#include "shared/body/body.glsl"
#include "shared/body/integrate.glsl"
#include "shared/collision/contact.glsl"
#include "shared/collision/manifold.glsl"
#include "shared/collision/pair.glsl"
#include "shared/collision/seams.glsl"
#include "shared/collision/supports.glsl"
#include "shared/collision/spheres.glsl"
#include "shared/declare.glsl"
#include "shared/device/tree.glsl"
#include "shared/solver/impact.glsl"
#include "shared/solver/joint_rows.glsl"
#include "shared/solver/manifold_constraint.glsl"
#include "shared/solver/point_constraint.glsl"

// A moving leaf whose search ran out of budget.
struct LongQuery {
    uint leaf;
    // By ColliderTree, the first leaf that it has yet to see, or NONE.
    uint first_unseen[2];
};

// The broad phase.
TABLE(uint, moving_colliders, PER_MOVING_COLLIDER, SCRATCH)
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
// Those of them that need EPA.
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

// All that a contact reads of most bodies, in half the bytes of a SolverBody.
struct SolverMotion {
    vec3 linear;
    float inverse_mass;
    vec3 angular;
    // About every axis alike, or ANISOTROPIC if the body's entry in `anisotropic_masses` must be read.
    float inverse_inertia;
};

const float ANISOTROPIC = -1.0;

// The solver's invocations may read each other's writes, and define this as `coherent`.
#ifndef SOLVER_MEMORY
#define SOLVER_MEMORY
#endif

// The solver's bodies.
SOLVER_MEMORY TABLE(SolverMotion, solver_motions, PER_BODY, SCRATCH)
TABLE(InverseMasses, anisotropic_masses, PER_BODY, SCRATCH)
TABLE(Velocity, unconstrained_velocities, PER_BODY, SCRATCH)
TABLE(Velocity, travels, PER_BODY, SCRATCH)
TABLE(SubstepForces, substep_forces, PER_BODY, SCRATCH)
TABLE(BodyDelta, body_deltas, PER_BODY, SCRATCH)
// Only for the bodies with GYRATION_SWINGING.
TABLE(SolverFrame, solver_frames, PER_BODY, SCRATCH)

// The solver's constraints, by colour, and where each contact and joint has its own.
TABLE(uint, constraint_places, PER_CONSTRAINT, SCRATCH)
TABLE(uint, joint_places, PER_JOINT, SCRATCH)
TABLE(PointAxis, point_axes, PER_POINT_CONTACT, SCRATCH)
TABLE(PointArms, point_arms, PER_POINT_CONTACT, SCRATCH)
TABLE(PointNormalImpulse, point_normal_impulses, PER_POINT_CONTACT, SCRATCH)
TABLE(PointFriction, point_frictions, PER_POINT_CONTACT, SCRATCH)
TABLE(ManifoldFrame, manifold_frames, PER_MANIFOLD, SCRATCH)
TABLE(ManifoldAnchors, manifold_anchors, PER_MANIFOLD, SCRATCH)
TABLE(ManifoldCouplings, manifold_couplings, PER_MANIFOLD, SCRATCH)
TABLE(vec4, manifold_radii, PER_MANIFOLD, SCRATCH)
TABLE(ManifoldSolverState, manifold_solver_states, PER_MANIFOLD, SCRATCH)
TABLE(JointConstraint, joint_constraints, PER_JOINT, SCRATCH)

// A substep's impacts. Only a world that may have any has room for these. Counts are zero between substeps.
coherent TABLE(ImpactCounts, impact_counts, PER_IMPACT_BODY, ZEROED)
coherent TABLE(ImpactVelocities, impact_velocities, PER_IMPACT_BODY, SCRATCH)
// The bodies and the constraints that take part, in any order.
coherent TABLE(uint, impact_bodies, PER_IMPACT_BODY, SCRATCH)
coherent TABLE(ImpactGoal, impact_goals, PER_IMPACT_CONSTRAINT, SCRATCH)
// For each goal, its impulses so far, and their leads; see `with_momentum`.
TABLE(ImpactImpulses, impact_impulses, PER_IMPACT_CONSTRAINT, SCRATCH)
TABLE(ImpactImpulses, impact_leads, PER_IMPACT_CONSTRAINT, SCRATCH)

// The bits of the floats from `stopping_fractions`, which sort as the floats do.
TABLE(uvec2, stopping_times, PER_BODY, SCRATCH)
// By island, the last attempt at a step that woke it.
TABLE(uint, wake_flags, PER_BODY, ZEROED)
