// Puts back each body that a sweep has stopped.
#include "kernels/kernel.glsl"
#include "kernels/activity/own.glsl"

void main() {
    uint slot = own_body();
    if (slot == NONE) {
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
