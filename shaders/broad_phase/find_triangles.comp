// For each pair with a mesh whose bounds have changed, finds the triangles that are new to it. A long
// search is put off into `next_pairs`, which is not yet in use.
#include "kernel.glsl"
#include "broad_phase/survival.glsl"
#include "broad_phase/triangles.glsl"

const uint NODE_BUDGET = 256u;

void main() {
    uint index = item_index();
    uint old_count = control.report.kept.pairs;
    if (index >= old_count + control.new_collider_pairs) {
        return;
    }
    Pair pair = index < old_count ? pairs[index] : new_pairs[index - old_count];
    uint shape = placements[pair.b].shape;
    bool changed = index >= old_count || ((changes[pair.a] | changes[pair.b]) != BOUNDS_KEPT && survives(pair));
    if (shape_of(shape) != SHAPE_MESH || pair.axis != 0u || !changed) {
        return;
    }
    uint reached = list_triangles(pair.a, pair.b, 0u, triangle_count(shape), NODE_BUDGET);
    if (reached < triangle_count(shape)) {
        uint place = atomicAdd(control.long_mesh_queries, 1u);
        if (place < push.sizes.pair_capacity) {
            next_pairs[place] = Pair(pair.a, pair.b, NONE, reached);
        }
    }
}
