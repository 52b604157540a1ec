// Follows the centre of each collider that has moved far, and notes when its body must stop.
#include "kernel.glsl"
#include "integrate/finish.glsl"
#include "broad_phase/joined.glsl"

bool is_target(Ray ray, uint slot) {
    return stands_still(next_bounds[slot], courses[slot]) && !are_kept_apart(uvec2(ray.excluded, next_bounds[slot].body));
}

#include "queries/trace.glsl"

void main() {
    uint slot = item_index();
    if (slot >= push.sizes.collider_slots || islands[placements[slot].body] != 0u) {
        return;
    }
    Placed start = placements[slot];
    Pose pose = finished(start.body).pose;
    vec3 end = center_of(colliders[slot], pose);
    ColliderTraits traits = collider_traits[slot];
    if (may_tunnel(start, end, traits, pose)) {
        Ray path = path_of(start, end, traits);
        uint budget = NONE;
        RayHit hit = trace(path, true, budget);
        uvec2 times = floatBitsToUint(stopping_time(start, path, hit, traits.core));
        atomicMin(stopping_times[start.body].x, times.x);
        atomicMin(stopping_times[start.body].y, times.y);
    }
}
