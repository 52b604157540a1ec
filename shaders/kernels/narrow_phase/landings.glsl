// Contacts as the surfaces of landings.

#include "kernels/narrow_phase/surfaces.glsl"

uint lander_at(uint place) {
    uint mover = mover_at(place);
    return mover != NONE ? mover : lander_of(contact_at(place));
}

Surface landing_at(uint place) { return surface_at(place, lander_at(place)); }

// Whether this invocation's contact is fast enough to be part of a landing. Only compounds land on dynamic bodies.
bool may_own_land(bool has_compounds) {
    return has_own_contact() && (has_compounds || mover_at(item_index()) != NONE)
        && may_land(push.tick, contact_at(item_index())) && is_awake_mover(lander_at(item_index()));
}
