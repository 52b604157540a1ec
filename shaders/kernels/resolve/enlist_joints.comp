// Enlists each joint that has an active body. If one of its bodies is awake or edited, it sets the wake flags of both.
#include "kernels/kernel.glsl"
#include "kernels/resolve/enlist_joint.glsl"
#include "kernels/sleep/wake_flags.glsl"

void main() {
    uint slot = item_index();
    if (slot >= sizes.joint_slots) {
        return;
    } else if (is_inactive_joint(slot)) {
        joint_colours[slot] = COLOUR_DORMANT;
        return;
    }
    JointFrames frames = joint_frames[slot];
    if (sizes.tracks_activity != 0u) {
        tracked_joints[slot] = uvec2(frames.body_a, frames.body_b) + 1u;
    }
    if (joint_spreads_waking(enlist_joint(slot, frames), poses[frames.body_a], poses[frames.body_b])) {
        flag_island(frames.body_a);
        flag_island(frames.body_b);
    }
}
