// Finds each branch's range of leaves and its first child, and takes its box from the pyramid. No
// branch depends on another, so no workgroup needs to see another's writes.
#include "kernel.glsl"
#include "broad_phase/tree.glsl"

// How far from `start`, in `direction`, keys share more than `prefix` bits with it.
int reach_of(int start, int direction, int prefix) {
    int bound = 1;
    while (common_prefix(start, start + bound * direction) > prefix) {
        bound *= 2;
    }
    int reach = bound / 2;
    for (int stride = bound / 4; stride > 0; stride /= 2) {
        reach += common_prefix(start, start + (reach + stride) * direction) > prefix ? stride : 0;
    }
    return reach;
}

Node enclosure(uint first, uint end) {
    Node node = empty_node();
    for (uint level = 0u; first < end; level++) {
        uint start = level_start(level);
        while (first < end && (first % PYRAMID_FAN != 0u || end % PYRAMID_FAN != 0u)) {
            uint cell = first % PYRAMID_FAN != 0u ? first++ : --end;
            enclose(node, level == 0u ? leaves[cell] : pyramid[start + cell]);
        }
        first /= PYRAMID_FAN;
        end /= PYRAMID_FAN;
    }
    return node;
}

void main() {
    if (item_index() + 1u >= leaf_count()) {
        return;
    }
    int index = int(item_index());
    int direction = common_prefix(index, index + 1) > common_prefix(index, index - 1) ? 1 : -1;
    int far_end = index + direction * reach_of(index, direction, common_prefix(index, index - direction));
    int first = min(index, far_end);
    int last = max(index, far_end);
    int split = first + reach_of(first, 1, common_prefix(first, last));

    Node node = enclosure(uint(first), uint(last) + 1u);
    node.content |= split == first ? uint(split) | NODE_LEAF : uint(split);
    node.escape = node_after(last);
    branches[index] = node;
}
