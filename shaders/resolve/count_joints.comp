// Counts the joints of each colour, and adds the crowded ones to their bodies' counts.
#include "kernel.glsl"
#include "resolve/crowding.glsl"

void main() {
    uint slot = item_index();
    uint colour = slot < push.sizes.joint_slots ? joint_colours[slot] : IDLE;
    if (colour != IDLE && is_dormant(joint_frames[slot].body_a, joint_frames[slot].body_b)) {
        joint_colours[slot] = DORMANT;
    } else if (colour != IDLE) {
        atomicAdd(control.bin_sizes[JOINT_BINS + colour], 1u);
    }
    if (colour == CROWDED) {
        crowd(joint_frames[slot].body_a);
        crowd(joint_frames[slot].body_b);
    }
}
