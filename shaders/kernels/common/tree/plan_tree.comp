// Writes the indirect dispatches of a BVH, and so of a sort, into `planned_dispatches` from `first_dispatch` on.
// `count_word` is the index in `item_counts` of the number of items.
// A kind with a planning kernel of its own calls `tree_dispatch` there instead, which saves a dispatch.
#define ARGUMENTS uint count_word; uint first_dispatch;
#include "kernels/kernel.glsl"
#include "kernels/common/dispatches.glsl"

void main() {
    uint which = item_index();
    if (which < DISPATCHES_PER_TREE) {
        planned_dispatches[push.first_dispatch + which] = tree_dispatch(which, item_counts[push.count_word]);
    }
}
