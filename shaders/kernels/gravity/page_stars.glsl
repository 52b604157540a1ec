// The stars of a workgroup's page. The bound chunk of `particle_columns` holds `push.pages` pages.
#include "kernels/particles/pages.glsl"

bool has_stars() {
    return group_index() < push.pages && !is_halted() && particle_pages[own_page()].total.alive != 0u
        && gravitates(particle_systems[particle_pages[own_page()].system - 1u]);
}

ParticleSystem own_system() { return particle_systems[particle_pages[own_page()].system - 1u]; }

// The numbers of the stars in an invocation's two slots. The whole workgroup must call it.
uvec2 own_numbers(ParticleSystem system) {
    uint first = first_stars[particle_pages[own_page()].system - 1u] + page_position(system).y;
    return first + ranks_in_page(is_alive_in(own_slot(0u)), is_alive_in(own_slot(1u)));
}
