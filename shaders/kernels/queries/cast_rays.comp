// Casts `count` rays. A ray that uses up its `node_budget` of BVH nodes is reported as unfinished.
#define ARGUMENTS uint count; uint node_budget;
#include "kernels/kernel.glsl"
#include "kernels/broad_phase/traversal.glsl"

// The ray's nearest hit. Each node costs one of `budget`, and the search stops short if that runs out.
RayHit trace(Ray ray, inout uint budget) {
    RayHit best = no_hit(ray);
    SweptAabb swept = ray_aabb(ray.origin, ray.direction, ray.reach);
    for (uint i = 0u; i < 2u; i++) {
        ColliderTree tree = i == 0u ? COLLIDERS_FIXED : COLLIDERS_MOVING;
        uint link = root_link(control.leaves[tree]);
        while (link != NONE && budget != 0u) {
            budget -= 1u;
            uint slot = descend(swept, tree, link);
            if (slot != NONE && ray_accepts(ray, world_colliders[slot].body, collider_filters[slot])) {
                cast_ray_at_collider(best, ray, slot, world_colliders[slot], budget);
                swept = ray_aabb(ray.origin, ray.direction, best.distance);
            }
        }
    }
    return best;
}

void main() {
    uint index = item_index();
    if (index >= push.count) {
        return;
    }
    Ray ray = rays[index];
    uint budget = push.node_budget;
    RayHit hit = trace(ray, budget);
    PhysicsRayHit published;
    if (budget == 0u) {
        published.outcome = PHYSICS_RAY_UNFINISHED;
    } else if (hit.collider != NONE) {
        uint triangle = triangle_number(colliders[hit.collider].shape, hit.triangle);
        published = published_hit(part_hit_of(ray, hit), hit.collider, triangle);
    }
    ray_hits[index] = published;
}
