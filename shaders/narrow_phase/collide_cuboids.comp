// Builds a new patch for each listed pair of cuboids, or finds the axis that parts them.
#include "kernel.glsl"
#include "primitives/append.glsl"
#include "narrow_phase/enlist.glsl"

void main() {
    bool present = item_index() < control.box_pairs;
    uint index = 0u;
    Pair pair;
    BoxCollision found;
    if (present) {
        index = box_pairs[item_index()];
        pair = next_pairs[index];
        Placed a = placements[pair.a];
        Placed b = placements[pair.b];
        found = collide_boxes(relative_pose(a, b), a.half_extents, b.half_extents);
    }

    bool touching = found.origin.count != 0u;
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
        next_pairs[index] = Pair(pair.a, pair.b, patch_index, 0u);
    } else if (present) {
        next_pairs[index] = Pair(pair.a, pair.b, NONE, found.axis);
    }
}
