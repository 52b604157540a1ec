// Lists the living particles of liquids and grains, in any order.
// The bound chunk of `particle_columns` holds `pages` pages, from `first_page` on.
#define ARGUMENTS uint first_page; uint pages;
#include "kernels/kernel.glsl"
#include "kernels/common/append.glsl"
#include "kernels/particles/pages.glsl"

void main() {
    if (group_index() >= push.pages || is_halted() || particle_pages[own_page()].total.alive == 0u) {
        return;
    }
    uint system_slot = particle_pages[own_page()].system - 1u;
    ParticleSystem system = particle_systems[system_slot];
    if (!is_matter(system)) {
        return;
    }
    uint first_slot = (own_page() - system.first_page) / page_stride(system) * PAGE_SLOTS;
    uint index;
    APPEND(matter_totals.particles, uint(is_alive_in(own_slot(0u))) + uint(is_alive_in(own_slot(1u))), index);
    for (uint part = 0u; part < 2u; part++) {
        uint slot = own_slot(part);
        if (is_alive_in(slot)) {
            Particle particle = load_particle(slot, false);
            float pressure = particle_columns[column_index(PAGE_COLUMNS + COLUMN_PRESSURE, slot)];
            float excess = particle_columns[column_index(PAGE_COLUMNS + COLUMN_EXCESS, slot)];
            float phase = system_states[system_slot].phase;
            matter_points[index] = matter_point_of(system, system_slot, particle);
            matter_records[index] =
                matter_record_of(push.tick, system, phase, particle, first_slot + slot, pressure, excess);
            index += 1u;
        }
    }
}
