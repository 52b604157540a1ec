// Offers a probe every collider that it may feel, through both of the broad phase's BVHs.
#include "kernels/broad_phase/swept_search.glsl"

// Runs `statement` with each as `collider`.
#define FOR_EACH_FELT(probe, statement) { \
    SweptAabb swept = probe_aabb(probe); \
    SweptSearch tree_search = swept_search(COLLIDERS_MOVING, false); \
    while (!is_over(tree_search)) { \
        uint collider = search_on(swept, tree_search); \
        if (collider != NONE && feels(probe, collider, sizes.joint_slots != 0u)) { statement; } \
    } \
}
