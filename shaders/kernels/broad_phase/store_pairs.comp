// Stores this step's pairs and fat AABBs as the state.
#include "kernels/kernel.glsl"

void main() {
    uint index = item_index();
    if (index < control.report.kept.pairs) {
        pairs[index] = next_pairs[index];
    }
    if (index < sizes.collider_slots && aabb_changes[index] != AABB_KEPT) {
        fat_aabbs[index] = next_fat_aabbs[index];
    }
}
