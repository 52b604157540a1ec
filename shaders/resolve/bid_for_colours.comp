// Each contact without a colour bids for one that is free on both its bodies.
#include "kernel.glsl"
#include "resolve/bids.glsl"

void bid(uint body, uint colour) {
    uint bit = 1u << colour;
    if (has_bits(atomicOr(body_colours[body].bids[push.arguments.x], bit), bit)) {
        atomicOr(body_colours[body].bids[push.arguments.x], bit << COLOURS);
    }
}

void main() {
    uint index = item_index();
    if (index >= control.uncoloured || uncoloured[index].x == NONE) {
        return;
    }
    Contact contact = tagged_contact(uncoloured[index].x);
    uint taken_a = body_colours[contact.body_a].taken;
    uint taken_b = body_colours[contact.body_b].taken;
    uint taken = (taken_a != NONE ? taken_a : 0u) | (taken_b != NONE ? taken_b : 0u);
    uint triangle = has_bits(uncoloured[index].x, PATCH_TAG) ? patch_triangle(next_patch_origins[uncoloured[index].x & ~PATCH_TAG]) : 0u;
    uint colour = proposed_colour(contact, triangle, taken, taken_a != NONE && taken_b != NONE, push.tick.number, push.arguments.x);
    colour = (taken_a & taken_b) == NONE ? CROWDED : colour;
    uncoloured[index].y = colour;
    if (colour != CROWDED && taken_a != NONE) {
        bid(contact.body_a, colour);
    }
    if (colour != CROWDED && taken_b != NONE) {
        bid(contact.body_b, colour);
    }
}
