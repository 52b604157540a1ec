// Moves each body through one substep.
#include "kernel.glsl"
#include "integrate/solver_body.glsl"

void main() {
    uint slot = item_index();
    if (needs_integrating(slot)) {
        Progress progress = progresses[slot];
        travels[slot] = integrate_position(push.tick, solver_velocity(slot), progress);
        progresses[slot] = progress;
    }
}
