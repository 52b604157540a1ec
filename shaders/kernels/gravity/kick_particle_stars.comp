// Gives each particle that gravitates its pull for the step.
// The bound chunk of `particle_columns` holds `pages` pages, from `first_page` on.
#define ARGUMENTS uint first_page; uint pages;
#include "kernels/kernel.glsl"
#include "kernels/gravity/page_stars.glsl"

void main() {
    if (!has_stars()) {
        return;
    }
    ParticleSystem system = own_system();
    uvec2 numbers = own_numbers(system);
    for (uint part = 0u; part < 2u; part++) {
        uint slot = own_slot(part);
        if (is_alive_in(slot)) {
            Particle particle = load_particle(slot, false);
            kick_particle(particle, push.tick, system, star_pulls[numbers[part]].xyz);
            store3(COLUMN_POSITION, slot, particle.position);
            store3(COLUMN_VELOCITY, slot, particle.velocity);
        }
    }
}
