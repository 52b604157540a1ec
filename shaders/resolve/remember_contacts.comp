// Makes this step's contacts, with the solver's impulses, the state.
#include "kernel.glsl"
#include "primitives/append.glsl"
#include "resolve/bins.glsl"

void main() {
    bool touching = false;
    if (has_contact()) {
        uint index = contact_index();
        uint at = contact_rows[item_index()];
        Contact contact = own_contact();
        if (has_patch()) {
            PatchState state = patch_states[at];
            PatchOrigin origin = next_patch_origins[index];
            origin.separation = least_separation(state, point_count(origin));
            contact.impulse = storable_impulse(state.total_impulse);
            touching = is_touching(contact, origin.separation);
            patch_contacts[index] = contact;
            patch_origins[index] = origin;
            patch_points[index] = next_patch_points[index];
            patch_impulses[index] = remember_patch(state);
        } else {
            PointRow row = PointRow(point_axes[at], point_arms[at], point_pushes[at], point_grips[at]);
            PointManifold manifold = remember_point(row);
            contact.impulse = storable_impulse(row.push.total_impulse);
            touching = is_touching(contact, manifold.separation);
            point_contacts[index] = contact;
            point_manifolds[index] = manifold;
        }
    }
    uint unused = 0u;
    APPEND(control.report.touching, uint(touching), unused);
}
