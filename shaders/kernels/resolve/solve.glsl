// The solver's biased pass, and the one that `relaxes`. Each writes back only what it changes, which for a contact that
// does not push is next to nothing.

#include "kernels/resolve/fittings.glsl"
#include "kernels/resolve/overflow.glsl"
#include "kernels/resolve/pace.glsl"
#include "kernels/resolve/rows.glsl"
#include "kernels/resolve/stages.glsl"

// How far a constraint's bodies have moved in the substep. Only the relaxing pass loads these.
struct Travels {
    Velocity a;
    Velocity b;
};

Travels travels_of(uvec2 slots, bool relaxes) {
    Travels moved;
    if (relaxes) {
        moved = Travels(travel_of(slots.x), travel_of(slots.y));
    }
    return moved;
}

void solve_manifold(
    bool relaxes, bool is_overflow, inout ManifoldConstraint constraint, inout SolverBody a, inout SolverBody b,
    Travels moved
) {
    complete_manifold(constraint, a.inverse_masses, b.inverse_masses);
    bool is_blow = relaxes
        ? relax_manifold(pace().tick, constraint, a, b, moved.a, moved.b, 4)
        : solve_manifold_biased(pace().tick, constraint, a, b, 4);
    finish_blow(pace().tick, is_blow && !is_overflow, relaxes, constraint, a, b);
}

void solve_point(
    bool relaxes, inout ManifoldConstraint constraint, inout SolverBody a, inout SolverBody b, Travels moved
) {
    PointConstraint point = row_as_point(constraint);
    if (relaxes) {
        relax_point(pace().tick, point, a, b, moved.a, moved.b);
    } else {
        solve_point_biased(pace().tick, point, a, b);
    }
    constraint = point_as_row(point);
}

void solve_contact_at(
    uint row, bool relaxes, bool is_overflow, ManifoldConstraint constraint, inout SolverBody a, inout SolverBody b,
    Travels moved
) {
    if (row_has(row, ROW_BOUNCES) && relaxes) {
        constraint.frame.restitution = row_bounces[row].restitution;
        constraint.state.load = row_bounces[row].load;
    } else if (row_has(row, ROW_BOUNCES)) {
        row_bounces[row].load = constraint.state.load;
    }
    vec4 impulses = constraint.state.impulses.normal;
    bool had_friction = has_friction_impulse(constraint.state.impulses);

    if (is_manifold(row)) {
        solve_manifold(relaxes, is_overflow, constraint, a, b, moved);
    } else {
        solve_point(relaxes, constraint, a, b, moved);
    }

    if (relaxes && row_has(row, ROW_SURFACE)) {
        FrictionState friction = manifold_friction(constraint.frame, constraint.state);
        SurfaceConstraint surface = row_surfaces[row];
        solve_surface(friction, surface, a, b);
        constraint.state.impulses.friction = friction.impulse;
        row_surfaces[row].torque = surface.torque;
    }
    if (relaxes || constraint.state.impulses.normal != impulses) {
        store_normals(row, constraint);
    }
    if (relaxes && (had_friction || impulses + constraint.state.impulses.normal != vec4(0.0))) {
        store_friction(row, constraint);
    }
    if (relaxes && rides(moved.b, b.inverse_masses)) {
        row_arms[row].arm_b = constraint.frame.arm_b;
    }
}

void solve_joint_at(uint at, bool relaxes, inout SolverBody a, inout SolverBody b, Travels moved) {
    JointConstraint constraint = joint_constraints[at];
    if (relaxes) {
        JointAxes unused;
        relax_joint(pace().tick, constraint.settings, constraint, a, b, moved.a, moved.b, unused);
        joint_constraints[at].a.rotation = constraint.a.rotation;
        joint_constraints[at].a.swing = constraint.a.swing;
        joint_constraints[at].b.rotation = constraint.b.rotation;
        joint_constraints[at].b.swing = constraint.b.swing;
        joint_constraints[at].load = constraint.load;
        joint_constraints[at].between = constraint.between;
    } else {
        JointAxes axes = axes_of_joint(constraint.settings, constraint, a.inverse_masses, b.inverse_masses);
        solve_joint_biased(pace().tick, pace().joint_softness, constraint.settings, axes, constraint, a, b);
    }
    joint_constraints[at].given = constraint.given;
    joint_constraints[at].impulses = constraint.impulses;
}

// A joint and any fittings, in the pass's order. They take turns in a loop, so that no compiler keeps the one's rows in
// registers for the other.
void solve_fitted_joint(uint at, bool relaxes, uvec2 slots, inout SolverBody a, inout SolverBody b) {
    int joint_turn = relaxes || !has_fittings(at) ? 0 : 1;
    for (int turn = 0; turn == 0 || (turn == 1 && has_fittings(at)); turn++) {
        if (turn == joint_turn) {
            solve_joint_at(at, relaxes, a, b, travels_of(slots, relaxes));
        } else {
            solve_fittings(at, relaxes, a, b);
        }
    }
}

// Writes back a dynamic body's velocity. The overflow colour's constraints have bodies in common, so they add to the
// bodies' velocity sums instead.
void store_body(uint slot, bool is_overflow, Velocity before, SolverBody body) {
    if (body.inverse_masses.inverse_mass > 0.0 && body.velocity != before) {
        if (is_overflow) {
            add_share(slot, before, body.velocity);
        } else {
            set_solver_velocity(slot, body.velocity);
        }
    }
}

// The loads come before the first that is waited for, so that most contacts wait just twice: for the start of their
// row, and for all that it leads to.
void solve_constraint(uint row, bool relaxes, bool is_overflow) {
    ManifoldConstraint contact;
    if (!is_joint(row)) {
        if (relaxes) {
            load_friction(row, contact);
        }
        load_row(row, contact);
    }
    uvec2 slots = is_joint(row) ? constraint_bodies(row) : uvec2(contact.frame.body_a, contact.frame.body_b);
    if (is_left_out(slots)) {
        return;
    }
    Travels moved = travels_of(slots, relaxes);
    SolverMotion motion_b = solver_motions[slots.y];
    SolverBody a = load_body(slots.x, is_overflow);
    SolverBody b = share_of_body(slots.y, motion_b, is_overflow);
    Velocity before_a = a.velocity;
    Velocity before_b = b.velocity;
    if (is_joint(row) && HAS_FITTINGS) {
        solve_fitted_joint(joint_index(row), relaxes, slots, a, b);
        // Loading these again frees their registers until now.
        before_a = solver_velocity(slots.x);
        before_b = solver_velocity(slots.y);
    } else if (is_joint(row)) {
        solve_joint_at(joint_index(row), relaxes, a, b, moved);
    } else {
        solve_contact_at(row, relaxes, is_overflow, contact, a, b, moved);
    }
    store_body(slots.x, is_overflow, before_a, a);
    store_body(slots.y, is_overflow, before_b, b);
}

// Takes the stages that have a bit in `pending`: one with an invocation for each item, or any in a workgroup that
// `is_alone`.
void solve_stages(uint pending, bool relaxes, bool is_alone) {
    while (pending != 0u) {
        uint stage = uint(findLSB(pending));
        uint size = stage_size(stage);
        uint first = group_index() * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
        for (uint index = first; index < size; index += is_alone ? gl_WorkGroupSize.x : size) {
            if (stage == STAGE_MERGE) {
                merge_shares(overflow_bodies[index]);
            } else {
                solve_constraint(row_in_colour(colour_of_stage(stage), index), relaxes, stage == STAGE_OVERFLOW);
            }
        }
        pending &= pending - 1u;
        if (pending != 0u) {
            meet();
        }
    }
}
