// Moves each body through one `substep`, counted from zero.
#define ARGUMENTS uint substep;
#include "kernels/kernel.glsl"
#include "kernels/activity/own.glsl"
#include "kernels/integrate/substep.glsl"

void main() {
    if (own_body() != NONE) {
        integrate_position_of(own_body(), push.substep);
    }
}
