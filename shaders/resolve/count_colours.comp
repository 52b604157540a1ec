// Counts the contacts of each colour, and each body's crowded contacts.
#include "kernel.glsl"
#include "resolve/bins.glsl"
#include "resolve/crowding.glsl"

void main() {
    Contact contact;
    if (has_own_contact()) {
        contact = own_contact();
    }
    bool is_solved = has_own_contact() && !is_dormant(contact.body_a, contact.body_b);
    if (contact.colour == CROWDED) {
        crowd(contact.body_a);
        crowd(contact.body_b);
    }
    rank_in_group(contact, is_solved);
    uint bin = gl_LocalInvocationID.x;
    if (bin < BINS && group_bins[bin] != 0u) {
        atomicAdd(control.bin_sizes[bin], group_bins[bin]);
    }
}
