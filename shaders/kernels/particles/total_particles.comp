// Each of `groups` workgroups sums the pages of one segment or, if `of_systems`, the segments of one system. It gives
// each page or segment the number of living particles in those before it.
#define ARGUMENTS uint groups; bool of_systems;
#include "kernels/kernel.glsl"
#include "kernels/particles/totals.glsl"
#include "kernels/common/scan.glsl"

void main() {
    uint owner = group_index();
    bool of_system = push.of_systems;
    if (owner >= push.groups || is_halted()) {
        return;
    }
    uint tag = of_system ? owner + 1u : particle_segments[owner].system;
    if (tag == NO_SYSTEM) {
        return;
    }
    ParticleSystem system = particle_systems[tag - 1u];
    uint pages = divide_up(system.capacity, PAGE_SLOTS);
    uint first = of_system ? 0u : (owner - system.first_segment) * GROUP_SIZE;
    uint end = of_system ? divide_up(pages, GROUP_SIZE) : min(first + GROUP_SIZE, pages);

    ParticleTotal sum;
    for (; first < end; first += GROUP_SIZE) {
        uint part = first + gl_LocalInvocationID.x;
        uint index = of_system ? system.first_segment + part : system.first_page + part * page_stride(system);
        ParticleTotal own;
        if (part < end) {
            own = of_system ? particle_segments[index].total : particle_pages[index].total;
        }
        uint alive = 0u;
        uint before = sum.alive + sum_before(own.alive, alive);
        if (part < end && of_system) {
            particle_segments[index].alive_before = before;
        } else if (part < end) {
            particle_pages[index].alive_before = before;
        }
        ParticleTotal run = group_total(own);
        sum = total_of_both(sum, ParticleTotal(alive, run.twice_energy, run.top_speed_squared));
    }
    if (gl_LocalInvocationID.x == 0u && of_system) {
        system_states[owner].total = sum;
    } else if (gl_LocalInvocationID.x == 0u) {
        particle_segments[owner].total = sum;
    }
}
