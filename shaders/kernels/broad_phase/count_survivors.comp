// Adds the surviving pairs to each collider's count of new ones.
#include "kernels/kernel.glsl"

void main() {
    uint index = item_index();
    if (index < control.report.kept.pairs && survives(pairs[index], sizes.geometry_quadwords != 0u)) {
        atomicAdd(pair_cursors[pairs[index].a], 1u);
    }
}
