// Stores each body's new pose and velocity. One that the step has left as it was becomes inactive.
#include "kernels/kernel.glsl"
#include "kernels/activity/own.glsl"
#include "kernels/integrate/solver_body.glsl"

void main() {
    uint slot = own_body();
    if (slot == NONE) {
        return;
    }
    Pose start = poses[slot];
    Load load;
    if (has_bits(start.status, STATUS_TARGETED)) {
        load = loads[slot];
    }
    Pose pose = start;
    Velocity velocity = solver_velocity(slot);
    BodyDelta delta = body_deltas[slot];
    finish_body(push.tick, pose, velocity, body_properties[slot], load, delta, stored_frame(slot, delta));
    velocity = exit_velocity(start, velocities[slot], velocity);
    if (is_targeted(start)) {
        loads[slot].target.seconds = seconds_left(push.tick, load.target);
    }
    if (has_begun_long_step(start, pose)) {
        long_step_poses[slot] = start;
    }
    // The rest of the step changes only bodies that are awake.
    if (is_awake(start) || pose != start || velocity != velocities[slot]) {
        unread_bodies[slot] = 1u;
    } else if (sizes.tracks_activity != 0u) {
        inactive_bodies[slot] = 1u;
        island_parents[slot] = first_parent(slot, pose, true);
    }
    previous_poses[slot] = start;
    poses[slot] = pose;
    velocities[slot] = velocity;
}
