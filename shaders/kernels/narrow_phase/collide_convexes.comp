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
        Approach approach = approach_of(pair, keeps_contact(pair, toi));
        WorldCollider a = collider_at_toi(pair.a, toi);
        WorldCollider b = collider_at_toi(pair.b, toi);
        collision = collide_convex(a, b, pair.axis, approach);
        if (approach.had_contact != 0u) {
            keep_points(collision, old_manifold(pair), a, b);
        }
    }
    store_collision(present, index, pair, toi, collision);
}
