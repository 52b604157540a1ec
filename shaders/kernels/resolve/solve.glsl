// One pass of the solver over one constraint. Each pass writes back only what it changes.

#include "kernels/resolve/overflow.glsl"

// A bit for each ConstraintType that the world can have. The code for manifolds or joints is left out without theirs.
layout(constant_id = 1) const uint TYPES = 0u;
layout(constant_id = 2) const SolverPass PASS = PASS_BIASED;

bool has_type(ConstraintType type) { return has_bits(TYPES, 1u << type); }
uint bin_size(ConstraintType type, uint colour) {
    return has_type(type) ? control.bin_sizes[bin_of(type, colour)] : 0u;
}

uint colour_size(uint colour) {
    uint size = 0u;
    for (ConstraintType type = 0u; type < CONSTRAINT_TYPES; type++) {
        size += bin_size(type, colour);
    }
    return size;
}

void solve_point_at(uint at, inout SolverBody a, inout SolverBody b) {
    PointConstraint constraint = PointConstraint(
        point_axes[at], point_arms[at], point_normal_impulses[at], point_frictions[at]);
    if (PASS == PASS_WARM_START) {
        warm_start_point(constraint, a, b);
        return;
    } else if (PASS == PASS_BIASED) {
        solve_point_biased(push.tick, constraint, a, b);
    } else if (PASS == PASS_RELAX) {
        relax_point(push.tick, constraint, a, b, travels[constraint.axis.body_a], travels[constraint.axis.body_b]);
        point_frictions[at] = constraint.friction;
    } else {
        apply_point_restitution(constraint, a, b);
    }
    point_normal_impulses[at] = constraint.normal;
}

void solve_manifold_at(uint at, inout SolverBody a, inout SolverBody b) {
    ManifoldConstraint constraint = ManifoldConstraint(
        manifold_frames[at], manifold_anchors[at], manifold_couplings[at], manifold_extras[at],
        manifold_solver_states[at]);
    if (PASS == PASS_WARM_START) {
        warm_start_manifold(constraint, a, b);
    } else if (PASS == PASS_BIASED) {
        solve_manifold_biased(push.tick, constraint, a, b);
        manifold_solver_states[at].impulses = constraint.state.impulses;
    } else if (PASS == PASS_RELAX) {
        relax_manifold(push.tick, constraint, a, b, travels[constraint.frame.body_a], travels[constraint.frame.body_b]);
        manifold_solver_states[at] = constraint.state;
    } else {
        apply_manifold_restitution(constraint, a, b);
        manifold_solver_states[at].total_impulse = constraint.state.total_impulse;
    }
}

void solve_joint_at(uint at, inout SolverBody a, inout SolverBody b) {
    JointConstraint constraint = joint_constraints[at];
    if (PASS == PASS_WARM_START) {
        warm_start_joint(constraint, a, b);
    } else if (PASS == PASS_BIASED) {
        solve_joint_biased(push.tick, constraint, a, b);
    } else if (PASS == PASS_RELAX) {
        relax_joint(push.tick, constraint, a, b, travels[constraint.body_a], travels[constraint.body_b]);
        joint_constraints[at].rotation_a = constraint.rotation_a;
        joint_constraints[at].rotation_b = constraint.rotation_b;
        joint_constraints[at].between = constraint.between;
    }
    if (PASS == PASS_BIASED || PASS == PASS_RELAX) {
        joint_constraints[at].given = constraint.given;
        joint_constraints[at].impulses = constraint.impulses;
    }
}

// A body as a constraint sees it: only a share of it, in the overflow colour.
SolverBody load_body(uint slot, bool is_overflow) {
    SolverBody body = solver_body(slot);
    if (is_overflow) {
        body.inverse_masses = split_masses(body.inverse_masses, body_colours[slot].overflow_constraints);
    }
    return body;
}

// Writes back a dynamic body's velocity. The overflow colour's constraints have bodies in common, so they add to the
// bodies' velocity sums instead.
void store_body(uint slot, bool is_overflow, Velocity before, SolverBody body) {
    if (body.inverse_masses.inverse_mass > 0.0) {
        if (is_overflow) {
            add_change(slot, share_of_change(before, body.velocity, body_colours[slot].overflow_constraints));
        } else {
            set_solver_velocity(slot, body.velocity);
        }
    }
}

// Solves one constraint of a colour. `index` runs over the colour's constraints, type by type.
void solve_constraint(uint colour, uint index) {
    ConstraintType type = 0u;
    for (ConstraintType earlier = 0u; earlier + 1u < CONSTRAINT_TYPES; earlier++) {
        if (type == earlier && index >= bin_size(earlier, colour)) {
            index -= bin_size(earlier, colour);
            type += 1u;
        }
    }
    uint at = control.bin_starts[bin_of(type, colour)] + index;
    bool is_joint = has_type(CONSTRAINT_JOINT) && type == CONSTRAINT_JOINT;
    bool is_manifold = has_type(CONSTRAINT_MANIFOLD) && type == CONSTRAINT_MANIFOLD;
    uvec2 slots = uvec2(0u);
    if (is_joint) {
        slots = uvec2(joint_constraints[at].body_a, joint_constraints[at].body_b);
    } else if (is_manifold) {
        slots = uvec2(manifold_frames[at].body_a, manifold_frames[at].body_b);
    } else {
        slots = uvec2(point_axes[at].body_a, point_axes[at].body_b);
    }
    bool is_overflow = colour == OVERFLOW_COLOUR;
    SolverBody a = load_body(slots.x, is_overflow);
    SolverBody b = load_body(slots.y, is_overflow);
    Velocity before_a = a.velocity;
    Velocity before_b = b.velocity;
    if (is_joint) {
        solve_joint_at(at, a, b);
    } else if (is_manifold) {
        solve_manifold_at(at, a, b);
    } else {
        solve_point_at(at, a, b);
    }
    store_body(slots.x, is_overflow, before_a, a);
    store_body(slots.y, is_overflow, before_b, b);
}
