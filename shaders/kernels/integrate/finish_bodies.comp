// Stores each body's new pose and velocity. In a step that looks for islands to put to sleep, `sleep_span` is the
// seconds since the last one that did, and each body starts as an island of its own. Otherwise `sleep_span` is zero.
#define ARGUMENTS float sleep_span;
#include "kernels/kernel.glsl"
#include "kernels/integrate/finish.glsl"

void main() {
    uint slot = item_index();
    if (slot >= sizes.body_slots) {
        return;
    }
    Pose start = poses[slot];
    BodyMotion end = finished_motion(slot);
    Pose pose = end.pose;
    Velocity velocity = end.velocity;
    vec2 times = uintBitsToFloat(stopping_times[slot]);
    if (times.x < 1.0) {
        stop_body(start, pose, velocity, body_properties[slot], times);
    }
    if (push.sleep_span > 0.0) {
        bool can_sleep = true;
        if (is_awake(pose)) {
            SleepTimer timer = sleep_timers[slot];
            bool supported = body_colours[slot].taken != 0u || body_colours[slot].overflow_constraints != 0u;
            can_sleep = update_sleep_timer(push.sleep_span, pose, timer, velocity, body_properties[slot], supported);
            sleep_timers[slot] = timer;
        }
        island_parents[slot] = first_parent(slot, pose, can_sleep);
    }
    previous_poses[slot] = start;
    poses[slot] = pose;
    velocities[slot] = velocity;
}
