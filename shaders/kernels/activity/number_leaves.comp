// Tells each collider in the fixed BVH, which has just been built, where its leaf is.
#include "kernels/kernel.glsl"

void main() {
    uint index = item_index();
    if (index < control.leaves[COLLIDERS_FIXED]) {
        fixed_leaf_numbers[fixed_leaves[index].content & NODE_INDEX] = index + 1u;
    }
}
