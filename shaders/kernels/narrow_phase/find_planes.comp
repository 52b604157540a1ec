// Finds each awake collider's surest surface in each direction.
// The order is total, so it does not matter who is first.
#include "kernels/kernel.glsl"
#include "kernels/narrow_phase/surfaces.glsl"

void main() {
    uint mover = own_mover();
    if (mover == NONE) {
        return;
    }
    Surface surface = surface_at(item_index(), mover);
    uint direction = plane_direction(surface);
    uint holder = 0u;
    bool is_settled = false;
    while (!is_settled) {
        uint found = atomicCompSwap(seam_planes[mover].contacts[direction], holder, item_index() + 1u);
        is_settled = found == holder || !is_surer(surface, surface_at(found - 1u, mover));
        holder = found;
    }
}
