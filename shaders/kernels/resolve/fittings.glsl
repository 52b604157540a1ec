// The passes over the fittings of the joint whose constraint is `at`.

// Their code is left out of the solver for a world that has none. Other kernels define this instead.
#ifndef HAS_FITTINGS
layout(constant_id = 4) const bool HAS_FITTINGS = true;
#endif

bool has_fittings(uint at) { return HAS_FITTINGS && has_bits(joint_constraints[at].settings.flags, JOINT_FITTED); }

// The axes that a joint's loops take.
uint axis_count(JointConstraint joint) { return joint.settings.kind == JOINT_SIX_AXIS ? 6u : 0u; }

// Adds what the accumulated impulses of all axes do to the bodies.
void add_all_axes(uint at, uint count, LockedRows rows, InverseMasses a, InverseMasses b, inout CoupledRow due) {
    for (uint axis = 0u; axis < count; axis++) {
        add_axis_impulses(rows, 1u << axis, fitting_rows[at].axes.at[axis], fitting_rows[at].impulses[axis], a, b, due);
    }
}

void solve_fittings(
    uint at, bool relaxes, inout SolverBody a, inout SolverBody b, Velocity travel_a, Velocity travel_b
) {
    JointConstraint joint = joint_constraints[at];
    FittingConstraint fitting = fitting_rows[at].fitting;
    if (relaxes) {
        relax_fitting(push.tick, joint, fitting, a, b, travel_a, travel_b);
    }
    LockedRows rows = locked_rows(joint, a.inverse_masses, b.inverse_masses);
    if (!relaxes) {
        solve_fitting_biased(push.tick, joint, rows, fitting, a, b);
    }
    fitting_rows[at].fitting = fitting;

    CoupledRow given = fitting.given;
    uint count = axis_count(joint);
    if (!relaxes && count != 0u) {
        CoupledRow due;
        add_all_axes(at, count, rows, a.inverse_masses, b.inverse_masses, due);
        realign_axes(joint, due, given, a, b);
    }
    for (uint axis = 0u; axis < count && !relaxes; axis++) {
        AxisImpulses impulses = fitting_rows[at].impulses[axis];
        solve_axis_drive(push.tick, rows, 1u << axis, fitting_rows[at].axes.at[axis], impulses, given, a, b);
        fitting_rows[at].impulses[axis] = impulses;
    }
    for (uint axis = 0u; axis < count; axis++) {
        AxisImpulses impulses = fitting_rows[at].impulses[axis];
        Softness softness = relaxes ? rigid() : joint_softness(push.tick);
        solve_axis_range(push.tick, softness, rows, fitting_rows[at].axes.at[axis], impulses, given, a, b);
        fitting_rows[at].impulses[axis] = impulses;
    }
    fitting_rows[at].fitting.given = given;
    if (relaxes) {
        joint_constraints[at].load = fitted_load(joint_constraints[at], given);
    }
}
