// Finds the time of impact of each fast pair. The variant with EPA takes those that the other has listed, or in a small
// world, to save a dispatch, it `takes_all`.
#define ARGUMENTS bool takes_all;
#include "kernels/common/epa_variants.glsl"
#include "kernels/kernel.glsl"
#include "kernels/common/growing.glsl"

void main() {
    bool is_listed = WITH_EPA && !push.takes_all;
    if (item_index() >= (is_listed ? relaxed_load(control.deep_impact_times) : control.report.wanted.pairs)) {
        return;
    }
    uint index = is_listed ? deep_pairs[item_index()] : item_index();
    Pair pair = next_pairs[index];
    if (is_fast_pair(pair)) {
        times_of_impact[index] = pair_toi(pair);
    }
    if (needs_epa) {
        uint place = atomicAdd(control.deep_impact_times, 1u);
        deep_pairs[place] = index;
        grow_for_item(DISPATCH_DEEP_IMPACT_TIMES, place);
    }
}
