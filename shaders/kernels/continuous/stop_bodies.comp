// Puts back each body that a sweep has stopped.
#include "kernels/kernel.glsl"

void main() {
    uint slot = item_index();
    if (slot >= sizes.body_slots) {
        return;
    }
    vec2 fractions = uintBitsToFloat(stopping_times[slot]);
    if (is_stopped(fractions)) {
        Pose pose = poses[slot];
        Velocity velocity = velocities[slot];
        stop_body(push.tick, previous_poses[slot], pose, velocity, body_properties[slot], fractions);
        poses[slot] = pose;
        velocities[slot] = velocity;
    }
}
