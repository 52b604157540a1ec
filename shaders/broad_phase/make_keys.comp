// Gives each collider a key: two bits of size class, then a Morton code. A query sees only the
// leaves after its own, so a huge collider is found by its many neighbours and not the reverse.
// Second argument: whether the keys will be sorted. If not, they must all be equal.
#include "kernel.glsl"
#include "broad_phase/tree.glsl"

uint cell_along(uint axis, float coordinate) {
    uint knot = axis * SAMPLES;
    for (uint stride = SAMPLES / 2u; stride > 0u; stride /= 2u) {
        knot += sorting_frame.knots[knot + stride] <= coordinate ? stride : 0u;
    }
    float gap = sorting_frame.longest_gap;
    float image = sorting_frame.images[knot] + clamped(coordinate - sorting_frame.knots[knot], -gap, gap);
    return uint(clamped(image * sorting_frame.scale, 0.0, 1023.0));
}

uint spread_bits(uint bits) {
    bits = (bits | (bits << 16u)) & 0x030000FFu;
    bits = (bits | (bits << 8u)) & 0x0300F00Fu;
    bits = (bits | (bits << 4u)) & 0x030C30C3u;
    return (bits | (bits << 2u)) & 0x09249249u;
}

void main() {
    uint index = item_index();
    if (index >= leaf_count()) {
        return;
    }
    uint slot = member(index);
    Bounds bounds = next_bounds[slot];
    vec3 center = 0.5 * (bounds.low + bounds.high);
    float size = greatest_of(bounds.high - bounds.low);
    float usual = sorting_frame.usual_size;
    uint key = (uint(size > 0.25 * usual) + uint(size > 3.0 * usual) + uint(size > 16.0 * usual)) << 30u;
    for (uint axis = 0u; axis < 3u; axis++) {
        key |= spread_bits(cell_along(axis, center[axis])) << axis;
    }
    sort_source[index] = uvec2(push.arguments.y != 0u ? key : 0u, slot);
}
