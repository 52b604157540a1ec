// Turns each contact that is neither dormant nor idle into a constraint, in the bin of its type and colour.
#define ARGUMENTS bool has_surfaces;
#define HAS_JOINTS false
#include "kernels/kernel.glsl"
#include "kernels/integrate/solver_body.glsl"
#include "kernels/narrow_phase/stored_points.glsl"
#include "kernels/resolve/rows.glsl"
#include "kernels/resolve/bins.glsl"
#include "kernels/resolve/body_rows.glsl"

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
    if (!has_own_contact()) {
        return;
    }
    uint row = is_solved ? group_bins[own_bin(contact)] + rank : NONE;
    note_row(uvec2(contact.body_a, contact.body_b), contact.colour, row);
    if (!is_solved) {
        contact_rows[item_index()] = NONE;
        return;
    }
    uint index = contact_index();
    WorldCollider collider_a = world_colliders[contact.collider_a];
    WorldCollider collider_b = world_colliders[contact.collider_b];
    SolverBody a = load_body(contact.body_a, contact.colour == OVERFLOW_COLOUR);
    SolverBody b = load_body(contact.body_b, contact.colour == OVERFLOW_COLOUR);
    ManifoldConstraint constraint;
    if (has_manifold()) {
        prepare_manifold(push.tick, contact, next_manifold(index), collider_a, collider_b, a, b, 4, constraint);
    } else {
        constraint =
            point_as_row(prepare_point(push.tick, contact, next_point_manifolds[index], collider_a, collider_b, a, b));
        // It is stored with the normal along which it is solved, which seldom differs.
        if (constraint.frame.normal != next_point_manifolds[index].normal) {
            next_point_manifolds[index].normal = constraint.frame.normal;
        }
    }
    SurfaceConstraint surface;
    if (push.has_surfaces) {
        FrictionState friction = manifold_friction(constraint.frame, constraint.state);
        vec3 stored = has_manifold()
            ? next_manifold_headers[index].impulses.friction : next_point_manifolds[index].friction_impulse;
        surface = prepare_surface(
            push.tick, friction, stored, collider_a.rotation, collider_materials[contact.collider_a],
            collider_b.rotation, collider_materials[contact.collider_b]);
        constraint.frame.tangent_mass = friction.frame.tangent_mass;
    }
    store_row(row, constraint, surface);
    contact_rows[item_index()] = tagged(constraint.frame.count, row);
}
