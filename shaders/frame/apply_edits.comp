// Applies edits. An invocation takes one run of `indices`: the edits of one slot, in their order.
// Argument: the number of runs.
#include "kernel.glsl"

void main() {
    uint run = item_index();
    if (run >= push.arguments.x || control.report.halted_at != 0u) {
        return;
    }
    uint end = indices[run + 1u];
    Edit last = edits[end - 1u];
    uint slot = last.slot;
    if (last.action == EDIT_COLLIDER) {
        colliders[slot] = edited_collider(last);
        collider_traits[slot] = edited_traits(last);
    } else if (last.action == EDIT_JOINT_FRAMES) {
        joint_frames[slot] = edited_frames(last);
    } else if (last.action == EDIT_JOINT_SETTINGS) {
        joint_settings[slot] = edited_settings(last);
    } else if (last.action == EDIT_JOINT_STATE) {
        joint_states[slot] = new_joint_state();
    }
    if (last.action >= EDIT_COLLIDER) {
        return;
    }
    EditedBody body = EditedBody(poses[slot], velocities[slot], body_properties[slot], loads[slot], identities[slot]);
    for (uint i = indices[run]; i < end; i++) {
        apply_edit(body, edits[i]);
    }
    poses[slot] = body.pose;
    velocities[slot] = body.velocity;
    body_properties[slot] = body.properties;
    loads[slot] = body.load;
    identities[slot] = body.identity;
}
