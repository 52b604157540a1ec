// Counts the contacts in each bin, and each body's contacts of the overflow colour.
#include "kernels/kernel.glsl"
#include "kernels/resolve/bins.glsl"
#include "kernels/resolve/overflow_counts.glsl"

void main() {
    Contact contact;
    if (has_own_contact()) {
        contact = own_contact();
    }
    bool is_solved = has_own_contact() && needs_constraint(contact);
    if (contact.colour == OVERFLOW_COLOUR && !has_bits(contact.bits, CONTACT_IDLE)) {
        count_overflow(contact.body_a);
        count_overflow(contact.body_b);
    }
    rank_in_group(contact, is_solved);
    uint bin = gl_LocalInvocationID.x;
    if (bin < BINS && group_bins[bin] != 0u) {
        atomicAdd(control.bin_sizes[bin], group_bins[bin]);
    }
}
