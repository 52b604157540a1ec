// One pass over one colour. Argument: the colour.
#include "kernel.glsl"
#include "resolve/sweep.glsl"

void main() {
    if (item_index() < colour_size(push.arguments.x)) {
        solve_row(push.arguments.x, item_index());
    }
}
