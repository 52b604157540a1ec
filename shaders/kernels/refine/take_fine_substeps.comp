// One `substep`, counted from zero, of each refined island; see `shared/solver/refinement.glsl`. An island has a
// workgroup to itself, which is small since most have only a few constraints of each colour.
#define ARGUMENTS uint substep;
#define OWN_GROUP_SIZE 32
#define REFINES
#define HAS_MANIFOLDS true
#define PASSES_MEET_AT_BARRIERS
#define SOLVER_MEMORY coherent
#define SUBSTEP_MEMORY coherent
#include "kernels/kernel.glsl"
#include "kernels/integrate/substep.glsl"
#include "kernels/resolve/solve.glsl"

RefinedIsland island;

// The island's rows, by the stage that solves them, and where each stage's end.
shared uint sorted_rows[MAX_REFINED_CONSTRAINTS];
shared uint stage_ends[SOLVER_STAGES];

uint stage_at(uint index) {
    return stage_of_colour(refined_lists[island.first + index] & ((1u << ROW_COLOUR_BITS) - 1u));
}

uint body_at(uint index) { return refined_lists[island.first + island.constraints + index]; }

// Returns a bit for each stage that has work.
uint sort_rows() {
    FOR_EACH(SOLVER_STAGES, stage_ends[index] = 0u);
    FOR_EACH(island.constraints, atomicAdd(stage_ends[stage_at(index)], 1u));
    if (gl_LocalInvocationID.x == 0u) {
        uint start = 0u;
        for (uint stage = 0u; stage < SOLVER_STAGES; stage++) {
            start += atomicExchange(stage_ends[stage], start);
        }
    }
    meet();
    FOR_EACH(
        island.constraints,
        sorted_rows[atomicAdd(stage_ends[stage_at(index)], 1u)] =
            refined_lists[island.first + index] >> ROW_COLOUR_BITS);
    uint stages = stage_ends[STAGE_OVERFLOW] != 0u ? 1u << STAGE_OVERFLOW | 1u << STAGE_MERGE : 0u;
    for (uint stage = STAGE_MERGE + 1u; stage < SOLVER_STAGES; stage++) {
        stages |= stage_ends[stage] != stage_ends[stage - 1u] ? 1u << stage : 0u;
    }
    return stages;
}

void scale_joint_at(uint at, float scale) {
    JointImpulses impulses = joint_constraints[at].impulses;
    BodyImpulses given = joint_constraints[at].given;
    scale_joint(impulses, given, scale);
    joint_constraints[at].impulses = impulses;
    joint_constraints[at].given = given;
    if (has_fittings(at)) {
        FittingConstraint fitting = fitting_rows[at].fitting;
        scale_fitting(fitting.impulses, fitting.given, scale);
        fitting_rows[at].fitting = fitting;
        for (uint axis = 0u; axis < axis_count(at); axis++) {
            fitting_rows[at].impulses[axis] = scaled_axis(fitting_rows[at].impulses[axis], scale);
        }
    }
}

void scale_row(uint row, float scale) {
    if (is_joint(row)) {
        scale_joint_at(joint_index(row), scale);
        return;
    }
    ManifoldConstraint constraint;
    load_friction(row, constraint);
    load_row(row, constraint);
    scale_manifold(constraint.state, scale);
    store_normals(row, constraint);
    store_friction(row, constraint);
    if (row_has(row, ROW_SURFACE)) {
        scale_surface(row_surfaces[row], scale);
    }
}

void begin_body(uint slot, bool is_first) {
    Velocity velocity = solver_velocity(slot);
    Velocity unconstrained = unconstrained_velocities[slot];
    if (is_first) {
        begin_fine_substeps(velocity, unconstrained, body_extras[slot].forces, pace().share);
    } else {
        next_fine_substep(velocity, unconstrained, fine_kick(body_extras[slot].forces, pace().share));
    }
    set_solver_velocity(slot, velocity);
    unconstrained_velocities[slot] = unconstrained;
}

void merge_body(uint slot) {
    if (body_colours[slot].overflow_constraints != 0u) {
        merge_shares(slot);
    }
}

void end_body(uint slot, float substeps) {
    unconstrained_velocities[slot] =
        gathered_unconstrained(solver_velocity(slot), unconstrained_velocities[slot], substeps);
}

void solve_pass(uint stages, bool relaxes) {
    for (uint pending = stages; pending != 0u; pending &= pending - 1u) {
        uint stage = uint(findLSB(pending));
        uint first = stage == 0u ? 0u : stage_ends[stage - 1u];
        if (stage == STAGE_MERGE) {
            FOR_EACH(island.bodies, merge_body(body_at(index)));
        } else {
            FOR_EACH(
                stage_ends[stage] - first,
                solve_constraint(sorted_rows[first + index], relaxes, stage == STAGE_OVERFLOW));
        }
    }
}

void main() {
    if (group_index() >= control.refined_islands) {
        return;
    }
    uint header = REFINED_ISLAND_WORDS * group_index();
    island = RefinedIsland(
        refined_lists[header], refined_lists[header + 1u], refined_lists[header + 2u], refined_lists[header + 3u]);
    FOR_EACH(1u, island_pace = refined_pace(push.tick, island.strain));
    uint stages = sort_rows();
    uint substeps = 1u << level_of(island.strain);

    FOR_EACH(island.constraints, scale_row(sorted_rows[index], pace().share));
    for (uint fine = 0u; fine < substeps; fine++) {
        FOR_EACH(island.bodies, begin_body(body_at(index), fine == 0u));
        solve_pass(stages, false);
        FOR_EACH(
            island.bodies,
            move_body(pace().tick, body_at(index), push.substep, fine + 1u == substeps, float(substeps)));
        solve_pass(stages, true);
    }
    FOR_EACH(island.bodies, end_body(body_at(index), float(substeps)));
    FOR_EACH(island.constraints, scale_row(sorted_rows[index], float(substeps)));
}
