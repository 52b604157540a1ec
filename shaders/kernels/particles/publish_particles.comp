// Writes each system's living particles side by side to the draw buffer, in the renderer's layout.
// The bound chunk of `particle_columns` holds `pages` pages, from `first_page` on.
#define ARGUMENTS uint first_page; uint pages;
#include "kernels/kernel.glsl"
#include "kernels/particles/pages.glsl"

void main() {
    if (group_index() >= push.pages || particle_pages[own_page()].total.alive == 0u) {
        return;
    }
    ParticleSystem system = particle_systems[particle_pages[own_page()].system - 1u];
    bool flake = has_bits(system.flags, PARTICLES_FLAKES);
    Particle particles[2] = Particle[2](load_particle(own_slot(0u), flake), load_particle(own_slot(1u), flake));
    uvec2 position = page_position(system);
    uvec2 ranks = ranks_in_page(is_alive(particles[0].life), is_alive(particles[1].life));
    uvec2 places = system.first_page * PAGE_SLOTS + position.y + ranks;
    for (uint part = 0u; part < 2u; part++) {
        if (is_alive(particles[part].life)) {
            float lifetime = particle_columns[column_index(COLUMN_LIFETIME, own_slot(part))];
            uint slot_in_system = position.x * PAGE_SLOTS + own_slot(part);
            uint heat_index = column_index(PAGE_COLUMNS + COLUMN_HEAT, own_slot(part));
            float heat = has_bits(system.flags, PARTICLES_HOT) ? particle_columns[heat_index] : 0.0;
            drawn_particles[places[part]] = drawn_particle(particles[part], lifetime, heat, slot_in_system);
        }
    }
}
