// Storing what a full test of a pair has found. The whole workgroup must come here together.

#include "primitives/append.glsl"
#include "continuous/arrival.glsl"
#include "narrow_phase/enlist.glsl"

void store_collision(bool present, uint index, Pair pair, uint arrival, PatchCollision found) {
    bool touching = point_count(found.origin) != 0u;
    uint patch_index = 0u;
    APPEND(control.report.wanted.patches, uint(touching), patch_index);
    if (touching) {
        bool known = has_contact(pair) && arrival == NO_ARRIVAL;
        PatchImpulses impulses;
        if (known) {
            impulses = inherited_impulses(old_patch(pair), found.origin, found.points);
        }
        Contact contact = known ? carried_over(patch_contacts[patch_of(pair)]) : first_contact(pair, arrival);
        store_patch(patch_index, contact, PatchManifold(found.origin, found.points, impulses));
        next_pairs[index] = Pair(pair.a, pair.b, patch_index | PATCH_TAG, patch_triangle(found.origin));
    } else if (present) {
        next_pairs[index] = Pair(pair.a, pair.b, NONE, found.axis);
    }
}
