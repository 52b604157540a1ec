// Applies the last step's impulses: those of the overflow colour, or else all `of_bodies`.
#define ARGUMENTS bool of_bodies;
#define HAS_FITTINGS true
#include "kernels/kernel.glsl"
#include "kernels/activity/own.glsl"
#include "kernels/resolve/warm_start.glsl"

void main() {
    if (!push.of_bodies && item_index() < colour_size(OVERFLOW_COLOUR)) {
        warm_start_overflow(item_index());
    } else if (push.of_bodies && own_body() != NONE) {
        warm_start_body(own_body());
    }
}
