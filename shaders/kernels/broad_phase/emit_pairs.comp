// Writes this step's pairs, the survivors and the new ones, to the places that `allot_pairs` gave their colliders.
// A survivor loses as much clearance as its colliders have drifted.
#include "kernels/kernel.glsl"
#include "kernels/activity/inactive_pairs.glsl"

void main() {
    uint index = item_index();
    uint old_count = control.report.kept.pairs;
    Pair pair = Pair(NONE, NONE, PAIR_APART, 0u);
    if (index < old_count && is_inactive(pairs[index])) {
        pair_successors[index] = DEACTIVATED;
        return;
    } else if (index < old_count) {
        pair = survives(pairs[index], sizes.geometry_quadwords != 0u) ? pairs[index] : pair;
        if (clearance_of(pair) != 0u) {
            pair = drifted(pair, drifts[pair.a] + drifts[pair.b]);
        }
    } else if (index - old_count < control.new_pairs) {
        pair = new_pairs[index - old_count];
    }
    uint place = NONE;
    if (pair.a != NONE) {
        place = atomicAdd(pair_cursors[pair.a], 1u);
        next_pairs[place] = pair;
    }
    if (index < old_count) {
        pair_successors[index] = place;
    }
}
