// Makes a leaf of each sorted collider.
#include "kernel.glsl"
#include "broad_phase/tree.glsl"

void main() {
    uint index = item_index();
    if (index < leaf_count()) {
        uint slot = sort_source[index].y;
        Bounds bounds = next_bounds[slot];
        uint moved = changes[slot] != BOUNDS_KEPT ? NODE_MOVED : 0u;
        leaves[index] = Node(bounds.low, slot | moved, bounds.high, node_after(int(index)));
    }
}
