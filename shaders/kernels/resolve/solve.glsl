// One pass of the solver over one constraint. Each pass writes back only what it changes.

#include "kernels/resolve/overflow.glsl"
#include "kernels/resolve/types.glsl"

layout(constant_id = 2) const SolverPass PASS = PASS_BIASED;

void solve_point_at(uint at, inout SolverBody a, inout SolverBody b) {
    PointConstraint constraint = PointConstraint(
        point_axes[at], point_arms[at], point_normal_impulses[at], point_frictions[at]);
    if (PASS == PASS_WARM_START) {
        warm_start_point(constraint, a, b);
        return;
    } else if (PASS == PASS_BIASED) {
        solve_point_biased(push.tick, constraint, a, b);
    } else {
        relax_point(push.tick, constraint, a, b, travels[constraint.axis.body_a], travels[constraint.axis.body_b]);
        point_frictions[at] = constraint.friction;
        if (rides(travels[constraint.axis.body_b], b.inverse_masses)) {
            point_arms[at].b = constraint.arms.b;
        }
    }
    point_normal_impulses[at] = constraint.normal;
}

void solve_manifold_at(uint at, bool is_overflow, inout SolverBody a, inout SolverBody b) {
    ManifoldConstraint constraint = ManifoldConstraint(
        manifold_frames[at], manifold_anchors[at], manifold_couplings[at], manifold_radii[at],
        manifold_solver_states[at]);
    if (PASS == PASS_WARM_START) {
        warm_start_manifold(constraint, a, b, 4);
    } else if (PASS == PASS_BIASED) {
        bool is_blow = solve_manifold_biased(push.tick, constraint, a, b, 4);
        finish_blow(push.tick, is_blow && !is_overflow, false, constraint, a, b);
        manifold_solver_states[at].impulses = constraint.state.impulses;
    } else {
        bool is_blow = relax_manifold(
            push.tick, constraint, a, b, travels[constraint.frame.body_a], travels[constraint.frame.body_b], 4);
        finish_blow(push.tick, is_blow && !is_overflow, true, constraint, a, b);
        manifold_solver_states[at] = constraint.state;
        if (rides(travels[constraint.frame.body_b], b.inverse_masses)) {
            manifold_frames[at].arm_b = constraint.frame.arm_b;
        }
    }
}

void solve_joint_at(uint at, inout SolverBody a, inout SolverBody b) {
    JointConstraint constraint = joint_constraints[at];
    if (PASS == PASS_WARM_START) {
        warm_start_joint(constraint, a, b);
    } else if (PASS == PASS_BIASED) {
        JointAxes axes = axes_of_joint(constraint.settings, constraint, a.inverse_masses, b.inverse_masses);
        solve_joint_biased(push.tick, joint_softness(push.tick), constraint.settings, axes, constraint, a, b);
    } else {
        JointAxes unused;
        relax_joint(
            push.tick, constraint.settings, constraint, a, b, travels[constraint.a.body], travels[constraint.b.body],
            unused);
        joint_constraints[at].a.rotation = constraint.a.rotation;
        joint_constraints[at].a.swing = constraint.a.swing;
        joint_constraints[at].b.rotation = constraint.b.rotation;
        joint_constraints[at].b.swing = constraint.b.swing;
        joint_constraints[at].load = constraint.load;
        joint_constraints[at].between = constraint.between;
    }
    if (PASS != PASS_WARM_START) {
        joint_constraints[at].given = constraint.given;
        joint_constraints[at].impulses = constraint.impulses;
    }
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
    uvec2 slots = constraint_bodies(type, at);
    bool is_overflow = colour == OVERFLOW_COLOUR;
    SolverBody a = load_body(slots.x, is_overflow);
    SolverBody b = load_body(slots.y, is_overflow);
    Velocity before_a = a.velocity;
    Velocity before_b = b.velocity;
    if (is_joint(type)) {
        solve_joint_at(at, a, b);
    } else if (is_manifold(type)) {
        solve_manifold_at(at, is_overflow, a, b);
    } else {
        solve_point_at(at, a, b);
    }
    store_body(slots.x, is_overflow, before_a, a);
    store_body(slots.y, is_overflow, before_b, b);
}
