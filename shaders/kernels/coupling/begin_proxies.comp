// Makes each awake body's proxy for a `substep`.
#define ARGUMENTS uint substep;
#include "kernels/kernel.glsl"
#include "kernels/activity/own.glsl"
#include "kernels/integrate/solver_body.glsl"

void main() {
    uint slot = own_body();
    if (slot == NONE || !is_awake(poses[slot])) {
        return;
    }
    Velocity before = velocities[slot];
    Velocity travelled = no_velocity();
    if (push.substep != 0u) {
        before = velocity_of_travel(push.tick, travels[slot]);
        travelled = changed_by(proxies[slot].travelled, travels[slot]);
    }
    proxies[slot] = proxy_of(
        push.tick, poses[slot], body_properties[slot], solver_body(slot), unconstrained_velocities[slot], before,
        travelled);
}
