// Copies out the pose and velocity of the `count` bodies in `gathered_slots`, for the host to read back.
#define ARGUMENTS uint count;
#include "kernels/kernel.glsl"

void main() {
    uint i = item_index();
    if (i < push.count) {
        gathered_motions[i] = BodyMotion(poses[gathered_slots[i]], velocities[gathered_slots[i]]);
    }
}
