// Lists the colliders that the solver has moved fast enough to need a sweep. In most steps there are none.
#define ARGUMENTS bool has_meshes;
#include "kernels/kernel.glsl"
#include "kernels/activity/own.glsl"
#include "kernels/common/append.glsl"
#include "kernels/common/growing.glsl"
#include "kernels/resolve/supported.glsl"

SweepScope scope_of(uint slot) {
    Collider collider = colliders[slot];
    ColliderFilter filtering = collider_filters[slot];
    if (!may_need_sweep(world_colliders[slot], collider, poses[collider.body], filtering.core_radius)) {
        return SWEEP_NOTHING;
    }
    Sweep sweep = collider_sweep(slot);
    return sweep_scope(sweep, trajectories[slot], filtering, is_supported(collider.body), push.has_meshes);
}

void main() {
    uint slot = own_collider();
    SweepScope scope = slot != NONE ? scope_of(slot) : SWEEP_NOTHING;
    uint place = 0u;
    APPEND(control.sweeps, uint(scope != SWEEP_NOTHING), place);
    if (scope != SWEEP_NOTHING) {
        sweeps[place] = tagged(scope, slot);
        grow_for_item(DISPATCH_SWEEPS, place);
    }
}
