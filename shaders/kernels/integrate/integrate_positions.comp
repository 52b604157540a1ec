// Moves each body through one substep.
#include "kernels/kernel.glsl"
#include "kernels/integrate/solver_body.glsl"

void main() {
    uint slot = item_index();
    if (needs_integrating(slot)) {
        BodyDelta delta = body_deltas[slot];
        travels[slot] = integrate_position(push.tick, solver_velocity(slot), delta);
        body_deltas[slot] = delta;
    }
}
