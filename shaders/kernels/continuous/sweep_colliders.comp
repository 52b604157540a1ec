// Sweeps each collider that the solver has moved fast through both BVHs, and notes the fractions of their step at which
// its body, and the first that it hits, must stop.
#include "kernels/kernel.glsl"
#include "kernels/broad_phase/traversal.glsl"
#include "kernels/resolve/supported.glsl"

void stop_at(uint collider, vec2 fractions) {
    uint body = colliders[collider].body;
    atomicMin(stopping_times[body].x, floatBitsToUint(fractions.x));
    atomicMin(stopping_times[body].y, floatBitsToUint(fractions.y));
}

void main() {
    uint slot = item_index();
    if (slot >= sizes.collider_slots) {
        return;
    }
    Collider collider = colliders[slot];
    ColliderFilter filtering = collider_filters[slot];
    if (!may_need_sweep(world_colliders[slot], collider, poses[collider.body], filtering.core_radius)) {
        return;
    }
    Sweep sweep = collider_sweep(slot);
    if (!needs_sweep(sweep, trajectories[slot], filtering, is_supported(collider.body))) {
        return;
    }
    SweptAabb swept = sweep_aabb(sweep);
    SweepHit hit = no_sweep_hit();
    for (ColliderTree tree = COLLIDERS_MOVING; tree <= COLLIDERS_FIXED; tree++) {
        uint link = root_link(control.leaves[tree]);
        while (link != NONE) {
            // Each invocation first finds its next collider, so that a wave takes its times of impact together.
            uint other = NONE;
            while (link != NONE && other == NONE) {
                other = descend(swept, tree, link);
                if (other != NONE && !(may_stop(slot, other, sizes.joint_slots != 0u) && closes_on(sweep, other))) {
                    other = NONE;
                }
            }
            if (other != NONE) {
                sweep_against(hit, slot, sweep, other);
            }
        }
    }
    if (hit.collider != NONE) {
        stop_at(slot, hit.fractions);
        stop_at(hit.collider, struck_fractions(hit, sweep));
    }
}
