// Stores each joint's impulses. It runs after the bodies are stored, since a joint that breaks marks
// one of them to find its pairs again.
#include "kernel.glsl"
#include "events/notify.glsl"

void main() {
    uint slot = item_index();
    if (slot >= push.sizes.joint_slots || joint_colours[slot] == DORMANT) {
        return;
    }
    if (joint_colours[slot] == IDLE) {
        joint_states[slot] = idle_joint(joint_states[slot]);
        return;
    }
    JointRow row = joint_rows[joint_places[slot]];
    JointState state = remember_joint(push.tick, row, joint_colours[slot]);
    joint_states[slot] = state;
    if (state.broken != 0u) {
        notify(notice_of(push.tick, NOTICE_BROKE, slot, row.settings.generation));
        atomicOr(poses[body_colours[row.body_b].taken != NONE ? row.body_b : row.body_a].status, STATUS_FRESH);
    }
}
