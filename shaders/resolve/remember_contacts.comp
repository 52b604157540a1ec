// Makes this step's contacts, with the solver's impulses, the state.
#include "kernel.glsl"
#include "primitives/append.glsl"
#include "resolve/bins.glsl"

void main() {
    bool touches = false;
    if (has_own_contact()) {
        uint index = contact_index();
        uint at = contact_rows[item_index()];
        Contact contact = own_contact();
        if (has_patch()) {
            PatchOrigin origin = next_patch_origins[index];
            PatchImpulses impulses;
            if (at != NONE) {
                PatchState state = patch_states[at];
                origin.separation = least_separation(state, point_count(origin));
                contact.impulse = storable_impulse(state.total_impulse);
                impulses = remember_patch(state);
            } else {
                impulses = next_patch_impulses[index];
            }
            touches = is_touching(contact, origin.separation);
            patch_contacts[index] = contact;
            patch_origins[index] = origin;
            patch_points[index] = next_patch_points[index];
            patch_impulses[index] = impulses;
        } else {
            PointManifold manifold;
            if (at != NONE) {
                PointRow row = PointRow(point_axes[at], point_arms[at], point_pushes[at], point_grips[at]);
                manifold = remember_point(row);
                contact.impulse = storable_impulse(row.push.total_impulse);
            } else {
                manifold = next_point_manifolds[index];
            }
            touches = is_touching(contact, manifold.separation);
            point_contacts[index] = contact;
            point_manifolds[index] = manifold;
        }
    }
    uint unused = 0u;
    APPEND(control.report.touching, uint(touches), unused);
}
