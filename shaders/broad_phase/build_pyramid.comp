// Fills one level of the pyramid from the level below. Second argument: the level.
#include "kernel.glsl"
#include "broad_phase/tree.glsl"

void main() {
    uint level = push.arguments.y;
    uint cell = item_index();
    if (cell >= level_size(level)) {
        return;
    }
    Node node = empty_node();
    uint below = level_start(level - 1u);
    uint end = min((cell + 1u) * PYRAMID_FAN, level_size(level - 1u));
    for (uint i = cell * PYRAMID_FAN; i < end; i++) {
        enclose(node, level == 1u ? leaves[i] : pyramid[below + i]);
    }
    pyramid[level_start(level) + cell] = node;
}
