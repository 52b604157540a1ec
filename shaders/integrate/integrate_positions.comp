// Moves each body through one substep.
#include "kernel.glsl"

void main() {
    uint slot = item_index();
    if (slot < push.sizes.body_slots) {
        Progress progress = progresses[slot];
        travels[slot] = integrate_position(push.tick, solver_bodies[slot].velocity, progress);
        progresses[slot] = progress;
    }
}
