// The sweeps that are left to the variant with EPA. Its first workgroups take a long one each, and the rest have an
// invocation for each of the others.
#include "kernels/common/growing.glsl"

void defer_sweep(uint listed, bool is_long) {
    uint place = is_long
        ? sizes.collider_slots - 1u - atomicAdd(control.long_sweeps, 1u)
        : atomicAdd(control.deep_sweeps, 1u);
    deferred_sweeps[place] = listed;
    if (is_long || place % GROUP_SIZE == 0u) {
        grow_dispatch(DISPATCH_DEFERRED_SWEEPS, atomicAdd(control.sweep_groups, 1u) + 1u);
    }
}

bool has_long_sweep() { return group_index() < relaxed_load(control.long_sweeps); }

// This invocation's entry of `sweeps`, or NONE.
uint own_deferred_sweep() {
    if (has_long_sweep()) {
        return deferred_sweeps[sizes.collider_slots - 1u - group_index()];
    }
    uint place = item_index() - relaxed_load(control.long_sweeps) * GROUP_SIZE;
    return place < relaxed_load(control.deep_sweeps) ? deferred_sweeps[place] : NONE;
}
