// Turns each joint into a solver row among those of its colour.
#include "kernel.glsl"

void main() {
    uint slot = item_index();
    if (slot < push.sizes.joint_slots && joint_colours[slot] < IDLE) {
        JointFrames frames = joint_frames[slot];
        uint at = atomicAdd(control.bin_cursors[JOINT_BINS + joint_colours[slot]], 1u);
        joint_places[slot] = at;
        joint_rows[at] = prepare_joint(
            push.tick, frames, joint_settings[slot], joint_states[slot], poses[frames.body_a], body_properties[frames.body_a],
            poses[frames.body_b], body_properties[frames.body_b]);
    }
}
