// Puts to sleep each body whose whole island can sleep.
#include "kernels/kernel.glsl"

void main() {
    uint slot = item_index();
    if (slot < sizes.body_slots && is_awake(poses[slot])) {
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
