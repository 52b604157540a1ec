// A contact gets the colour that it bid for unless another bid for it on one of its bodies.
#include "kernel.glsl"
#include "resolve/bids.glsl"

void main() {
    uint index = item_index();
    if (index >= control.uncoloured) {
        return;
    }
    uint tagged_index = uncoloured[index].x;
    uint colour = uncoloured[index].y;
    if (tagged_index == NONE || colour == CROWDED) {
        return;
    }
    Contact contact = tagged_contact(tagged_index);
    uint bids = body_colours[contact.body_a].bids[push.arguments.x] | body_colours[contact.body_b].bids[push.arguments.x];
    if (has_bits(bids >> COLOURS, 1u << colour)) {
        return;
    }
    take_colour(contact.body_a, colour);
    take_colour(contact.body_b, colour);
    if (has_bits(tagged_index, PATCH_TAG)) {
        next_patch_contacts[tagged_index & ~PATCH_TAG].colour = colour;
    } else if (has_bits(tagged_index, JOINT_TAG)) {
        joint_colours[tagged_index & ~JOINT_TAG] = colour;
    } else {
        next_point_contacts[tagged_index].colour = colour;
    }
    uncoloured[index].x = NONE;
}
