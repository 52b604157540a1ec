// Sorting contacts into bins by form and colour. An invocation takes a point contact, or if its
// index is past those, a patch.

// False in a world that can have no patches, whose kernels then need far fewer registers.
layout(constant_id = 1) const bool PATCHES = true;

shared uint group_bins[BINS];

bool has_own_contact() { return item_index() < control.report.kept.points + control.report.kept.patches; }
bool has_patch() { return PATCHES && item_index() >= control.report.kept.points; }
uint contact_index() { return item_index() - (has_patch() ? control.report.kept.points : 0u); }
Contact own_contact() { return has_patch() ? next_patch_contacts[contact_index()] : next_point_contacts[contact_index()]; }
uint bin_of(Contact contact) { return (has_patch() ? PATCH_BINS : 0u) + contact.colour; }

// Counts the workgroup's contacts that are to be solved into `group_bins`, and returns this one's rank in its bin.
uint rank_in_group(Contact contact, bool is_solved) {
    if (gl_LocalInvocationID.x < BINS) {
        group_bins[gl_LocalInvocationID.x] = 0u;
    }
    barrier();
    uint rank = is_solved ? atomicAdd(group_bins[bin_of(contact)], 1u) : 0u;
    barrier();
    return rank;
}
