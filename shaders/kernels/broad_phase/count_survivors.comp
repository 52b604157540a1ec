// Adds the surviving pairs to each collider's count of new ones, and counts those that the step deactivates.
#include "kernels/kernel.glsl"
#include "kernels/activity/counts.glsl"
#include "kernels/activity/inactive_pairs.glsl"

void main() {
    if (item_index() >= control.report.kept.pairs) {
        return;
    }
    Pair pair = pairs[item_index()];
    if (is_inactive(pair)) {
        uvec2 unused = uvec2(0u);
        COUNT_PAIR(control.deactivated, pair, 1u, unused);
    } else if (survives(pair, sizes.geometry_quadwords != 0u)) {
        atomicAdd(pair_cursors[pair.a], 1u);
    }
}
