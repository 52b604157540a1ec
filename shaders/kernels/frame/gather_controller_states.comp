// Copies out the states of `count` listed controllers, for the host to read back.
#define ARGUMENTS uint count;
#include "kernels/kernel.glsl"

void main() {
    if (item_index() < push.count) {
        gathered_controller_states[item_index()] = controller_states[gathered_slots[item_index()]];
    }
}
