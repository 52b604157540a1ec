// A ray cast through both of the broad phase's BVHs. The includer defines `is_target`, which filters colliders.
#include "kernels/broad_phase/traversal.glsl"

// The ray's nearest hit. Each node costs one of `budget`, and the search stops short if that runs out. For `one_way`,
// see `cast_ray_at_collider`.
RayHit trace(Ray ray, bool one_way, inout uint budget) {
    RayHit best = no_hit(ray);
    SweptAabb swept = ray_aabb(ray.origin, ray.direction, ray.reach);
    for (uint i = 0u; i < 2u; i++) {
        ColliderTree tree = i == 0u ? COLLIDERS_FIXED : COLLIDERS_MOVING;
        uint link = root_link(control.leaves[tree]);
        while (link != NONE && budget != 0u) {
            budget -= 1u;
            uint slot = descend(swept, tree, link);
            if (slot != NONE && is_target(ray, slot)) {
                cast_ray_at_collider(best, ray, slot, world_colliders[slot], one_way, budget);
                swept = ray_aabb(ray.origin, ray.direction, best.distance);
            }
        }
    }
    return best;
}
