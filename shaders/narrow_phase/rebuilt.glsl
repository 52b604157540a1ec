// Storing what a full test of a pair has found. The whole workgroup must come here together.

#include "primitives/append.glsl"
#include "narrow_phase/enlist.glsl"

void store_collision(bool present, uint index, Pair pair, PatchCollision found) {
    bool touching = point_count(found.origin) != 0u;
    uint patch_index = 0u;
    APPEND(control.report.wanted.patches, uint(touching), patch_index);
    if (touching) {
        bool known = pair.contact != NONE;
        PatchImpulses impulses;
        if (known) {
            impulses = inherited_impulses(old_patch(pair.contact), found.origin, found.points);
        }
        Contact contact = known ? patch_contacts[pair.contact] : first_contact(pair);
        store_patch(patch_index, contact, PatchManifold(found.origin, found.points, impulses));
        next_pairs[index] = Pair(pair.a, pair.b, patch_index, patch_triangle(found.origin));
    } else if (present) {
        next_pairs[index] = Pair(pair.a, pair.b, NONE, found.axis);
    }
}
