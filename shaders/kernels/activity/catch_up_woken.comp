// Does for the bodies that were inactive until they woke what the step has left out: lists their colliders, and marks
// on them the colours of the contacts and joints that it has so far. Each invocation takes one of each.
#include "kernels/kernel.glsl"
#include "kernels/narrow_phase/enlist.glsl"
#include "kernels/resolve/own_contact.glsl"

void take_on_both(uint body_a, uint body_b, uint colour) {
    if (colour < COLOURS) {
        take_colour(body_a, colour);
        take_colour(body_b, colour);
    }
}

void main() {
    uint index = item_index();
    uint word = index < sizes.collider_slots ? tracked_colliders[index] : 0u;
    if (has_bits(word, TRACKED_INACTIVE) && inactive_bodies[word & TRACKED_BODY] == 0u) {
        active_colliders[atomicAdd(control.active_colliders, 1u)] = index;
    }
    if (has_own_contact()) {
        Contact contact = own_contact();
        take_on_both(contact.body_a, contact.body_b, contact.colour);
    }
    if (index < sizes.joint_slots) {
        take_on_both(joint_frames[index].body_a, joint_frames[index].body_b, joint_colours[index]);
    }
}
