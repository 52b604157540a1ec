// Casts each ray. Arguments: how many, and the nodes that each may look at.
#include "kernel.glsl"

bool is_target(Ray ray, uint slot) { return true; }

#include "queries/trace.glsl"

void main() {
    uint index = item_index();
    if (index >= push.arguments.x) {
        return;
    }
    Ray ray = rays[index];
    uint budget = push.arguments.y;
    RayHit hit = trace(ray, false, budget);
    PhysicsRayHit published;
    if (budget == 0u) {
        published.outcome = PHYSICS_RAY_UNFINISHED;
    } else if (hit.collider != NONE) {
        Collider collider = colliders[hit.collider];
        published = published_hit(ray, hit, collider, identities[collider.body], triangle_number(collider.shape, hit.triangle));
    }
    ray_hits[index] = published;
}
