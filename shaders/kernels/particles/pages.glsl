// A workgroup's page. Each invocation has two of its slots, GROUP_SIZE apart.
// `particle_columns` holds one chunk: `push.pages` pages, from `push.first_page` on.

#include "kernels/common/scan.glsl"

uint own_page() { return push.first_page + group_index(); }
uint own_slot(uint part) { return part * GROUP_SIZE + gl_LocalInvocationID.x; }

// The index in `particle_columns` of one component of a slot of the workgroup's page.
uint column_index(uint column, uint slot) { return (group_index() * PAGE_COLUMNS + column) * PAGE_SLOTS + slot; }

bool is_alive_in(uint slot) { return is_alive(particle_columns[column_index(COLUMN_LIFE, slot)]); }

vec3 load3(uint column, uint slot) {
    return vec3(
        particle_columns[column_index(column, slot)], particle_columns[column_index(column + 1u, slot)],
        particle_columns[column_index(column + 2u, slot)]);
}

void store3(uint column, uint slot, vec3 value) {
    for (uint axis = 0u; axis < 3u; axis++) {
        particle_columns[column_index(column + axis, slot)] = value[axis];
    }
}

Particle load_particle(uint slot, bool flake) {
    Particle particle = Particle(
        load3(COLUMN_POSITION, slot), particle_columns[column_index(COLUMN_RADIUS, slot)],
        load3(COLUMN_VELOCITY, slot), particle_columns[column_index(COLUMN_MASS, slot)],
        vec4(0.0, 0.0, 0.0, 1.0), vec3(0.0), particle_columns[column_index(COLUMN_LIFE, slot)]);
    if (flake) {
        particle.rotation = vec4(
            load3(PAGE_COLUMNS + COLUMN_ROTATION, slot),
            particle_columns[column_index(PAGE_COLUMNS + COLUMN_ROTATION + 3u, slot)]);
        particle.spin = load3(PAGE_COLUMNS + COLUMN_SPIN, slot);
    }
    return particle;
}

// The page's index among its system's, and the number of living particles in the pages before it.
uvec2 page_position(ParticleSystem system) {
    uint index = (own_page() - system.first_page) / page_stride(system);
    uint before_segment = particle_segments[system.first_segment + index / PAGES_PER_SEGMENT].alive_before;
    return uvec2(index, before_segment + particle_pages[own_page()].alive_before);
}

// For each of an invocation's slots, how many marked ones of the page come before it.
uvec2 ranks_in_page(bool first_marked, bool second_marked) {
    uint total = 0u;
    uint before = sum_before(uint(first_marked) | uint(second_marked) << 16u, total);
    return uvec2(before & 0xFFFFu, (before >> 16u) + (total & 0xFFFFu));
}
