// Joins the island of each controller's body to that of its ground.
#include "kernels/kernel.glsl"
#include "kernels/sleep/unite.glsl"

void main() {
    uint slot = item_index();
    uvec2 bodies = slot < sizes.controller_slots ? linked_by_controller(slot, sizes.collider_slots) : uvec2(NONE);
    if (bodies.x != NONE) {
        link_bodies(bodies.x, bodies.y, is_awake_dynamic(poses[bodies.y]), false);
    }
}
