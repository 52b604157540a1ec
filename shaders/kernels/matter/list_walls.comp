// Lists each particle's walls for a substep, and counts them as touches of their bodies.
#include "kernels/kernel.glsl"
#include "kernels/broad_phase/swept_search.glsl"
#include "kernels/matter/grips.glsl"
#include "kernels/matter/own.glsl"

void main() {
    if (!has_particle()) {
        return;
    }
    MatterPoint point = sorted_points[item_index()];
    ParticleSystem system = particle_systems[system_slot_of(point)];
    Substance own = substance_of(system);
    WallProbe probe = wall_probe_of(point, own, push.tick.substep);
    SweptAabb swept = wall_aabb(probe);
    WallSearch search = begin_wall_search();
    while (wants_wall(search)) {
        try_bounds(search, probe, system);
        SweptSearch colliders_near = swept_search(COLLIDERS_MOVING, false);
        while (!is_over(colliders_near)) {
            uint slot = search_on(swept, colliders_near);
            if (slot != NONE) {
                try_collider_wall(search, probe, slot);
            }
        }
        if (has_found_wall(search)) {
            uint row = search.walls;
            MatterWall wall = take_found_wall(search, own.mass, system.friction);
            wall_lists[list_entry(row)] = wall;
            if (wall.body != NONE) {
                atomicAdd(proxies[wall.body].touches, 1u);
                atomicMax(proxies[wall.body].most_give, floatBitsToUint(wall.give));
            }
            if (is_grain(point)) {
                MatterRecord record = sorted_records[item_index()];
                uint first_grip = first_grip_of(system, record) + GRAIN_CONTACTS;
                uint known_grips = is_newborn(record.excess) ? 0u : MAX_WALLS;
                vec3 stretch = remembered_stretch(first_grip, known_grips, wall.identity);
                contact_lists[list_entry(GRAIN_CONTACTS + row)] = Grip(stretch, wall.identity);
            }
        }
    }
    matter_counts[item_index()] |= packed_counts(MatterCounts(0u, 0u, search.walls));
}
