// Gives each item a sort key: two bits of size class, then a Morton code. A search for pairs sees only the leaves after
// its own, so a huge item is found by its many neighbours and not the reverse.
// `count_word` is the index in `item_counts` of the number of items. The keys go to `sort_target`.
#define ARGUMENTS uint count_word;
#include "kernels/kernel.glsl"
#include "kernels/common/tree/building.glsl"

// A coordinate's cell on one axis of the Morton frame, from 0 to 1023.
uint cell_along(uint axis, float coordinate) {
    uint knot = axis * SAMPLES;
    for (uint stride = SAMPLES / 2u; stride > 0u; stride /= 2u) {
        knot += morton_frame.knots[knot + stride] <= coordinate ? stride : 0u;
    }
    float gap = morton_frame.longest_gap;
    float image = morton_frame.images[knot] + clamped(coordinate - morton_frame.knots[knot], -gap, gap);
    return uint(clamped(image * morton_frame.scale, 0.0, 1023.0));
}

void main() {
    uint index = item_index();
    if (index >= leaf_count()) {
        return;
    }
    uint slot = tree_items[index];
    Aabb aabb = item_aabbs[slot];
    vec3 center = 0.5 * (aabb.low + aabb.high);
    float size = max_component(aabb.high - aabb.low);
    float usual = morton_frame.usual_size;
    uint key = (uint(size > 0.25 * usual) + uint(size > 3.0 * usual) + uint(size > 16.0 * usual)) << 30u;
    for (uint axis = 0u; axis < 3u; axis++) {
        key |= spread_bits(cell_along(axis, center[axis])) << axis;
    }
    sort_target[index] = uvec2(key, slot);
}
