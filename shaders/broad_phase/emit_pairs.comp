// Writes this step's pairs: the survivors and the new ones.
#include "kernel.glsl"
#include "broad_phase/survival.glsl"

void main() {
    uint index = item_index();
    uint old_count = control.report.kept.pairs;
    Pair pair = Pair(NONE, NONE, NONE, 0u);
    if (index < old_count) {
        pair = survives(pairs[index]) ? pairs[index] : pair;
    } else if (index - old_count < control.new_pairs) {
        pair = new_pairs[index - old_count];
    }
    uint place = NONE;
    if (pair.a != NONE) {
        place = atomicAdd(pair_cursors[pair.a], 1u);
        next_pairs[place] = pair;
    }
    if (index < old_count) {
        heirs[index] = place;
    }
}
