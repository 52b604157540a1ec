// Does for the bodies that were inactive until they woke what the step has left out: lists their colliders, enlists
// their joints, and marks on them the colours of the contacts and joints that it has so far. Each invocation takes one
// of each.
#include "kernels/kernel.glsl"
#include "kernels/resolve/enlist_joint.glsl"
#include "kernels/resolve/own_contact.glsl"

void catch_up_joint(uint slot) {
    uint colour = joint_colours[slot];
    if (colour < COLOURS) {
        take_on_both(joint_as_contact(slot, joint_frames[slot], colour), colour);
    } else if (colour == COLOUR_DORMANT && !is_inactive_joint(slot)) {
        enlist_joint(slot, joint_frames[slot]);
    }
}

void main() {
    uint index = item_index();
    uint word = index < sizes.collider_slots ? tracked_colliders[index] : 0u;
    if (has_bits(word, TRACKED_INACTIVE) && inactive_bodies[word & TRACKED_BODY] == 0u) {
        active_colliders[atomicAdd(control.active_colliders, 1u)] = index;
    }
    if (has_own_contact() && own_contact().colour < COLOURS) {
        take_on_both(own_contact(), own_contact().colour);
    }
    if (index < sizes.joint_slots) {
        catch_up_joint(index);
    }
}
