// Makes this step's pairs and bounds the state.
#include "kernel.glsl"

void main() {
    uint index = item_index();
    if (index < control.report.kept.pairs) {
        pairs[index] = next_pairs[index];
    }
    if (index < push.sizes.collider_slots && changes[index] != BOUNDS_KEPT) {
        collider_bounds[index] = next_bounds[index];
    }
}
