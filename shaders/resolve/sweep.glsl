// One pass of the solver over one row.

#include "resolve/crowd.glsl"

layout(constant_id = 1) const bool PATCHES = true;
layout(constant_id = 2) const uint PASS = PASS_PUSH;
layout(constant_id = 3) const bool JOINTS = true;

uint contacts_in(uint colour) { return control.bin_sizes[colour] + control.bin_sizes[PATCH_BINS + colour]; }
uint colour_size(uint colour) { return contacts_in(colour) + (JOINTS ? control.bin_sizes[JOINT_BINS + colour] : 0u); }

void solve_point_row(uint at, inout SolverBody a, inout SolverBody b) {
    PointRow row = PointRow(point_axes[at], point_arms[at], point_pushes[at], point_grips[at]);
    if (PASS == PASS_WARM_START) {
        warm_start_point(row, a, b);
        return;
    } else if (PASS == PASS_PUSH) {
        push_point(push.tick, row, a, b);
    } else if (PASS == PASS_RELAX) {
        relax_point(push.tick, row, a, b, travels[row.axis.body_a], travels[row.axis.body_b]);
        point_grips[at] = row.grip;
    } else {
        bounce_point(row, a, b);
    }
    point_pushes[at] = row.push;
}

void solve_patch_row(uint at, inout SolverBody a, inout SolverBody b) {
    PatchRow row = PatchRow(patch_frames[at], patch_spokes[at], patch_couplings[at], patch_extras[at], patch_states[at]);
    if (PASS == PASS_WARM_START) {
        warm_start_patch(row, a, b);
    } else if (PASS == PASS_PUSH) {
        push_patch(push.tick, row, a, b);
        patch_states[at].impulses = row.state.impulses;
    } else if (PASS == PASS_RELAX) {
        relax_patch(push.tick, row, a, b, travels[row.frame.body_a], travels[row.frame.body_b]);
        patch_states[at] = row.state;
    } else {
        bounce_patch(row, a, b);
        patch_states[at].total_impulse = row.state.total_impulse;
    }
}

void solve_joint_row(uint at, inout SolverBody a, inout SolverBody b) {
    JointRow row = joint_rows[at];
    if (PASS == PASS_WARM_START) {
        warm_start_joint(row, a, b);
    } else if (PASS == PASS_PUSH) {
        push_joint(push.tick, row, a, b);
    } else if (PASS == PASS_RELAX) {
        relax_joint(push.tick, row, a, b, travels[row.body_a], travels[row.body_b]);
        joint_rows[at].rotation_a = row.rotation_a;
        joint_rows[at].rotation_b = row.rotation_b;
        joint_rows[at].between = row.between;
    }
    if (PASS == PASS_PUSH || PASS == PASS_RELAX) {
        joint_rows[at].given = row.given;
        joint_rows[at].impulses = row.impulses;
    }
}

SolverBody load_body(uint slot, bool crowded) {
    SolverBody body = solver_body(slot);
    if (crowded) {
        body.mobility = split_mobility(body.mobility, body_colours[slot].crowded_contacts);
    }
    return body;
}

void store_body(uint slot, bool crowded, Velocity before, SolverBody body) {
    if (body.mobility.inverse_mass > 0.0) {
        if (crowded) {
            add_change(slot, share_of_change(before, body.velocity, body_colours[slot].crowded_contacts));
        } else {
            set_solver_velocity(slot, body.velocity);
        }
    }
}

// `index` runs over the colour's points, its patches and then its joints.
void solve_row(uint colour, uint index) {
    uint points = control.bin_sizes[colour];
    bool is_joint = JOINTS && index >= contacts_in(colour);
    bool is_patch = PATCHES && index >= points && !is_joint;
    uint at = 0u;
    uvec2 slots = uvec2(0u);
    if (is_joint) {
        at = control.bin_starts[JOINT_BINS + colour] + (index - contacts_in(colour));
        slots = uvec2(joint_rows[at].body_a, joint_rows[at].body_b);
    } else if (is_patch) {
        at = control.bin_starts[PATCH_BINS + colour] + (index - points);
        slots = uvec2(patch_frames[at].body_a, patch_frames[at].body_b);
    } else {
        at = control.bin_starts[colour] + index;
        slots = uvec2(point_axes[at].body_a, point_axes[at].body_b);
    }
    bool crowded = colour == CROWDED;
    SolverBody a = load_body(slots.x, crowded);
    SolverBody b = load_body(slots.y, crowded);
    Velocity before_a = a.velocity;
    Velocity before_b = b.velocity;
    if (is_joint) {
        solve_joint_row(at, a, b);
    } else if (is_patch) {
        solve_patch_row(at, a, b);
    } else {
        solve_point_row(at, a, b);
    }
    store_body(slots.x, crowded, before_a, a);
    store_body(slots.y, crowded, before_b, b);
}
