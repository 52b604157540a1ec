// Builds a new patch for each listed pair of cuboids, or finds the axis that parts them.
#include "kernel.glsl"
#include "narrow_phase/rebuilt.glsl"

void main() {
    bool present = item_index() < control.box_pairs;
    uint index = 0u;
    Pair pair;
    PatchCollision found;
    if (present) {
        index = box_pairs[item_index()];
        pair = next_pairs[index];
        Placed a = placements[pair.a];
        Placed b = placements[pair.b];
        found = collide_boxes(relative_pose(a, b), a.half_extents, b.half_extents);
    }
    store_collision(present, index, pair, found);
}
