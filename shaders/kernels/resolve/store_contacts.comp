// Stores this step's contacts, with the solver's impulses, as the state, and counts those that touch. A dormant or idle
// contact keeps its old impulses.
#include "kernels/kernel.glsl"
#include "kernels/common/append.glsl"
#include "kernels/resolve/own_contact.glsl"

void main() {
    bool touches = false;
    if (has_own_contact()) {
        uint index = contact_index();
        uint at = constraint_places[item_index()];
        Contact contact = own_contact();
        if (has_manifold()) {
            ManifoldOrigin origin = next_manifold_origins[index];
            ManifoldImpulses impulses = next_manifold_headers[index].impulses;
            if (at != NONE) {
                ManifoldSolverState state = manifold_solver_states[at];
                origin.separation = least_separation(state.separations, point_count(origin));
                contact = solved_contact(push.tick, contact, state.total_impulse);
                impulses = stored_manifold_impulses(push.tick, state.impulses, impulses);
            } else if (has_bits(contact.bits, CONTACT_IDLE)) {
                contact = idle_contact(contact);
            }
            touches = is_touching(contact, origin.separation);
            manifold_headers[index] = ManifoldHeader(contact, impulses);
            manifold_origins[index] = origin;
            manifold_points[index] = next_manifold_points[index];
        } else {
            PointManifold manifold = next_point_manifolds[index];
            if (at != NONE) {
                PointConstraint constraint = PointConstraint(
                    point_axes[at], point_arms[at], point_normal_impulses[at], point_frictions[at]);
                manifold = stored_point(push.tick, constraint, manifold);
                contact = solved_contact(push.tick, contact, constraint.normal.total_impulse);
            }
            touches = is_touching(contact, manifold.separation);
            point_contacts[index] = contact;
            point_manifolds[index] = manifold;
        }
    }
    uint unused = 0u;
    APPEND(control.report.touching, uint(touches), unused);
}
