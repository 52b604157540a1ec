// Each constraint without a colour bids for one that is free on both its bodies.
// `round` counts the rounds of graph colouring from zero.
#define ARGUMENTS uint round;
#include "kernels/kernel.glsl"
#include "kernels/resolve/bids.glsl"

// Notes a bid on a body, and a clash if the colour has been bid for already.
void bid(uint body, uint colour) {
    uint bit = 1u << colour;
    if (has_bits(atomicOr(body_colours[body].bids[push.round], bit), bit)) {
        atomicOr(body_colours[body].bids[push.round], bit << COLOURS);
    }
}

void main() {
    uint index = item_index();
    if (index >= control.uncoloured || uncoloured[index].x == NONE) {
        return;
    }
    uint constraint = uncoloured[index].x;
    Contact contact = as_contact(constraint);
    uint taken_a = body_colours[contact.body_a].taken;
    uint taken_b = body_colours[contact.body_b].taken;
    uint taken = (taken_a != NONE ? taken_a : 0u) | (taken_b != NONE ? taken_b : 0u);
    bool is_manifold = tag_of(constraint) == CONSTRAINT_MANIFOLD;
    uint triangle = is_manifold ? manifold_triangle(next_manifold_origins[index_of(constraint)]) : 0u;
    bool both_dynamic = taken_a != NONE && taken_b != NONE;
    uint colour = proposed_colour(contact, triangle, taken, both_dynamic, push.tick.number, push.round);
    colour = (taken_a & taken_b) == NONE || has_bits(contact.bits, CONTACT_IDLE) ? OVERFLOW_COLOUR : colour;
    uncoloured[index].y = colour;
    if (colour != OVERFLOW_COLOUR && taken_a != NONE) {
        bid(contact.body_a, colour);
    }
    if (colour != OVERFLOW_COLOUR && taken_b != NONE) {
        bid(contact.body_b, colour);
    }
}
