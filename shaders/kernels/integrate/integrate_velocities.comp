// Integrates each body's velocity at the start of any substep but the first.
#include "kernels/kernel.glsl"
#include "kernels/activity/own.glsl"
#include "kernels/integrate/substep.glsl"

void main() {
    if (own_body() != NONE) {
        integrate_velocity_of(own_body());
    }
}
