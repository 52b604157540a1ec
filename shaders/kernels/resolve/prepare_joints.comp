// Turns each joint that is neither idle nor dormant into a constraint, in the bin of its colour.
#define HAS_MANIFOLDS false
#define HAS_JOINTS true
#include "kernels/kernel.glsl"
#include "kernels/integrate/solver_body.glsl"
#include "kernels/resolve/body_rows.glsl"
#include "kernels/resolve/types.glsl"

void main() {
    uint slot = item_index();
    if (slot < sizes.joint_slots && joint_colours[slot] < COLOUR_IDLE) {
        JointFrames frames = joint_frames[slot];
        uint row = atomicAdd(control.bin_cursors[bin_of(CONSTRAINT_JOINT, joint_colours[slot])], 1u);
        joint_rows[slot] = row;
        note_row(uvec2(frames.body_a, frames.body_b), joint_colours[slot], row);
        bool is_overflow = joint_colours[slot] == OVERFLOW_COLOUR;
        JointAxes unused;
        joint_constraints[joint_index(row)] = prepare_joint(
            push.tick, frames, joint_settings[slot], joint_states[slot], poses[frames.body_a],
            body_properties[frames.body_a], load_body(frames.body_a, is_overflow).inverse_masses, poses[frames.body_b],
            body_properties[frames.body_b], load_body(frames.body_b, is_overflow).inverse_masses, unused);
        joint_constraints[joint_index(row)].slot = slot;
    }
}
