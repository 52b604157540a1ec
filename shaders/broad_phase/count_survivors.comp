// Adds the surviving pairs to each collider's count of new ones.
#include "kernel.glsl"
#include "broad_phase/survival.glsl"

void main() {
    uint index = item_index();
    if (index < control.report.kept.pairs && survives(pairs[index])) {
        atomicAdd(pair_cursors[pairs[index].a], 1u);
    }
}
