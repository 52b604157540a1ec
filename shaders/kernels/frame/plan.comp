// Turns the counts so far into the next indirect dispatches, and cancels a step that does not fit its buffers.
//
// `point` says how far the step has got. `place` is the step's place in its frame, or zero for rays.
// `stale` names the BVHs to build even if no fat AABB has changed. Unless the step `sorts`, the moving one keeps the
// leaves that it has. A long mesh query gets `mesh_groups` workgroups. Without `has_restitution`, only landings can be
// impacts. A pass of the solver has `slots` dispatches, and `substep` counts from zero.
#define ARGUMENTS PlanPoint point; uint place; StaleTrees stale; bool sorts; uint mesh_groups; \
    bool has_restitution; uint slots; uint substep;
#include "kernels/kernel.glsl"
#include "kernels/common/dispatches.glsl"
#include "kernels/frame/plan_solver.glsl"

void plan_items(Dispatch entry, uint items) { dispatches[entry] = dispatch_of_items(items); }

#include "kernels/frame/plan_activity.glsl"

// The fixed BVH keeps its leaves unless it is built anew.
void begin_trees() {
    control.leaves[COLLIDERS_MOVING] = 0u;
    if (push.stale >= STALE_BOTH) {
        control.leaves[COLLIDERS_FIXED] = 0u;
    }
    control.active_colliders = 0u;
    plan_items(DISPATCH_COLLIDERS, sizes.collider_slots);
    plan_items(DISPATCH_ACTIVE_COLLIDERS, sizes.collider_slots);
}

void begin_step() {
    begin_trees();
    control.deactivated = ContactCounts(0u, 0u, 0u);
    control.active_bodies = 0u;
    control.sleeping_colliders = 0u;
    control.has_activated = 0u;
    control.has_wake_flags = 0u;
    control.has_woken = 0u;
    control.report.wanted = ContactCounts(0u, 0u, 0u);
    control.report.kept_events = control.report.events;
    control.report.wanted_events = 0u;
    control.attempt += 1u;
    control.fast = 0u;
    control.reporters = 0u;
    control.long_queries = 0u;
    control.moved = 0u;
    control.new_pairs = 0u;
    control.long_mesh_queries = 0u;
    control.cuboid_pairs = 0u;
    control.convex_pairs = 0u;
    control.deep_impact_times = 0u;
    control.deep_pairs = 0u;
    control.uncoloured = 0u;
    control.losing_bidders = 0u;
    control.overflow_bodies = 0u;
    control.landings = 0u;
    control.bouncy_rows = 0u;
    control.has_strain = 0u;
    control.refined_islands = 0u;
    control.refined_words = 0u;
    control.impacts[0] = ImpactTotals(0u, 0u, 0u);
    control.impacts[1] = ImpactTotals(0u, 0u, 0u);
    control.sweeps = 0u;
    control.deep_sweeps = 0u;
    control.long_sweeps = 0u;
    control.sweep_groups = 0u;
    for (uint bin = 0u; bin < BINS; bin++) {
        control.bin_sizes[bin] = 0u;
    }
    plan_items(DISPATCH_BODIES, sizes.body_slots);
    plan_items(DISPATCH_ACTIVE_BODIES, sizes.body_slots);
    plan_items(DISPATCH_JOINTS, sizes.joint_slots);
    plan_items(DISPATCH_CONTROLLERS, sizes.controller_slots);
    plan_items(DISPATCH_ALONE, 1u);
    plan_items(DISPATCH_DEEP_IMPACT_TIMES, 0u);
    plan_items(DISPATCH_STRAINED, 0u);
    plan_items(DISPATCH_REFINED_ISLANDS, 0u);
    plan_items(DISPATCH_SWEEPS, 0u);
    plan_items(DISPATCH_DEFERRED_SWEEPS, 0u);
}

// Plans the build of one BVH, or empty dispatches if it is not needed.
void plan_tree(ColliderTree tree, bool needed) {
    uint count = needed ? control.leaves[tree] : 0u;
    for (uint which = 0u; which < DISPATCHES_PER_TREE; which++) {
        dispatches[DISPATCH_TREES + tree * DISPATCHES_PER_TREE + which] = tree_dispatch(which, count);
    }
}

void plan_trees() {
    uint leaf_count = push.sorts ? control.leaves[COLLIDERS_MOVING] : control.sorted_leaves;
    bool needed = control.moved != 0u || push.stale != STALE_NEITHER || leaf_count != control.sorted_leaves;
    control.leaves[COLLIDERS_MOVING] = leaf_count;
    control.sorted_leaves = leaf_count;
    plan_tree(COLLIDERS_MOVING, needed);
    plan_tree(COLLIDERS_FIXED, needed);
    plan_items(DISPATCH_QUERIES, needed ? leaf_count : 0u);
    // Each query that runs long adds a row.
    uint cells = level_size(max(leaf_count, control.leaves[COLLIDERS_FIXED]), 2u);
    dispatches[DISPATCH_LONG_QUERIES] = uvec4(divide_up(cells, GROUP_SIZE), 0u, 1u, 0u);
    plan_items(DISPATCH_OLD_PAIRS, control.report.kept.pairs);
    if (control.compacts != 0u) {
        control.sleeping.ends = ContactCounts(0u, 0u, 0u);
        control.compacts = 0u;
    }
}

uint kept_constraints() { return control.report.kept.points + control.report.kept.manifolds + sizes.joint_slots; }

// All of the step's pairs and contacts so far, sleeping or not.
ContactCounts all_wanted() {
    return sum_of_counts(control.report.wanted, sum_of_counts(control.sleeping.held, control.deactivated));
}

void plan_contacts() {
    ContactCounts counts = control.report.kept;
    control.report.touching = control.sleeping_touches | activity_advice();
    plan_items(DISPATCH_UNCOLOURED, control.uncoloured);
    plan_items(DISPATCH_CONTACTS, counts.points + counts.manifolds);
    plan_items(DISPATCH_CONSTRAINTS, kept_constraints());
    plan_items(DISPATCH_STORED, max(counts.points + counts.manifolds, sizes.collider_slots));
    plan_items(DISPATCH_FEW_UNCOLOURED, min(control.uncoloured, 1u));
}

// Accepts the step's pairs and contacts. From here on the step changes the state, and cannot be cancelled.
void commit() {
    control.old_pairs = control.report.kept.pairs;
    control.report.kept = control.report.wanted;
    control.report.wanted = all_wanted();
    control.sleeping.held = sum_of_counts(control.sleeping.held, control.deactivated);
    plan_items(DISPATCH_DEACTIVATED_PAIRS, control.deactivated.pairs != 0u ? control.old_pairs : 0u);
    plan_contacts();
}

// Gives the bins their rows, in their order.
void lay_out_bins() {
    uint start = 0u;
    for (uint bin = 0u; bin < BINS; bin++) {
        control.bin_starts[bin] = start;
        control.bin_cursors[bin] = start;
        start += control.bin_sizes[bin];
    }
}

void plan_impact_search() {
    uint searched = push.has_restitution || control.landings != 0u ? kept_constraints() : 0u;
    plan_items(DISPATCH_IMPACT_SEARCH, searched);
    plan_items(DISPATCH_FEW_IMPACTS, min(searched, 1u));
}

void cancel_dispatches() {
    for (uint entry = 0u; entry < DISPATCHES; entry++) {
        dispatches[entry] = uvec4(0u);
    }
    plan_items(DISPATCH_STORED, is_halted() ? control.report.kept.pairs : 0u);
}

// Whether the step's pairs, contacts and raw events fit their buffers. It also reports the room that events may need.
bool fits() {
    control.report.wanted_events = control.report.events + sizes.joint_slots
        + sizes.events_per_pair * (control.reporters + control.sleeping_reporters);
    ContactCounts wanted = all_wanted();
    return has_room_for(wanted) && wanted.pairs <= push.tick.max_pairs
        && control.report.wanted_events <= sizes.event_capacity;
}

void main() {
    if (gl_LocalInvocationID.x != 0u || (is_halted() && push.place != 0u)) {
        return;
    }
    PlanPoint point = push.point;
    if (point == PLAN_BEGIN) {
        begin_step();
    } else if (point == PLAN_BEGIN_QUERY_TREES) {
        begin_trees();
    } else if (point == PLAN_END_QUERY_TREES) {
        cancel_dispatches();
    } else if (point == PLAN_TREES) {
        plan_trees();
    } else if (point == PLAN_ACTIVE_COLLIDERS) {
        plan_active_colliders();
    } else if (point == PLAN_ACTIVE_BODIES) {
        plan_active_bodies();
    } else if (point == PLAN_WOKEN) {
        plan_items(DISPATCH_ACTIVE_COLLIDERS, control.active_colliders);
        plan_items(DISPATCH_NEXT_PAIRS, control.report.kept.pairs);
        plan_contacts();
    } else if (point == PLAN_FULL_TESTS) {
        plan_items(DISPATCH_CUBOID_PAIRS, control.cuboid_pairs);
        plan_items(DISPATCH_CONVEX_PAIRS, control.convex_pairs);
    } else if (point == PLAN_TRIANGLES) {
        control.new_collider_pairs = min(control.new_pairs, sizes.pair_capacity);
        plan_items(DISPATCH_ALL_PAIRS, control.report.kept.pairs + control.new_collider_pairs);
    } else if (point == PLAN_LONG_MESH_QUERIES) {
        uint queries = min(control.long_mesh_queries, GROUPS_PER_ROW);
        dispatches[DISPATCH_LONG_MESH_QUERIES] = uvec4(push.mesh_groups, queries, 1u, 0u);
    } else if (point == PLAN_COLOURS) {
        lay_out_bins();
        plan_solver(push.slots);
        plan_impact_search();
    } else if (point == PLAN_IMPACTS) {
        ImpactTotals totals = control.impacts[push.substep % 2u];
        plan_items(DISPATCH_IMPACTS, max(totals.bodies, totals.constraints));
    } else if (!fits()) {
        control.report.halted_at = push.place;
        control.report.wanted = all_wanted();
        cancel_dispatches();
    } else if (point == PLAN_PAIRS) {
        plan_items(DISPATCH_ALL_PAIRS, control.report.kept.pairs + control.new_pairs);
        plan_items(DISPATCH_NEXT_PAIRS, control.report.wanted.pairs);
        plan_items(DISPATCH_FAST_PAIRS, control.fast != 0u ? control.report.wanted.pairs : 0u);
    } else {
        commit();
    }
}
