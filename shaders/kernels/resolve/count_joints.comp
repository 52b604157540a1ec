// Counts the joints of each colour, marks the dormant ones, and adds those of the overflow colour to their bodies'
// counts.
#include "kernels/kernel.glsl"
#include "kernels/resolve/dormant.glsl"
#include "kernels/resolve/overflow_counts.glsl"

void main() {
    uint slot = item_index();
    uint colour = slot < sizes.joint_slots ? joint_colours[slot] : COLOUR_IDLE;
    if (colour < COLOUR_IDLE && is_dormant(joint_frames[slot].body_a, joint_frames[slot].body_b)) {
        joint_colours[slot] = COLOUR_DORMANT;
    } else if (colour < COLOUR_IDLE) {
        atomicAdd(control.bin_sizes[bin_of(CONSTRAINT_JOINT, colour)], 1u);
    }
    if (colour == OVERFLOW_COLOUR) {
        count_overflow(joint_frames[slot].body_a);
        count_overflow(joint_frames[slot].body_b);
    }
}
