// A constraint gets the colour that it bid for, unless another bid for the same on one of its bodies.
// `round` counts the rounds of graph colouring from zero.
#define ARGUMENTS uint round;
#include "kernels/kernel.glsl"
#include "kernels/resolve/bids.glsl"

void main() {
    uint index = item_index();
    if (index >= control.uncoloured) {
        return;
    }
    uint constraint = uncoloured[index].x;
    uint colour = uncoloured[index].y;
    if (constraint == NONE || colour == OVERFLOW_COLOUR) {
        return;
    }
    Contact contact = as_contact(constraint);
    uint bids = body_colours[contact.body_a].bids[push.round] | body_colours[contact.body_b].bids[push.round];
    if (has_bits(bids >> COLOURS, 1u << colour)) {
        return;
    }
    take_colour(contact.body_a, colour);
    take_colour(contact.body_b, colour);
    set_colour(constraint, colour);
    uncoloured[index].x = NONE;
}
