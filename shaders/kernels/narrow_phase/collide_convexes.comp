// Builds a new manifold, by GJK and EPA, for each listed pair that is not two cuboids.
#include "kernels/kernel.glsl"
#include "kernels/narrow_phase/rebuilt.glsl"

void main() {
    bool present = item_index() < control.convex_pairs;
    uint index = 0u;
    uint toi = NO_TOI;
    Pair pair;
    ManifoldCollision collision;
    if (present) {
        index = undecided_pairs[sizes.pair_capacity - 1u - item_index()];
        pair = next_pairs[index];
        toi = toi_at(index, pair);
        collision = collide_convex(collider_at_toi(pair.a, toi), collider_at_toi(pair.b, toi), pair.axis);
    }
    store_collision(present, index, pair, toi, collision);
}
