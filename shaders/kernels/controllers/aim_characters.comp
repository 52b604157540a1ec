// Finds what each character would do if nothing were in its way.
#include "kernels/kernel.glsl"
#include "kernels/controllers/own.glsl"

void main() {
    uint slot = item_index();
    if (own_type() == CONTROLLER_CHARACTER) {
        vec3 coasting = solver_motions[controllers[slot].body].linear;
        controller_steps[slot].motion = aim_character(push.tick, slot, coasting, sizes.collider_slots);
    }
}
