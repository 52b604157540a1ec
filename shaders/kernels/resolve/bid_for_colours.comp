// The bids of one `round` of graph colouring, counted from zero.
#define ARGUMENTS uint round;
#include "kernels/kernel.glsl"
#include "kernels/resolve/bids.glsl"

void main() {
    if (item_index() < control.uncoloured) {
        bid_for_colour(item_index(), push.round);
    }
}
