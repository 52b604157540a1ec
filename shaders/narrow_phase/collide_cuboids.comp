// Builds a new patch for each listed pair of cuboids, or finds the axis that parts them.
#include "kernel.glsl"
#include "narrow_phase/rebuilt.glsl"

void main() {
    bool present = item_index() < control.box_pairs;
    uint index = 0u;
    uint arrival = NO_ARRIVAL;
    Pair pair;
    PatchCollision found;
    if (present) {
        index = box_pairs[item_index()];
        pair = next_pairs[index];
        arrival = arrival_at(index, pair);
        Placed a = placed_on_arrival(pair.a, arrival);
        Placed b = placed_on_arrival(pair.b, arrival);
        found = collide_boxes(relative_pose(a, b), a.half_extents, b.half_extents);
    }
    store_collision(present, index, pair, arrival, found);
}
