// Finishes the mesh queries that ran out of budget. The workgroups of one Y index take each query, and an invocation a
// few subtrees of its mesh's BVH.
#include "kernels/kernel.glsl"
#include "kernels/broad_phase/triangles.glsl"

const uint SUBTREE_TRIANGLES = 256u;

void main() {
    uint count = min(control.long_mesh_queries, sizes.pair_capacity);
    for (uint i = gl_WorkGroupID.y; i < count; i += GROUPS_PER_ROW) {
        Pair query = next_pairs[i];
        uint end = triangle_count(colliders[query.b].shape);
        uint first = (query.axis / SUBTREE_TRIANGLES + gl_GlobalInvocationID.x) * SUBTREE_TRIANGLES;
        uint stride = gl_NumWorkGroups.x * GROUP_SIZE * SUBTREE_TRIANGLES;
        for (; first < end && relaxed_load(control.new_pairs) <= push.tick.max_pairs; first += stride) {
            Pair part = query;
            part.axis = max(first, query.axis);
            list_triangles(part, min(first + SUBTREE_TRIANGLES, end), NONE);
        }
    }
}
