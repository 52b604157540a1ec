// Integrates each body's velocity at the start of a substep. `begin_bodies` does so for the first.
#include "kernels/kernel.glsl"
#include "kernels/activity/own.glsl"
#include "kernels/integrate/solver_body.glsl"

void main() {
    uint slot = own_body();
    if (!needs_integrating(slot)) {
        return;
    }
    Velocity velocity = solver_velocity(slot);
    Velocity coasting = unconstrained_velocities[slot];
    BodyDelta delta = body_deltas[slot];
    Properties properties;
    if (delta.gyration != GYRATION_NONE) {
        properties = body_properties[slot];
    }
    SubstepForces forces = substep_forces[slot];
    vec4 swing = has_world_kick(forces, delta, properties) ? solver_frames[slot].swing : no_rotation();
    integrate_velocity(push.tick, velocity, coasting, forces, delta, properties, swing);
    set_solver_velocity(slot, velocity);
    unconstrained_velocities[slot] = coasting;
}
