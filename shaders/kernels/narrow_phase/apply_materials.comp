// Applies combine rules and one-way colliders to the step's contacts.

#include "kernels/kernel.glsl"
#include "kernels/narrow_phase/stored_points.glsl"
#include "kernels/resolve/own_contact.glsl"

void mark_sunk(uint body) {
    if ((relaxed_load(poses[body].status) & (STATUS_BODY_TYPE | STATUS_ASLEEP)) == BODY_DYNAMIC) {
        atomicOr(poses[body].status, STATUS_SINKS);
    }
}

void main() {
    if (!has_own_contact() || !needs_materials(own_contact())) {
        return;
    }
    uint index = contact_index();
    bool sinks = false;
    if (has_manifold()) {
        ManifoldContact each = ManifoldContact(own_contact(), next_manifold(index));
        sinks = apply_manifold_materials(each);
        next_manifold_headers[index] = ManifoldHeader(each.contact, each.manifold.impulses);
        next_manifold_origins[index] = each.manifold.origin;
        store_points(index, each.manifold.origin, each.manifold.points);
    } else {
        PointContact point = PointContact(own_contact(), next_point_manifolds[index]);
        sinks = apply_point_materials(point);
        next_point_contacts[index] = point.contact;
        next_point_manifolds[index] = point.manifold;
    }
    if (sinks) {
        mark_sunk(own_contact().body_a);
        mark_sunk(own_contact().body_b);
    }
}
