// Turns the counts so far into the next dispatches, and cancels a step that does not fit.
// Arguments: the PLAN_ point, the step's place in its frame or zero for rays, the STALE_ trees,
// and the workgroups for a long search of a mesh.
#include "kernel.glsl"

void launch_groups(uint launch, uint groups) {
    launches[launch] = uvec4(min(groups, GROUPS_PER_ROW), max(divide_up(groups, GROUPS_PER_ROW), 1u), 1u, 0u);
}

void launch_items(uint launch, uint items) { launch_groups(launch, divide_up(items, GROUP_SIZE)); }

void begin_step() {
    control.report.wanted = Counts(0u, 0u, 0u);
    control.report.kept_notices = control.report.notices;
    control.report.wanted_notices = 0u;
    control.attempt += 1u;
    control.swift = 0u;
    control.reporters = 0u;
    control.leaves = uint[2](0u, 0u);
    control.long_queries = uint[2](0u, 0u);
    control.moved = 0u;
    control.new_pairs = 0u;
    control.long_mesh_queries = 0u;
    control.box_pairs = 0u;
    control.convex_pairs = 0u;
    control.uncoloured = 0u;
    control.crowded_bodies = 0u;
    for (uint bin = 0u; bin < BINS; bin++) {
        control.bin_sizes[bin] = 0u;
    }
    launch_items(LAUNCH_BODIES, push.sizes.body_slots);
    launch_items(LAUNCH_COLLIDERS, push.sizes.collider_slots);
    launch_items(LAUNCH_JOINTS, push.sizes.joint_slots);
    launch_items(LAUNCH_OLD_PAIRS, control.report.kept.pairs);
}

void plan_tree(uint tree, bool needed) {
    uint first = LAUNCH_TREES + tree * LAUNCHES_PER_TREE;
    uint count = needed ? control.leaves[tree] : 0u;
    uint tiles = divide_up(count, TILE_SIZE);
    launch_groups(first + TREE_SINGLE, min(count, 1u));
    launch_items(first + TREE_LEAVES, count);
    launch_groups(first + TREE_TILES, tiles);
    launch_groups(first + TREE_DIGITS, tiles > 32u ? DIGITS : min(tiles, 1u) * (DIGITS / GROUP_SIZE));
    launch_items(first + TREE_QUERIES, count > 0u ? control.leaves[TREE_MOVING] : 0u);
    for (uint level = 0u; level < PYRAMID_LEVELS; level++) {
        count = divide_up(count, PYRAMID_FAN);
        launch_items(first + TREE_PYRAMID + level, count);
    }
}

void plan_long_queries(uint tree) {
    uint columns = divide_up(control.leaves[tree], PYRAMID_FAN * PYRAMID_FAN * GROUP_SIZE);
    uint rows = min(control.long_queries[tree], GROUPS_PER_ROW);
    launches[LAUNCH_TREES + tree * LAUNCHES_PER_TREE + TREE_LONG_QUERIES] = uvec4(columns, rows, 1u, 0u);
}

void commit() {
    Counts counts = control.report.wanted;
    control.report.kept = counts;
    control.report.touching = 0u;
    launch_items(LAUNCH_UNCOLOURED, control.uncoloured);
    launch_items(LAUNCH_CONTACTS, counts.points + counts.patches);
    launch_items(LAUNCH_LINKS, counts.points + counts.patches + push.sizes.joint_slots);
    launch_items(LAUNCH_BROAD_STATE, max(counts.pairs, push.sizes.collider_slots));
    launch_groups(LAUNCH_FUSED, min(counts.points + counts.patches + push.sizes.joint_slots, 1u));
}

void plan_colours() {
    uvec3 rows = uvec3(0u);
    for (uint colour = 0u; colour <= COLOURS; colour++) {
        uint size = 0u;
        for (uint form = 0u; form < 3u; form++) {
            uint bin = form * PATCH_BINS + colour;
            control.bin_starts[bin] = rows[form];
            control.bin_cursors[bin] = rows[form];
            rows[form] += control.bin_sizes[bin];
            size += control.bin_sizes[bin];
        }
        launch_items(LAUNCH_COLOURS + colour, size);
    }
    launch_items(LAUNCH_CROWDED_BODIES, control.crowded_bodies);
}

void cancel_launches() {
    for (uint launch = 0u; launch < LAUNCHES; launch++) {
        launches[launch] = uvec4(0u);
    }
}

bool fits() {
    control.report.wanted_notices = control.report.notices + control.reporters + push.sizes.joint_slots;
    Counts wanted = control.report.wanted;
    return wanted.pairs <= min(push.sizes.pair_capacity, push.tick.max_pairs)
        && wanted.points <= push.sizes.point_capacity && wanted.patches <= push.sizes.patch_capacity
        && control.report.wanted_notices <= push.sizes.notice_capacity;
}

void main() {
    if (gl_LocalInvocationID.x != 0u || (control.report.halted_at != 0u && push.arguments.y != 0u)) {
        return;
    }
    uint point = push.arguments.x;
    if (point == PLAN_BEGIN) {
        begin_step();
    } else if (point == PLAN_SURVEY) {
        control.leaves = uint[2](0u, 0u);
        launch_items(LAUNCH_COLLIDERS, push.sizes.collider_slots);
    } else if (point == PLAN_SURVEYED) {
        cancel_launches();
    } else if (point == PLAN_TREES) {
        bool needed = control.moved != 0u || push.arguments.z != STALE_NONE;
        plan_tree(TREE_MOVING, needed);
        plan_tree(TREE_FIXED, needed);
    } else if (point == PLAN_LONG_QUERIES) {
        plan_long_queries(TREE_MOVING);
        plan_long_queries(TREE_FIXED);
    } else if (point == PLAN_BOXES) {
        launch_items(LAUNCH_BOX_PAIRS, control.box_pairs);
        launch_items(LAUNCH_CONVEX_PAIRS, control.convex_pairs);
    } else if (point == PLAN_TRIANGLES) {
        control.new_collider_pairs = min(control.new_pairs, push.sizes.pair_capacity);
        launch_items(LAUNCH_ALL_PAIRS, control.report.kept.pairs + control.new_collider_pairs);
    } else if (point == PLAN_LONG_MESH_QUERIES) {
        launches[LAUNCH_LONG_MESH_QUERIES] = uvec4(push.arguments.w, min(control.long_mesh_queries, GROUPS_PER_ROW), 1u, 0u);
    } else if (point == PLAN_COLOURS) {
        plan_colours();
    } else if (!fits()) {
        control.report.halted_at = push.arguments.y;
        cancel_launches();
    } else if (point == PLAN_PAIRS) {
        launch_items(LAUNCH_ALL_PAIRS, control.report.kept.pairs + control.new_pairs);
        launch_items(LAUNCH_NEXT_PAIRS, control.report.wanted.pairs);
        launch_items(LAUNCH_SWIFT_PAIRS, control.swift != 0u ? control.report.wanted.pairs : 0u);
    } else {
        commit();
    }
}
