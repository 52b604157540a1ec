// One round of colouring is a bid and a settlement. Argument: the round.

#include "narrow_phase/enlist.glsl"

Contact tagged_contact(uint tagged_index) {
    uint index = tagged_index & ~(PATCH_TAG | JOINT_TAG);
    if (has_bits(tagged_index, JOINT_TAG)) {
        return joint_as_contact(index, joint_frames[index], CROWDED);
    }
    return has_bits(tagged_index, PATCH_TAG) ? next_patch_contacts[index] : next_point_contacts[index];
}
