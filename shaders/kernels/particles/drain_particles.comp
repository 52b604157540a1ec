// A workgroup for each of `count` drained pages removes its particles, and totals the rest, if the page is in the bound
// chunk of `particle_columns`. That holds `pages` pages, from `first_page` on.
#define ARGUMENTS uint first_page; uint pages; uint count;
#include "kernels/kernel.glsl"
#include "kernels/particles/totals.glsl"

void main() {
    if (group_index() >= push.count || is_halted()) {
        return;
    }
    ParticleSystem system = particle_systems[drained_pages[group_index()].system];
    uint page = system.first_page + drained_pages[group_index()].page * page_stride(system);
    if (page - push.first_page >= push.pages) {
        return;
    }
    ParticleTotal total;
    for (uint slot = gl_LocalInvocationID.x; slot < PAGE_SLOTS; slot += GROUP_SIZE) {
        uint first = (page - push.first_page) * PAGE_FLOATS + slot;
        if (has_bits(drained_pages[group_index()].slots[slot / 32u], 1u << (slot % 32u))) {
            particle_columns[first + COLUMN_LIFE * PAGE_SLOTS] = 0.0;
        }
        Particle particle;
        particle.life = particle_columns[first + COLUMN_LIFE * PAGE_SLOTS];
        particle.mass = particle_columns[first + COLUMN_MASS * PAGE_SLOTS];
        for (uint axis = 0u; axis < 3u; axis++) {
            particle.velocity[axis] = particle_columns[first + (COLUMN_VELOCITY + axis) * PAGE_SLOTS];
        }
        vec2 motion = particle_motion(particle);
        total = total_of_both(total, ParticleTotal(uint(is_alive(particle.life)), motion.x, motion.y));
    }
    total = group_total(total);
    if (gl_LocalInvocationID.x == 0u) {
        particle_pages[page].total = total;
    }
}
