// The last guard against tunnelling. Casts a ray along the path of the centre of each collider that the solver has
// moved far, and notes the shares of its travel and turn at which its body must stop.
#include "kernels/kernel.glsl"
#include "kernels/integrate/finish.glsl"

bool is_target(Ray ray, uint slot) { return blocks_tunnelling(ray, slot, sizes.joint_slots != 0u); }

#include "kernels/queries/trace.glsl"

void main() {
    uint slot = item_index();
    if (slot >= sizes.collider_slots || has_bits(poses[world_colliders[slot].body].status, STATUS_ASLEEP)) {
        return;
    }
    WorldCollider start = world_colliders[slot];
    Pose pose = finished_motion(start.body).pose;
    vec3 end = center_of(colliders[slot], pose);
    ColliderFilter collider_filter = collider_filters[slot];
    if (may_tunnel(start, end, collider_filter, pose)) {
        Ray path = path_of(start, end, collider_filter);
        uint budget = NONE;
        RayHit hit = trace(path, true, budget);
        uvec2 times = floatBitsToUint(stopping_fractions(start, path, hit, collider_filter.core_radius));
        atomicMin(stopping_times[start.body].x, times.x);
        atomicMin(stopping_times[start.body].y, times.y);
    }
}
