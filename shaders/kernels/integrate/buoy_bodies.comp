// Turns each wet body's sums into a kick in every substep, and leaves them at zero.

#include "kernels/kernel.glsl"
#include "kernels/activity/own.glsl"
#include "kernels/common/velocity_sums.glsl"
#include "kernels/integrate/solver_body.glsl"

void main() {
    uint slot = own_body();
    if (slot == NONE || water_responsiveness[slot].x == 0u) {
        return;
    }
    WaterEffect sum = WaterEffect(take_change(slot), water_responsiveness[slot]);
    water_responsiveness[slot] = uvec2(0u);
    SubstepForces forces = body_extras[slot].forces;
    Velocity velocity = solver_velocity(slot);
    add_kick(water_kick(push.tick, body_properties[slot], sum), forces, velocity);
    body_extras[slot].forces = forces;
    set_solver_velocity(slot, velocity);
    unconstrained_velocities[slot] = velocity;
    integration_flags[slot] |= INTEGRATION_FORCES;
    poses[slot].status |= STATUS_BUOYED;
}
