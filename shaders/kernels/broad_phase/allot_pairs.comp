// Turns each collider's count of pairs into a place in the list. Pairs of neighbouring slots end
// up side by side, which is what keeps the later stages' gathers close together.
// It also clears the scratch that an active collider has in a world that `may_have_seams`, or `has_meshes`.
#define ARGUMENTS bool may_have_seams; bool has_meshes;
#include "kernels/kernel.glsl"
#include "kernels/common/append.glsl"

void main() {
    uint slot = item_index();
    bool present = slot < sizes.collider_slots;
    uint count = present ? pair_cursors[slot] : 0u;
    uint first = 0u;
    APPEND(control.report.wanted.pairs, count, first);
    if (count != 0u) {
        pair_cursors[slot] = first;
    }
    bool is_active = present && (sizes.tracks_activity == 0u || !has_bits(tracked_colliders[slot], TRACKED_INACTIVE));
    if (is_active && push.may_have_seams) {
        SeamPlanes none;
        seam_planes[slot] = none;
    }
    if (is_active && push.has_meshes) {
        Election none;
        elections[slot] = none;
    }
}
