// Copies out the bodies and joints that steps have changed since this last ran, for the host to read back.
#include "kernels/kernel.glsl"
#include "kernels/common/append.glsl"

void main() {
    uint slot = item_index();
    uint place = 0u;
    bool has_moved = slot < sizes.body_slots && unread_bodies[slot] != 0u;
    APPEND(change_counts[0].bodies, uint(has_moved), place);
    if (has_moved) {
        unread_bodies[slot] = 0u;
        changed_bodies[place] = slot;
        gathered_motions[place] = BodyMotion(poses[slot], velocities[slot]);
    }
    bool has_changed = slot < sizes.joint_slots && unread_joints[slot] != 0u;
    APPEND(change_counts[0].joints, uint(has_changed), place);
    if (has_changed) {
        unread_joints[slot] = 0u;
        changed_joints[place] = slot;
        gathered_joint_states[place] = joint_states[slot];
    }
}
