// How work is divided among a device's invocations.

#include "shared/math/arithmetic.glsl"

const uint GROUP_SIZE = 128u;
// Dispatches wider than this wrap onto the second axis.
const uint GROUPS_PER_ROW = 32768u;

uint divide_up(uint count, uint size) { return (count + size - 1u) / size; }

// A VkDispatchIndirectCommand, padded to four words.
uvec4 dispatch_of_groups(uint groups) {
    uint rows = divide_up(groups, GROUPS_PER_ROW);
    return uvec4(min_word(groups, GROUPS_PER_ROW), rows == 0u ? 1u : rows, 1u, 0u);
}

uvec4 dispatch_of_items(uint items) { return dispatch_of_groups(divide_up(items, GROUP_SIZE)); }
