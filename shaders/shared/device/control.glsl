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

// Which trees must be sorted and built even if no fat AABB has changed.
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
const PlanPoint PLAN_TRIANGLES = 2u;
const PlanPoint PLAN_LONG_MESH_QUERIES = 3u;
const PlanPoint PLAN_PAIRS = 4u;
const PlanPoint PLAN_FULL_TESTS = 5u;
const PlanPoint PLAN_COMMIT = 6u;
const PlanPoint PLAN_COLOURS = 7u;
const PlanPoint PLAN_IMPACTS = 8u;
// Before and after the trees are built for rays.
const PlanPoint PLAN_BEGIN_QUERY_TREES = 9u;
const PlanPoint PLAN_END_QUERY_TREES = 10u;
// Only in a world that tracks what is active.
const PlanPoint PLAN_ACTIVE_COLLIDERS = 11u;
const PlanPoint PLAN_ACTIVE_BODIES = 12u;
const PlanPoint PLAN_WOKEN = 13u;

// The stages of a pass of the solver; see `kernels/resolve/stages.glsl`.
const uint SOLVER_STAGES = COLOURS + 2u;

// Entries of `dispatches`, named for what their invocations take. All but one are empty while the device is halted.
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
// Contacts and colliders, or on a halted device the pairs of the state.
const Dispatch DISPATCH_STORED = 9u;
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
// The kernels that list the items of these three size them as they go.
const Dispatch DISPATCH_DEEP_IMPACT_TIMES = 25u;
const Dispatch DISPATCH_SWEEPS = 26u;
const Dispatch DISPATCH_DEFERRED_SWEEPS = 27u;
// One workgroup.
const Dispatch DISPATCH_ALONE = 28u;
// The constraints of the overflow colour.
const Dispatch DISPATCH_OVERFLOW = 29u;
const Dispatch DISPATCH_CONTROLLERS = 30u;
// Constraints and bodies, if any is strained, and then a workgroup for each refined island.
const Dispatch DISPATCH_STRAINED = 31u;
const Dispatch DISPATCH_REFINED_ISLANDS = 32u;
// An entry for each of the solver's slots.
const Dispatch DISPATCH_SOLVER = 33u;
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
    // The most raw events that one pair can emit in a step.
    uint events_per_pair;
    uint controller_slots;
    uint soft_body_slots;
    uint unused_0;
    uint unused_1;
};

// Up to this many items in a pass over a substep's impacts, one workgroup should be done with them before a dispatch
// could start. The bits say that the latest step had more to solve, and more to search.
const uint FEW_IMPACTS = 512u;
const uint MANY_IMPACTS = 0x80000000u;
const uint MANY_SEARCHED = 0x10000000u;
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
    // The contacts that touch, with the four bits above.
    uint touching;
    // Raw events: those written since the frame began, those of them from before the latest step, and the
    // room that the latest step asked for.
    uint events;
    uint kept_events;
    uint wanted_events;
};

// What takes part in a substep's impacts.
struct ImpactTotals {
    uint hit_bodies;
    uint bodies;
    uint constraints;
};

struct Control {
    Report report;
    SleepingCounts sleeping;
    // The sleeping contacts that touch, and the sleeping pairs that may emit a raw event.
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
    // The moving BVH's leaves when it was last sorted.
    uint sorted_leaves;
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
    uint deep_impact_times;
    uint deep_pairs;
    uint uncoloured;
    uint losing_bidders;
    uint overflow_bodies;
    // Not zero if any contact is a landing.
    uint landings;
    uint bouncy_rows;
    // Not zero if any body is strained.
    uint has_strain;
    uint refined_islands;
    uint refined_words;
    // Substeps take these in turn, and each clears the next one's.
    ImpactTotals impacts[2];
    uint sweeps;
    // Those of them that are deferred.
    uint deep_sweeps;
    uint long_sweeps;
    // The workgroups that those two sorts need.
    uint sweep_groups;
    uint bin_sizes[BINS];
    uint bin_starts[BINS];
    uint bin_cursors[BINS];
    // For each dispatch of a pass of the solver, a bit for each stage that it takes.
    uint solver_slots[SOLVER_STAGES];
};

SINGLE(Control, control, RESIDENT)
TABLE(uvec4, dispatches, PER_DISPATCH, RESIDENT)
