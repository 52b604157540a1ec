// Emits a raw event for each reported contact that has begun or ceased to touch.
#include "kernels/kernel.glsl"
#include "kernels/events/emit.glsl"
#include "kernels/resolve/own_contact.glsl"

void main() {
    if (!has_own_contact()) {
        return;
    }
    uint index = contact_index();
    Contact contact = has_manifold() ? manifold_headers[index].contact : point_contacts[index];
    float separation = has_manifold() ? manifold_origins[index].separation : point_manifolds[index].separation;
    if (!needs_event(contact, separation)) {
        return;
    }
    Contact toggled = contact;
    toggle_begun(toggled);
    if (has_manifold()) {
        Manifold manifold = Manifold(manifold_origins[index], manifold_points[index], manifold_headers[index].impulses);
        emit_event(manifold_event(push.tick, contact, manifold));
        manifold_headers[index].contact.bits = toggled.bits;
    } else {
        emit_event(point_event(push.tick, PointContact(contact, point_manifolds[index])));
        point_contacts[index].bits = toggled.bits;
    }
}
