#include "kernels/narrow_phase/enlist.glsl"

// Whether a joint has been seen as it is, and both its bodies are inactive.
bool is_inactive_joint(uint slot) {
    uvec2 bodies = sizes.tracks_activity != 0u ? tracked_joints[slot] : uvec2(0u);
    return bodies.x != 0u && inactive_bodies[bodies.x - 1u] != 0u && inactive_bodies[bodies.y - 1u] != 0u;
}

// A joint keeps its colour from the last step, is listed for graph colouring, or is idle. Returns its `entry_colour`.
uint enlist_joint(uint slot, JointFrames frames) {
    uint colour = entry_colour(joint_settings[slot], joint_states[slot], poses[frames.body_a], poses[frames.body_b]);
    joint_colours[slot] = colour;
    if (colour != COLOUR_IDLE) {
        enlist(joint_as_contact(slot, frames, colour), tagged(CONSTRAINT_JOINT, slot));
    }
    return colour;
}
