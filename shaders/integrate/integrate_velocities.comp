// Starts a substep after the first.
#include "kernel.glsl"

void main() {
    uint slot = item_index();
    if (slot >= push.sizes.body_slots) {
        return;
    }
    Velocity velocity = solver_bodies[slot].velocity;
    Velocity coasting = coasting_velocities[slot];
    Progress progress = progresses[slot];
    Properties properties;
    if (progress.gyroscopic != 0u) {
        properties = body_properties[slot];
    }
    integrate_velocity(push.tick, velocity, coasting, drives[slot], progress, properties);
    solver_bodies[slot].velocity = velocity;
    coasting_velocities[slot] = coasting;
}
