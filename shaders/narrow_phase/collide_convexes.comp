// Builds a new patch for each listed pair of other shapes.
#include "kernel.glsl"
#include "narrow_phase/rebuilt.glsl"

void main() {
    bool present = item_index() < control.convex_pairs;
    uint index = 0u;
    Pair pair;
    PatchCollision found;
    if (present) {
        index = box_pairs[push.sizes.pair_capacity - 1u - item_index()];
        pair = next_pairs[index];
        found = collide_convex(placements[pair.a], placements[pair.b], pair.axis);
    }
    store_collision(present, index, pair, found);
}
