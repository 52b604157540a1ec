// Builds a new manifold for each listed pair of cuboids, or finds a separating axis, by the separating axis test (SAT).
#include "kernels/kernel.glsl"
#include "kernels/narrow_phase/rebuilt.glsl"

void main() {
    bool present = item_index() < control.cuboid_pairs;
    uint index = 0u;
    uint toi = NO_TOI;
    Pair pair;
    ManifoldCollision collision;
    if (present) {
        index = undecided_pairs[item_index()];
        pair = next_pairs[index];
        toi = toi_at(index, pair);
        WorldCollider a = collider_at_toi(pair.a, toi);
        WorldCollider b = collider_at_toi(pair.b, toi);
        uint had_contact = uint(keeps_contact(pair, toi));
        collision = collide_boxes(relative_pose(a, b), a.half_extents, b.half_extents, pair_margin(pair), had_contact);
    }
    store_collision(present, index, pair, toi, collision);
}
