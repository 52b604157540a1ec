// A joint keeps its colour from the last step, waits for one, or sits the step out. If one of its bodies
// stirs, it wakes the other.
#include "kernel.glsl"
#include "narrow_phase/enlist.glsl"
#include "sleep/alarm.glsl"

void main() {
    uint slot = item_index();
    if (slot < push.sizes.joint_slots) {
        JointFrames frames = joint_frames[slot];
        uint colour = entry_colour(joint_settings[slot], joint_states[slot], poses[frames.body_a], poses[frames.body_b]);
        joint_colours[slot] = colour;
        if (colour != IDLE) {
            enlist(joint_as_contact(slot, frames, colour), slot | JOINT_TAG);
        }
        if (colour != IDLE && (is_stirring(poses[frames.body_a]) || is_stirring(poses[frames.body_b]))) {
            alarm(frames.body_a);
            alarm(frames.body_b);
        }
    }
}
