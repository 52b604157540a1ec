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

// Notes a bid on a body, and a clash if the colour has been bid for already.
void note_bid(uint body, uint colour, uint round) {
    uint bit = 1u << colour;
    if (has_bits(atomicOr(body_colours[body].bids[round], bit), bit)) {
        atomicOr(body_colours[body].bids[round], bit << COLOURS);
    }
}

// The constraint at this index in `uncoloured`, if it still has no colour, bids for one that is free on both its
// bodies.
void bid_for_colour(uint index, uint round) {
    uint constraint = uncoloured[index].x;
    if (constraint == NONE) {
        return;
    }
    Contact contact = as_contact(constraint);
    uint taken_a = relaxed_load(body_colours[contact.body_a].taken);
    uint taken_b = relaxed_load(body_colours[contact.body_b].taken);
    uint taken = (taken_a != NONE ? taken_a : 0u) | (taken_b != NONE ? taken_b : 0u);
    bool is_manifold = tag_of(constraint) == CONSTRAINT_MANIFOLD;
    uint triangle = is_manifold ? manifold_triangle(next_manifold_origins[index_of(constraint)]) : 0u;
    bool both_dynamic = taken_a != NONE && taken_b != NONE;
    uint colour = proposed_colour(contact, triangle, taken, both_dynamic, push.tick.number, round);
    colour = (taken_a & taken_b) == NONE || has_bits(contact.bits, CONTACT_IDLE) ? OVERFLOW_COLOUR : colour;
    // One that finds no colour now will find none later.
    uncoloured[index] = uvec2(colour == OVERFLOW_COLOUR ? NONE : constraint, colour);
    if (colour != OVERFLOW_COLOUR && taken_a != NONE) {
        note_bid(contact.body_a, colour, round);
    }
    if (colour != OVERFLOW_COLOUR && taken_b != NONE) {
        note_bid(contact.body_b, colour, round);
    }
}

// It gets that colour, unless another bid for the same on one of its bodies. Returns whether it has lost in that way.
bool award_colour(uint index, uint round) {
    uint constraint = uncoloured[index].x;
    uint colour = uncoloured[index].y;
    if (constraint == NONE) {
        return false;
    }
    Contact contact = as_contact(constraint);
    uint bids =
        relaxed_load(body_colours[contact.body_a].bids[round]) | relaxed_load(body_colours[contact.body_b].bids[round]);
    if (has_bits(bids >> COLOURS, 1u << colour)) {
        return true;
    }
    take_on_both(contact, colour);
    set_colour(constraint, colour);
    uncoloured[index].x = NONE;
    return false;
}
