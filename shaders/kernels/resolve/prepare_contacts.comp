// Turns each contact that is neither dormant nor idle into a constraint, in the bin of its type and colour.
#define SPECIALIZES_MANIFOLDS
#include "kernels/kernel.glsl"
#include "kernels/integrate/solver_body.glsl"
#include "kernels/resolve/bins.glsl"

void main() {
    Contact contact;
    if (has_own_contact()) {
        contact = own_contact();
    }
    bool is_solved = has_own_contact() && needs_constraint(contact);
    uint rank = rank_in_group(contact, is_solved);
    uint bin = gl_LocalInvocationID.x;
    if (bin < BINS && group_bins[bin] != 0u) {
        group_bins[bin] = atomicAdd(control.bin_cursors[bin], group_bins[bin]);
    }
    barrier();
    uint index = contact_index();
    uint at = is_solved ? group_bins[own_bin(contact)] + rank : NONE;
    if (has_own_contact()) {
        constraint_places[item_index()] = at;
    }
    if (!is_solved) {
        return;
    }
    WorldCollider collider_a = world_colliders[contact.collider_a];
    WorldCollider collider_b = world_colliders[contact.collider_b];
    SolverBody a = load_body(contact.body_a, contact.colour == OVERFLOW_COLOUR);
    SolverBody b = load_body(contact.body_b, contact.colour == OVERFLOW_COLOUR);
    if (has_manifold()) {
        Manifold manifold = Manifold(
            next_manifold_origins[index], next_manifold_points[index], next_manifold_headers[index].impulses);
        ManifoldConstraint constraint;
        prepare_manifold(push.tick, contact, manifold, collider_a, collider_b, a, b, 4, constraint);
        manifold_frames[at] = constraint.frame;
        manifold_anchors[at] = constraint.anchors;
        manifold_couplings[at] = constraint.couplings;
        manifold_radii[at] = constraint.radii;
        manifold_solver_states[at] = constraint.state;
    } else {
        PointConstraint constraint = prepare_point(
            push.tick, contact, next_point_manifolds[index], collider_a, collider_b, a, b);
        point_axes[at] = constraint.axis;
        point_arms[at] = constraint.arms;
        point_normal_impulses[at] = constraint.normal;
        point_frictions[at] = constraint.friction;
    }
}
