// The awards of one `round` of graph colouring, counted from zero. If it `lists_losers`, `finish_colouring` is next.
#define ARGUMENTS uint round; bool lists_losers;
#include "kernels/kernel.glsl"
#include "kernels/resolve/bids.glsl"

void main() {
    if (item_index() < control.uncoloured && award_colour(item_index(), push.round) && push.lists_losers) {
        losing_bidders[atomicAdd(control.losing_bidders, 1u)] = item_index();
    }
}
