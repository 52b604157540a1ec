// Casts `count` rays. A ray that uses up its `node_budget` of BVH nodes is reported as unfinished.
#define ARGUMENTS uint count; uint node_budget;
#include "kernels/kernel.glsl"

bool is_target(Ray ray, uint slot) { return ray_accepts(ray, world_colliders[slot].body, collider_filters[slot]); }

#include "kernels/queries/trace.glsl"

void main() {
    uint index = item_index();
    if (index >= push.count) {
        return;
    }
    Ray ray = rays[index];
    uint budget = push.node_budget;
    RayHit hit = trace(ray, false, budget);
    PhysicsRayHit published;
    if (budget == 0u) {
        published.outcome = PHYSICS_RAY_UNFINISHED;
    } else if (hit.collider != NONE) {
        Collider collider = colliders[hit.collider];
        uint triangle = triangle_number(collider.shape, hit.triangle);
        published = published_hit(ray, hit, collider, identities[collider.body], triangle);
    }
    ray_hits[index] = published;
}
