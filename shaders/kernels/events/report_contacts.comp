// Emits a raw event for each reported contact that has begun or ceased to touch.
#include "kernels/kernel.glsl"
#include "kernels/events/emit.glsl"
#include "kernels/narrow_phase/stored_points.glsl"
#include "kernels/resolve/own_contact.glsl"

void main() {
    if (!has_own_contact()) {
        return;
    }
    uint index = contact_index();
    Contact contact = own_contact();
    float separation = own_separation();
    if (!needs_event(contact, separation)) {
        return;
    }
    Contact toggled = contact;
    toggle_begun(toggled);
    if (has_manifold()) {
        emit_event(manifold_event(push.tick, contact, next_manifold(index)));
        next_manifold_headers[index].contact.bits = toggled.bits;
    } else {
        emit_event(point_event(push.tick, PointContact(contact, next_point_manifolds[index])));
        next_point_contacts[index].bits = toggled.bits;
    }
}
