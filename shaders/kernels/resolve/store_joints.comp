// Stores each joint's impulses, and emits a raw event if it has broken. This runs after the bodies are stored, since a
// joint that breaks marks one of them to find its pairs again.
#define HAS_MANIFOLDS false
#define HAS_JOINTS true
#include "kernels/kernel.glsl"
#include "kernels/events/emit.glsl"
#include "kernels/resolve/types.glsl"

void main() {
    uint slot = item_index();
    if (slot >= sizes.joint_slots || joint_colours[slot] == COLOUR_DORMANT) {
        return;
    }
    if (joint_colours[slot] == COLOUR_IDLE) {
        JointState idle = idle_joint(joint_states[slot]);
        if (idle != joint_states[slot]) {
            joint_states[slot] = idle;
            unread_joints[slot] = 1u;
        }
        return;
    }
    unread_joints[slot] = 1u;
    JointConstraint constraint = joint_constraints[joint_index(joint_rows[slot])];
    JointState state = stored_joint(push.tick, constraint, joint_states[slot], joint_colours[slot]);
    joint_states[slot] = state;
    if (state.broken != 0u) {
        emit_event(raw_event(push.tick, EVENT_JOINT_BROKE, slot, constraint.settings.generation));
        uint body = body_colours[constraint.b.body].taken != NONE ? constraint.b.body : constraint.a.body;
        atomicOr(poses[body].status, STATUS_FRESH);
    }
}
