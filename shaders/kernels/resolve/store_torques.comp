// Adds the torques of rolling resistance to the impulses that have just been stored.
#define HAS_JOINTS false
#include "kernels/kernel.glsl"
#include "kernels/resolve/rows.glsl"
#include "kernels/resolve/own_contact.glsl"

void main() {
    uint row = has_own_contact() ? contact_rows[item_index()] : NONE;
    if (row == NONE || !row_has(index_of(row), ROW_SURFACE)) {
        return;
    }
    SurfaceConstraint surface = row_surfaces[index_of(row)];
    uint index = contact_index();
    if (has_manifold()) {
        ManifoldImpulses impulses = next_manifold_headers[index].impulses;
        next_manifold_headers[index].impulses.friction =
            stored_with_torque(impulses.friction, sum_of(impulses.normal), surface);
    } else {
        PointManifold manifold = next_point_manifolds[index];
        next_point_manifolds[index].friction_impulse =
            stored_with_torque(manifold.friction_impulse, manifold.normal_impulse, surface);
    }
}
