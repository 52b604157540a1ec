// Finds each awake collider's best plane in each direction, and the first surface on which each body lands.
// Both orders are total, so it does not matter who comes first.
#define ARGUMENTS bool has_compounds;
#include "kernels/kernel.glsl"
#include "kernels/narrow_phase/landings.glsl"

void offer_plane(Surface surface) {
    uint direction = plane_direction(surface);
    uint holder = 0u;
    bool is_settled = false;
    while (!is_settled) {
        uint found = atomicCompSwap(seam_planes[surface.mover].contacts[direction], holder, item_index() + 1u);
        is_settled = found == holder || !is_better_plane(surface, surface_at(found - 1u, surface.mover));
        holder = found;
    }
}

void offer_landing(uint body) {
    Surface surface = landing_at(item_index(), body);
    uint holder = 0u;
    bool is_settled = !comes_down_hard(push.tick, surface);
    while (!is_settled) {
        uint found = atomicCompSwap(first_landings[body], holder, item_index() + 1u);
        is_settled = found == holder || !lands_before(surface, landing_at(found - 1u, body));
        holder = found;
    }
}

void main() {
    uint mover = own_mover();
    // One that is buried already passes through a one-way collider.
    if (mover != NONE && !has_bits(contact_at(item_index()).bits, CONTACT_BURIED)) {
        offer_plane(surface_at(item_index(), mover));
    }
    for (int side = 0; side < 2; side++) {
        uint body = own_lander(side, push.has_compounds);
        if (body != NONE) {
            offer_landing(body);
        }
    }
}
