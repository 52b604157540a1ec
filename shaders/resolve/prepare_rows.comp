// Turns each contact into a solver row among those of its colour.
#include "kernel.glsl"
#include "integrate/solver_body.glsl"
#include "resolve/bins.glsl"

SolverBody body_for(Contact contact, uint slot) {
    SolverBody body = solver_body(slot);
    if (contact.colour == CROWDED) {
        body.mobility = split_mobility(body.mobility, body_colours[slot].crowded_contacts);
    }
    return body;
}

void main() {
    Contact contact;
    if (has_own_contact()) {
        contact = own_contact();
    }
    bool is_solved = has_own_contact() && !is_dormant(contact.body_a, contact.body_b);
    uint rank = rank_in_group(contact, is_solved);
    uint bin = gl_LocalInvocationID.x;
    if (bin < BINS && group_bins[bin] != 0u) {
        group_bins[bin] = atomicAdd(control.bin_cursors[bin], group_bins[bin]);
    }
    barrier();
    uint index = contact_index();
    uint at = is_solved ? group_bins[bin_of(contact)] + rank : NONE;
    if (has_own_contact()) {
        contact_rows[item_index()] = at;
    }
    if (!is_solved) {
        return;
    }
    Placed placed_a = placements[contact.collider_a];
    Placed placed_b = placements[contact.collider_b];
    SolverBody a = body_for(contact, contact.body_a);
    SolverBody b = body_for(contact, contact.body_b);
    if (has_patch()) {
        PatchManifold manifold = PatchManifold(next_patch_origins[index], next_patch_points[index], next_patch_impulses[index]);
        PatchRow row = prepare_patch(push.tick, contact, manifold, placed_a, placed_b, a, b);
        patch_frames[at] = row.frame;
        patch_spokes[at] = row.spokes;
        patch_couplings[at] = row.couplings;
        patch_extras[at] = row.extras;
        patch_states[at] = row.state;
    } else {
        PointRow row = prepare_point(push.tick, contact, next_point_manifolds[index], placed_a, placed_b, a, b);
        point_axes[at] = row.axis;
        point_arms[at] = row.arms;
        point_pushes[at] = row.push;
        point_grips[at] = row.grip;
    }
}
