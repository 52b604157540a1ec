// Stores each body's new pose and velocity. Argument: the bits of the seconds since islands were last
// looked for, if they are in this step; each body then starts as an island of its own.
#include "kernel.glsl"
#include "integrate/finish.glsl"

void main() {
    uint slot = item_index();
    if (slot >= push.sizes.body_slots) {
        return;
    }
    Pose start = poses[slot];
    Motion end = finished(slot);
    Pose pose = end.pose;
    Velocity velocity = end.velocity;
    vec2 times = uintBitsToFloat(stopping_times[slot]);
    if (times.x < 1.0) {
        stop_body(start, pose, velocity, body_properties[slot], times);
    }
    if (push.arguments.x != 0u) {
        bool may_sleep = true;
        if (is_awake(pose)) {
            Rest rest = rests[slot];
            bool supported = body_colours[slot].taken != 0u || body_colours[slot].crowded_contacts != 0u;
            may_sleep = is_drowsy(uintBitsToFloat(push.arguments.x), pose, rest, velocity, body_properties[slot], supported);
            rests[slot] = rest;
        }
        parents[slot] = may_sleep && !has_bits(pose.status, STATUS_RAN_AWAY) ? slot : NONE;
    }
    previous_poses[slot] = start;
    poses[slot] = pose;
    velocities[slot] = velocity;
}
