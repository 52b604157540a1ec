// Returns the particles of liquids and grains to their pages, if those are in the bound chunk of `particle_columns`.
// That holds `pages` pages, from `first_page` on.
#define ARGUMENTS uint first_page; uint pages;
#include "kernels/kernel.glsl"
#include "kernels/matter/own.glsl"

void main() {
    if (!has_particle()) {
        return;
    }
    MatterPoint point = matter_points[item_index()];
    MatterRecord record = matter_records[item_index()];
    uint slot = particle_slot_of(record);
    uint page = particle_systems[system_slot_of(point)].first_page + slot / PAGE_SLOTS * 2u - push.first_page;
    if (page >= push.pages) {
        return;
    }
    uint first = page * PAGE_FLOATS + slot % PAGE_SLOTS;
    for (uint axis = 0u; axis < 3u; axis++) {
        particle_columns[first + (COLUMN_POSITION + axis) * PAGE_SLOTS] = point.position[axis];
        particle_columns[first + (COLUMN_VELOCITY + axis) * PAGE_SLOTS] = point.velocity[axis];
    }
    particle_columns[first + PAGE_FLOATS + COLUMN_PRESSURE * PAGE_SLOTS] = pressure_of(point);
    particle_columns[first + PAGE_FLOATS + COLUMN_EXCESS * PAGE_SLOTS] = record.excess;
}
