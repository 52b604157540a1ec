// The passes over the fittings of the joint whose constraint is `at`.
#include "kernels/resolve/pace.glsl"

// Their code is left out of the solver for a world that has none. Other kernels define this instead.
#ifndef HAS_FITTINGS
layout(constant_id = 4) const bool HAS_FITTINGS = true;
#endif

bool has_fittings(uint at) { return HAS_FITTINGS && has_bits(joint_constraints[at].settings.flags, JOINT_FITTED); }

// The axes that a joint's loops take.
uint axis_count(uint at) { return joint_constraints[at].settings.kind == JOINT_SIX_AXIS ? 6u : 0u; }

// Adds what the accumulated impulses of all axes do to the bodies.
void add_all_axes(uint at, LockedRows rows, InverseMasses a, InverseMasses b, inout CoupledRow due) {
    uint count = axis_count(at);
    for (uint axis = 0u; axis < count; axis++) {
        add_axis_impulses(rows, 1u << axis, fitting_rows[at].axes.at[axis], fitting_rows[at].impulses[axis], a, b, due);
    }
}

// What has been given stays in memory, and leaves its registers to the rows.
void solve_axes(uint at, bool relaxes, LockedRows rows, inout SolverBody a, inout SolverBody b) {
    uint count = axis_count(at);
    if (!relaxes) {
        CoupledRow due;
        add_all_axes(at, rows, a.inverse_masses, b.inverse_masses, due);
        realign(due, fitting_rows[at].fitting.given, a, b);
    }
    for (uint axis = 0u; axis < count && !relaxes; axis++) {
        AxisCorrection correction = solve_axis_drive(
            pace().tick, rows, 1u << axis, fitting_rows[at].axes.at[axis], fitting_rows[at].impulses[axis], a, b);
        correct_axis(correction, fitting_rows[at].fitting.given, a, b);
    }
    for (uint axis = 0u; axis < count; axis++) {
        Softness softness = relaxes ? rigid() : pace().joint_softness;
        AxisCorrection correction = solve_axis_range(
            pace().tick, softness, rows, fitting_rows[at].axes.at[axis], fitting_rows[at].impulses[axis], a, b);
        correct_axis(correction, fitting_rows[at].fitting.given, a, b);
    }
}

// A joint has a coupling, six axes or a drive, and never two of them. Each is a branch that loads only what it needs,
// since together they would need more registers than there are.
void solve_fittings(uint at, bool relaxes, inout SolverBody a, inout SolverBody b) {
    JointType kind = joint_constraints[at].settings.kind;
    if (is_coupling(kind)) {
        FittingConstraint fitting = fitting_rows[at].fitting;
        if (relaxes) {
            Velocity travel_a = travel_of(joint_constraints[at].a.body);
            Velocity travel_b = travel_of(joint_constraints[at].b.body);
            relax_fitting(pace().tick, joint_constraints[at], fitting, a, b, travel_a, travel_b);
        } else {
            solve_coupling_biased(pace().tick, joint_constraints[at], fitting, a, b);
        }
        fitting_rows[at].fitting = fitting;
    } else if (kind == JOINT_SIX_AXIS || !relaxes) {
        LockedRows rows = locked_rows(joint_constraints[at], a.inverse_masses, b.inverse_masses);
        if (kind == JOINT_SIX_AXIS) {
            solve_axes(at, relaxes, rows, a, b);
        } else {
            FittingConstraint fitting = fitting_rows[at].fitting;
            solve_drive_biased(pace().tick, kind, rows, fitting, a, b);
            fitting_rows[at].fitting.impulses = fitting.impulses;
            fitting_rows[at].fitting.given = fitting.given;
        }
    }
    if (relaxes) {
        joint_constraints[at].load = fitted_load(joint_constraints[at], fitting_rows[at].fitting.given);
    }
}
