// Emits a raw event for each contact that has taken a blow, if either of its colliders asks.

#include "kernels/kernel.glsl"
#include "kernels/events/emit.glsl"
#include "kernels/narrow_phase/stored_points.glsl"
#include "kernels/resolve/own_contact.glsl"

void main() {
    if (!has_own_contact() || !may_be_blow(own_contact())) {
        return;
    }
    uint index = contact_index();
    RawEvent event = has_manifold()
        ? manifold_blow(push.tick, own_contact(), next_manifold(index))
        : point_blow(push.tick, PointContact(own_contact(), next_point_manifolds[index]));
    if (event.speed > 0.0) {
        emit_event(event);
    }
}
