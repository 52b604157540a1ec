// Sizing a later dispatch while its items are listed, which saves planning it.
#include "kernels/common/dispatches.glsl"

// Gives an entry of `dispatches` at least this many workgroups.
void grow_dispatch(Dispatch entry, uint groups) {
    uvec4 size = dispatch_of_groups(groups);
    atomicMax(dispatches[entry].x, size.x);
    atomicMax(dispatches[entry].y, size.y);
}

// Makes sure of an invocation for the item at this place in a list that has no gaps.
void grow_for_item(Dispatch entry, uint place) {
    if (place % GROUP_SIZE == 0u) {
        grow_dispatch(entry, place / GROUP_SIZE + 1u);
    }
}
