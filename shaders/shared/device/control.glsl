// How a step on the device steers itself, and what it tells the host.

#include "shared/collision/contact.glsl"
#include "shared/collision/pair.glsl"
#include "shared/declare.glsl"
#include "shared/device/activity.glsl"
#include "shared/device/tree.glsl"
#include "shared/solver/colours.glsl"
#include "shared/solver/impact.glsl"

// The broad phase's trees.
#define ColliderTree ENUM
const ColliderTree COLLIDERS_MOVING = 0u;
const ColliderTree COLLIDERS_FIXED = 1u;

// Which trees must be built even if no fat AABB has changed.
#define StaleTrees ENUM
const StaleTrees STALE_NEITHER = 0u;
const StaleTrees STALE_MOVING = 1u;
const StaleTrees STALE_BOTH = 2u;
// No scratch can be trusted, or a fixed collider has changed. Every body and collider then counts as active.
const StaleTrees STALE_EVERYTHING = 3u;

// The points of a step at which the `plan` kernel turns counts into dispatches.
#define PlanPoint ENUM
const PlanPoint PLAN_BEGIN = 0u;
const PlanPoint PLAN_TREES = 1u;
const PlanPoint PLAN_LONG_QUERIES = 2u;
const PlanPoint PLAN_TRIANGLES = 3u;
const PlanPoint PLAN_LONG_MESH_QUERIES = 4u;
const PlanPoint PLAN_PAIRS = 5u;
const PlanPoint PLAN_FULL_TESTS = 6u;
const PlanPoint PLAN_COMMIT = 7u;
const PlanPoint PLAN_COLOURS = 8u;
const PlanPoint PLAN_IMPACTS = 9u;
// Before and after the trees are built for rays.
const PlanPoint PLAN_BEGIN_QUERY_TREES = 10u;
const PlanPoint PLAN_END_QUERY_TREES = 11u;
// Only in a world that tracks what is active.
const PlanPoint PLAN_ACTIVE_COLLIDERS = 12u;
const PlanPoint PLAN_ACTIVE_BODIES = 13u;
const PlanPoint PLAN_WOKEN = 14u;

// The stages of a pass of the solver; see `kernels/resolve/stages.glsl`.
const uint SOLVER_STAGES = COLOURS + 2u;

// Entries of `dispatches`, named for what their invocations take. All are empty while the device is halted.
#define Dispatch ENUM
const Dispatch DISPATCH_BODIES = 0u;
const Dispatch DISPATCH_COLLIDERS = 1u;
const Dispatch DISPATCH_JOINTS = 2u;
const Dispatch DISPATCH_OLD_PAIRS = 3u;
const Dispatch DISPATCH_ALL_PAIRS = 4u;
const Dispatch DISPATCH_NEXT_PAIRS = 5u;
const Dispatch DISPATCH_FAST_PAIRS = 6u;
const Dispatch DISPATCH_CUBOID_PAIRS = 7u;
const Dispatch DISPATCH_CONVEX_PAIRS = 8u;
const Dispatch DISPATCH_PAIRS_OR_COLLIDERS = 9u;
const Dispatch DISPATCH_LONG_MESH_QUERIES = 10u;
const Dispatch DISPATCH_UNCOLOURED = 11u;
const Dispatch DISPATCH_CONTACTS = 12u;
const Dispatch DISPATCH_CONSTRAINTS = 13u;
// One workgroup, if any constraint has no colour.
const Dispatch DISPATCH_FEW_UNCOLOURED = 14u;
const Dispatch DISPATCH_QUERIES = 15u;
// The search for impacts, and the one workgroup that takes a few. Both are empty in a step that can have none.
const Dispatch DISPATCH_IMPACT_SEARCH = 16u;
const Dispatch DISPATCH_FEW_IMPACTS = 17u;
const Dispatch DISPATCH_IMPACTS = 18u;
const Dispatch DISPATCH_LONG_QUERIES = 19u;
// These two take all, in a world that does not track what is active.
const Dispatch DISPATCH_ACTIVE_BODIES = 20u;
const Dispatch DISPATCH_ACTIVE_COLLIDERS = 21u;
// These three are empty unless the step has something for them to find.
const Dispatch DISPATCH_SLEEPING_PAIRS = 22u;
const Dispatch DISPATCH_DEACTIVATED_PAIRS = 23u;
const Dispatch DISPATCH_WOKEN = 24u;
// An entry for each of the solver's slots.
const Dispatch DISPATCH_SOLVER = 25u;
// DISPATCHES_PER_TREE entries for each ColliderTree.
const Dispatch DISPATCH_TREES = DISPATCH_SOLVER + SOLVER_STAGES;
const uint DISPATCHES = DISPATCH_TREES + 2u * DISPATCHES_PER_TREE;

// The passes over a substep's impacts, between any two of which all invocations must meet. Each iteration takes two
// from IMPACT_PASS_ITERATIONS on: over the constraints, and over their bodies.
const uint IMPACT_PASS_FIND = 0u;
const uint IMPACT_PASS_LIST = 1u;
const uint IMPACT_PASS_GOALS = 2u;
const uint IMPACT_PASS_ITERATIONS = 3u;
// This one comes between two iterations.
const uint IMPACT_PASS_HOLDS = IMPACT_PASS_ITERATIONS + 2u * FIRST_HOLD_ITERATION;
const uint IMPACT_PASSES = IMPACT_PASS_ITERATIONS + 2u * ALL_IMPACT_ITERATIONS + 1u;

// The same throughout a recorded frame. Kernels read it from a uniform buffer.
struct Sizes {
    uint body_slots;
    uint collider_slots;
    uint joint_slots;
    uint geometry_quadwords;
    uint pair_capacity;
    uint point_capacity;
    uint manifold_capacity;
    uint event_capacity;
    // Not zero if the world has the tables for these.
    uint tracks_activity;
    uint has_sleeping_set;
    // From this many colliders that are fixed or asleep, tracking is worth its dispatches.
    uint many_idle;
    uint unused;
};

// Up to this many constraints in a substep's impacts, one workgroup is done with them before a dispatch for each pass
// could start. The bit says that a substep of the latest step had more.
const uint FEW_IMPACTS = 512u;
const uint MANY_IMPACTS = 0x80000000u;
// These bits advise the host to track what is active, and to build the fixed BVH anew.
const uint MANY_IDLE = 0x40000000u;
const uint MANY_LINGERING = 0x20000000u;

// What the host reads after every frame.
struct Report {
    // Not zero once a step has cancelled itself: its place in its frame.
    uint halted_at;
    // As of the last step that ran, but for those in the sleeping set.
    ContactCounts kept;
    // Of the latest step, as far as it got. Once it has been accepted or cancelled, they include that set's.
    ContactCounts wanted;
    // The contacts that touch, with the three bits above.
    uint touching;
    // Raw events: those written since the frame began, those of them from before the latest step, and the
    // room that the latest step asked for.
    uint events;
    uint kept_events;
    uint wanted_events;
};

struct Control {
    Report report;
    SleepingCounts sleeping;
    // The sleeping contacts that touch, and those that are reported.
    uint sleeping_touches;
    uint sleeping_reporters;
    // Not zero if this step compacts the sleeping set.
    uint compacts;
    ContactCounts deactivated;
    uint old_pairs;
    uint active_bodies;
    uint active_colliders;
    // Counted only until the world tracks what is active.
    uint sleeping_colliders;
    // The inactive colliders in the moving BVH, summed over the steps since the fixed one was built.
    uint lingered;
    // Not zero if this step began by activating a collider, has set a wake flag, and has woken an inactive body.
    uint has_activated;
    uint has_wake_flags;
    uint has_woken;
    // By ColliderTree.
    uint leaves[2];
    uint long_queries;
    // Not zero if any fat AABB has changed, and if any collider is fast.
    uint moved;
    uint fast;
    // Counts the steps that were begun, so that no wake flag is taken for a later step's.
    uint attempt;
    // The contacts and sensors' pairs that may yet write an event in this step.
    uint reporters;
    uint new_pairs;
    // Those of the new pairs that were found before any triangles were.
    uint new_collider_pairs;
    uint long_mesh_queries;
    uint cuboid_pairs;
    uint convex_pairs;
    uint deep_pairs;
    uint uncoloured;
    uint losing_bidders;
    uint overflow_bodies;
    // Not zero if any contact is a landing.
    uint landings;
    // What takes part in this substep's impacts.
    uint impact_bodies;
    uint impact_constraints;
    uint bin_sizes[BINS];
    uint bin_starts[BINS];
    uint bin_cursors[BINS];
    // For each dispatch of a pass of the solver, a bit for each stage that it takes.
    uint solver_slots[SOLVER_STAGES];
};

SINGLE(Control, control, RESIDENT)
TABLE(uvec4, dispatches, PER_DISPATCH, RESIDENT)
