// Wakes each body whose island's wake flag is set, makes its solver body, and integrates its velocity for the first
// substep.
// `wrench_slots` is the number of bodies that have an entry in `wrenches`.
#define ARGUMENTS uint wrench_slots;
#include "kernels/kernel.glsl"
#include "kernels/activity/own.glsl"
#include "kernels/integrate/solver_body.glsl"

void main() {
    uint slot = own_body();
    if (slot == NONE) {
        return;
    }
    Pose pose = poses[slot];
    Properties properties = body_properties[slot];
    Load load;
    if (has_bits(pose.status, STATUS_LOADED | STATUS_TARGETED)) {
        load = loads[slot];
    }
    Wrench constant;
    if (has_bits(pose.status, STATUS_PROPELLED)) {
        constant = constant_loads[slot];
    }
    Wrench extra;
    if (slot < push.wrench_slots) {
        extra = wrenches[slot];
    }

    uint island = islands[slot];
    bool wakes = island != 0u && island_wakes(push.tick, wake_flags[island - 1u] == control.attempt);
    if (wakes || is_pushed_by(pose, extra)) {
        pose.status = disturbed(pose.status);
        poses[slot].status = pose.status;
        island = 0u;
        islands[slot] = island;
    }
    if (has_bits(pose.status, STATUS_ASLEEP)) {
        body_colours[slot].taken = NONE;
    }
    float least = is_awake_dynamic(pose) ? least_moment(slot) : 0.0;
    InverseMasses inverse_masses = inverse_masses_of(pose, properties, least);
    SubstepForces forces = substep_forces_of(push.tick, pose, properties, inverse_masses, load, constant, extra);
    BodyDelta delta = no_delta(pose, properties);
    Velocity velocity = entry_velocity(push.tick, pose, velocities[slot], properties, load);
    velocity = unconstrained_velocity(push.tick, velocity, forces, delta, properties);

    begin_solver_body(slot, velocity, inverse_masses);
    unconstrained_velocities[slot] = velocity;
    bool has_forces = !is_awake_dynamic(pose) || forces != gravity_alone();
    body_extras[slot].forces = forces;
    integration_flags[slot] = (steps_with(STEP_SLEEPING) && island != 0u ? INTEGRATION_ASLEEP : 0u)
        | (has_forces ? INTEGRATION_FORCES : 0u) | (delta.gyration != GYRATION_NONE ? INTEGRATION_GYRATES : 0u);
    body_deltas[slot] = delta;
    if (delta.gyration == GYRATION_SWINGING) {
        body_extras[slot].frame = solver_frame_of(pose, properties);
    }
}
