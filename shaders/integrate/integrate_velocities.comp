// Starts a substep after the first.
#include "kernel.glsl"
#include "integrate/solver_body.glsl"

void main() {
    uint slot = item_index();
    if (!needs_integrating(slot)) {
        return;
    }
    Velocity velocity = solver_velocity(slot);
    Velocity coasting = coasting_velocities[slot];
    Progress progress = progresses[slot];
    Properties properties;
    if (progress.gyroscopic != 0u) {
        properties = body_properties[slot];
    }
    integrate_velocity(push.tick, velocity, coasting, drives[slot], progress, properties);
    set_solver_velocity(slot, velocity);
    coasting_velocities[slot] = coasting;
}
