// Makes a star of each particle that gravitates.
// The bound chunk of `particle_columns` holds `pages` pages, from `first_page` on.
#define ARGUMENTS uint first_page; uint pages;
#include "kernels/kernel.glsl"
#include "kernels/gravity/numbering.glsl"
#include "kernels/gravity/page_stars.glsl"

void main() {
    if (!has_stars()) {
        return;
    }
    ParticleSystem system = own_system();
    uvec2 numbers = own_numbers(system);
    for (uint part = 0u; part < 2u; part++) {
        if (is_alive_in(own_slot(part))) {
            Star star = particle_star(push.tick, system, load_particle(own_slot(part), false));
            number_star(numbers[part], star);
        }
    }
}
