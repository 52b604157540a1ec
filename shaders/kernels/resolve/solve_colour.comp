// One pass of the solver over the constraints of `colour`, an invocation to each.
#define ARGUMENTS uint colour;
#include "kernels/kernel.glsl"
#include "kernels/resolve/solve.glsl"

void main() {
    if (item_index() < colour_size(push.colour)) {
        solve_constraint(push.colour, item_index());
    }
}
