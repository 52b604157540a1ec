// Sorting contacts into bins by constraint type and colour.
#include "kernels/resolve/dormant.glsl"
#include "kernels/resolve/own_contact.glsl"

shared uint group_bins[BINS];

uint own_bin(Contact contact) {
    return bin_of(has_manifold() ? CONSTRAINT_MANIFOLD : CONSTRAINT_POINT, contact.colour);
}

// Counts the workgroup's contacts that are to be solved into `group_bins`, and returns this one's rank in its bin.
uint rank_in_group(Contact contact, bool is_solved) {
    if (gl_LocalInvocationID.x < BINS) {
        group_bins[gl_LocalInvocationID.x] = 0u;
    }
    barrier();
    uint rank = is_solved ? atomicAdd(group_bins[own_bin(contact)], 1u) : 0u;
    barrier();
    return rank;
}
