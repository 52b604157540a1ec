// Each joint keeps its colour from the last step, is listed for graph colouring, or is idle. If one of its bodies is
// awake or edited, it sets the wake flags of both.
#include "kernels/kernel.glsl"
#include "kernels/narrow_phase/enlist.glsl"
#include "kernels/sleep/wake_flags.glsl"

void main() {
    uint slot = item_index();
    if (slot < sizes.joint_slots) {
        JointFrames frames = joint_frames[slot];
        uint colour = entry_colour(
            joint_settings[slot], joint_states[slot], poses[frames.body_a], poses[frames.body_b]);
        joint_colours[slot] = colour;
        if (colour != COLOUR_IDLE) {
            enlist(joint_as_contact(slot, frames, colour), tagged(CONSTRAINT_JOINT, slot));
        }
        if (joint_spreads_waking(colour, poses[frames.body_a], poses[frames.body_b])) {
            flag_island(frames.body_a);
            flag_island(frames.body_b);
        }
    }
}
