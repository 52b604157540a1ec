// For each pair with a mesh whose fat AABBs have changed, finds the triangles that are new to it. A query that runs out
// of budget is deferred to `finish_triangles` through `next_pairs`, which is not yet in use.
#include "kernels/kernel.glsl"
#include "kernels/broad_phase/triangles.glsl"

const uint NODE_BUDGET = 256u;

void main() {
    uint index = item_index();
    uint old_count = control.report.kept.pairs;
    if (index >= old_count + control.new_collider_pairs) {
        return;
    }
    Pair pair = index < old_count ? pairs[index] : new_pairs[index - old_count];
    if (!seeks_triangles(pair, index >= old_count)) {
        return;
    }
    uint end = triangle_count(world_colliders[pair.b].shape);
    pair.axis = list_triangles(pair, end, NODE_BUDGET);
    if (pair.axis < end) {
        uint place = atomicAdd(control.long_mesh_queries, 1u);
        if (place < sizes.pair_capacity) {
            next_pairs[place] = pair;
        }
    }
}
