// Ends a pass over the overflow colour: gives each body the average change of velocity of its shares.
#include "kernels/kernel.glsl"
#include "kernels/resolve/overflow.glsl"

void main() {
    if (item_index() < control.overflow_bodies) {
        merge_shares(overflow_bodies[item_index()]);
    }
}
