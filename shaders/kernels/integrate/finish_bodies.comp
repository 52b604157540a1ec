// Stores each body's new pose and velocity.
#include "kernels/kernel.glsl"
#include "kernels/integrate/solver_body.glsl"

void main() {
    uint slot = item_index();
    if (slot >= sizes.body_slots) {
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
    if (has_begun_long_step(start, pose)) {
        long_step_poses[slot] = start;
    }
    // The rest of the step changes only bodies that are awake.
    if (is_awake(start) || pose != start || velocity != velocities[slot]) {
        unread_bodies[slot] = 1u;
    }
    previous_poses[slot] = start;
    poses[slot] = pose;
    velocities[slot] = velocity;
}
