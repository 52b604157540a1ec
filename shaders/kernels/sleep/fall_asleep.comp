// Puts to sleep each body whose whole island can sleep.
#include "kernels/kernel.glsl"
#include "kernels/activity/own.glsl"

void main() {
    uint slot = own_body();
    if (slot != NONE && is_awake(poses[slot])) {
        uint root = island_root(slot);
        if (root != NONE) {
            Pose pose = poses[slot];
            Velocity velocity;
            islands[slot] = fall_asleep(root, pose, velocity);
            poses[slot].status = pose.status;
            velocities[slot] = velocity;
        }
    }
}
