// Copies out the bodies that `indices` names. Argument: how many.
#include "kernel.glsl"

void main() {
    uint i = item_index();
    if (i < push.arguments.x) {
        motions[i] = Motion(poses[indices[i]], velocities[indices[i]]);
    }
}
