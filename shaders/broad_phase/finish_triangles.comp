// Finishes the searches of meshes that ran out of budget. A row of workgroups takes each, and an
// invocation a few subtrees of it.
#include "kernel.glsl"
#include "broad_phase/triangles.glsl"

const uint SUBTREE_TRIANGLES = 256u;

void main() {
    uint count = min(control.long_mesh_queries, push.sizes.pair_capacity);
    for (uint i = gl_WorkGroupID.y; i < count; i += gl_NumWorkGroups.y) {
        Pair query = next_pairs[i];
        uint end = triangle_count(colliders[query.b].shape);
        uint first = (query.axis / SUBTREE_TRIANGLES + gl_GlobalInvocationID.x) * SUBTREE_TRIANGLES;
        for (; first < end && control.new_pairs <= push.tick.max_pairs; first += gl_NumWorkGroups.x * GROUP_SIZE * SUBTREE_TRIANGLES) {
            list_triangles(query.a, query.b, max(first, query.axis), min(first + SUBTREE_TRIANGLES, end), NONE);
        }
    }
}
