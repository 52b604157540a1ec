// A round of graph colouring is a bid and an award. These functions let both treat every constraint type alike.
#include "kernels/narrow_phase/enlist.glsl"

Contact as_contact(uint constraint) {
    uint index = index_of(constraint);
    if (tag_of(constraint) == CONSTRAINT_JOINT) {
        return joint_as_contact(index, joint_frames[index], OVERFLOW_COLOUR);
    } else if (tag_of(constraint) == CONSTRAINT_MANIFOLD) {
        return next_manifold_headers[index].contact;
    }
    return next_point_contacts[index];
}

void set_colour(uint constraint, uint colour) {
    uint index = index_of(constraint);
    if (tag_of(constraint) == CONSTRAINT_JOINT) {
        joint_colours[index] = colour;
    } else if (tag_of(constraint) == CONSTRAINT_MANIFOLD) {
        next_manifold_headers[index].contact.colour = colour;
    } else {
        next_point_contacts[index].colour = colour;
    }
}
