// Numbers the stars of the first `systems` slots, in one workgroup, and plans their sort.
#define ARGUMENTS uint systems;
#include "kernels/kernel.glsl"
#include "kernels/common/dispatches.glsl"
#include "kernels/common/scan.glsl"

void main() {
    uint particles = 0u;
    for (uint first = 0u; first < push.systems && !is_halted(); first += GROUP_SIZE) {
        uint slot = first + gl_LocalInvocationID.x;
        bool counts = slot < push.systems && gravitates(particle_systems[slot]);
        uint total = 0u;
        uint before = sum_before(counts ? system_states[slot].total.alive : 0u, total);
        if (counts) {
            first_stars[slot] = particles + before;
        }
        particles += total;
    }
    uint numbers = particles + (cosmoses[0].body_constant > 0.0 && !is_halted() ? sizes.body_slots : 0u);
    if (gl_LocalInvocationID.x == 0u) {
        star_totals = StarTotals(numbers, particles, particles, 0u, 0u);
    }
    if (gl_LocalInvocationID.x < DISPATCHES_PER_SORT) {
        star_dispatches[gl_LocalInvocationID.x] = sort_dispatch(gl_LocalInvocationID.x, numbers);
    }
}
