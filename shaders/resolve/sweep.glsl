// One pass of the solver over one row.

#include "resolve/crowd.glsl"

layout(constant_id = 1) const bool PATCHES = true;
layout(constant_id = 2) const uint PASS = PASS_PUSH;

uint colour_size(uint colour) { return control.bin_sizes[colour] + control.bin_sizes[COLOURS + 1u + colour]; }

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

// `index` runs over the colour's points and then its patches.
void solve_row(uint colour, uint index) {
    uint points = control.bin_sizes[colour];
    bool is_patch = PATCHES && index >= points;
    uint at = is_patch ? control.bin_starts[COLOURS + 1u + colour] + (index - points) : control.bin_starts[colour] + index;
    uvec2 slots = is_patch
        ? uvec2(patch_frames[at].body_a, patch_frames[at].body_b)
        : uvec2(point_axes[at].body_a, point_axes[at].body_b);
    bool crowded = colour == CROWDED;
    SolverBody a = load_body(slots.x, crowded);
    SolverBody b = load_body(slots.y, crowded);
    Velocity before_a = a.velocity;
    Velocity before_b = b.velocity;
    if (is_patch) {
        solve_patch_row(at, a, b);
    } else {
        solve_point_row(at, a, b);
    }
    store_body(slots.x, crowded, before_a, a);
    store_body(slots.y, crowded, before_b, b);
}
