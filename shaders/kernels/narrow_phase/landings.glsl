// Contacts as the surfaces of landings.

#include "kernels/narrow_phase/surfaces.glsl"

// A contact as one of its bodies lands on it.
Surface landing_at(uint place, uint body) {
    Contact contact = contact_at(place);
    return surface_at(place, contact.body_a == body ? contact.collider_a : contact.collider_b);
}

// The body on one side of this invocation's contact, or NONE if that can be no part of a landing. One between dynamic
// bodies takes a compound.
uint own_lander(int side, bool has_compounds) {
    if (!has_own_contact()) {
        return NONE;
    }
    Contact contact = contact_at(item_index());
    uint collider = side == 0 ? contact.collider_a : contact.collider_b;
    uint mover = mover_at(item_index());
    bool lands = (mover == NONE ? has_compounds : mover == collider) && may_land(push.tick, contact);
    return lands && is_awake_mover(collider) ? world_colliders[collider].body : NONE;
}
