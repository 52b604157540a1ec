// Builds a new patch for each listed pair of other shapes.
#include "kernel.glsl"
#include "narrow_phase/rebuilt.glsl"

void main() {
    bool present = item_index() < control.convex_pairs;
    uint index = 0u;
    uint arrival = NO_ARRIVAL;
    Pair pair;
    PatchCollision found;
    if (present) {
        index = box_pairs[push.sizes.pair_capacity - 1u - item_index()];
        pair = next_pairs[index];
        arrival = arrival_at(index, pair);
        found = collide_convex(placed_on_arrival(pair.a, arrival), placed_on_arrival(pair.b, arrival), pair.axis);
    }
    store_collision(present, index, pair, arrival, found);
}
