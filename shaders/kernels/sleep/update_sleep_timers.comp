// Advances each awake body's sleep timer by `span` seconds, and starts each body as an island of its own.
#define ARGUMENTS float span;
#include "kernels/kernel.glsl"
#include "kernels/activity/own.glsl"
#include "kernels/resolve/supported.glsl"

void main() {
    uint slot = own_body();
    if (slot == NONE) {
        return;
    }
    Pose pose = poses[slot];
    bool can_sleep = true;
    if (is_awake(pose)) {
        SleepTimer timer = sleep_timers[slot];
        can_sleep =
            update_sleep_timer(push.span, pose, timer, velocities[slot], body_properties[slot], is_supported(slot));
        sleep_timers[slot] = timer;
        poses[slot].status = pose.status;
    }
    island_parents[slot] = first_parent(slot, pose, can_sleep);
}
