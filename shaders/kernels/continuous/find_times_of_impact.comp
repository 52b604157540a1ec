// Finds the time of impact of each fast pair.
#include "kernels/kernel.glsl"

void main() {
    uint index = item_index();
    if (index >= control.report.wanted.pairs) {
        return;
    }
    Pair pair = next_pairs[index];
    if (is_fast_pair(pair)) {
        times_of_impact[index] = pair_toi(pair);
    }
}
