// The warm start. What a constraint adds to one body does not depend on the other, so each body takes all its own
// colours in their order, and none waits for another. Only the overflow colour goes constraint by constraint, first.
#include "kernels/resolve/fittings.glsl"
#include "kernels/resolve/overflow.glsl"
#include "kernels/resolve/rows.glsl"

void warm_start_row(uint row, inout SolverBody a, inout SolverBody b) {
    if (is_joint(row)) {
        JointConstraint constraint;
        constraint.given = joint_constraints[joint_index(row)].given;
        warm_start_joint(constraint, a, b);
        if (has_fittings(joint_index(row))) {
            apply_coupled(fitting_rows[joint_index(row)].fitting.given, a, b);
        }
    } else if (row_has(row, ROW_WARM)) {
        ManifoldConstraint constraint;
        load_friction(row, constraint);
        load_row(row, constraint);
        if (is_manifold(row)) {
            warm_start_manifold(constraint, a, b, 4);
        } else {
            warm_start_point(row_as_point(constraint), a, b);
        }
        if (row_has(row, ROW_SURFACE)) {
            warm_start_surface(row_surfaces[row], a, b);
        }
    }
}

// `index` counts the overflow colour's constraints.
void warm_start_overflow(uint index) {
    uint row = row_in_colour(OVERFLOW_COLOUR, index);
    uvec2 slots = constraint_bodies(row);
    SolverBody a = load_body(slots.x, true);
    SolverBody b = load_body(slots.y, true);
    warm_start_row(row, a, b);
    if (a.inverse_masses.inverse_mass > 0.0) {
        add_share(slots.x, solver_velocity(slots.x), a.velocity);
    }
    if (b.inverse_masses.inverse_mass > 0.0) {
        add_share(slots.y, solver_velocity(slots.y), b.velocity);
    }
}

void warm_start_body(uint slot) {
    uint colours = body_colours[slot].taken;
    bool has_overflow = body_colours[slot].overflow_constraints != 0u;
    if (colours == NONE || (colours == 0u && !has_overflow)) {
        return;
    }
    SolverBody body = solver_body(slot);
    if (has_overflow) {
        body.velocity = changed_by(body.velocity, take_change(slot));
    }
    for (; colours != 0u; colours &= colours - 1u) {
        uint row = body_colours[slot].rows[findLSB(colours)];
        if (row != NONE) {
            SolverBody as_a = body;
            SolverBody as_b = body;
            warm_start_row(row, as_a, as_b);
            body.velocity = constraint_bodies(row).x == slot ? as_a.velocity : as_b.velocity;
        }
    }
    set_solver_velocity(slot, body.velocity);
}
