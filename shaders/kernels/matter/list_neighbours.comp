// Lists each particle's neighbours for a substep, and readies it for the first fine step.
#include "kernels/kernel.glsl"
#include "kernels/matter/grips.glsl"
#include "kernels/matter/search.glsl"

void main() {
    if (!has_particle()) {
        return;
    }
    GridSearch search = grid_search();
    bool is_jammed = search.cells == CELLS_AROUND;
    MatterPoint point = search.point;
    MatterRecord record = sorted_records[item_index()];
    Substance own = substance_at(point);
    MatterCounts counts = MatterCounts(0u, 0u, 0u);
    uint first_grip = 0u;
    if (is_grain(point)) {
        first_grip = first_grip_of(particle_systems[system_slot_of(point)], record);
    }
    uint known_grips = is_newborn(record.excess) ? 0u : GRAIN_CONTACTS;
    float nearest = is_jammed ? 0.0 : 1.0;
    for (Neighbour found = next_neighbour(search); found.index != NONE; found = next_neighbour(search)) {
        if (found.is_contact) {
            if (counts.contacts < GRAIN_CONTACTS) {
                vec3 stretch = remembered_stretch(first_grip, known_grips, sorted_records[found.index].identity);
                contact_lists[list_entry(counts.contacts)] = Grip(stretch, found.index);
            }
            counts.contacts += 1u;
            Substance other = substance_at(sorted_points[found.index]);
            nearest = exact_min(nearest, nearness_of(found.squared_distance, own, other));
        } else {
            if (counts.neighbours < LISTED_NEIGHBOURS) {
                neighbour_lists[list_entry(counts.neighbours)] = found.index;
            }
            counts.neighbours += 1u;
        }
    }
    begin_matter(point, record, own, push.tick, own_pace(), is_jammed);
    size_grain(point, record, push.tick, counts.contacts, nearest);
    matter_points[item_index()] = point;
    matter_records[item_index()] = record;
    matter_counts[item_index()] = packed_counts(counts);
}
