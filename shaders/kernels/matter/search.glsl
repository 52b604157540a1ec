// A particle's search for its neighbours, in the grid and at the positions that the substep began with.
#include "kernels/matter/own.glsl"

const uint CELLS_AROUND = 27u;

struct GridSearch {
    MatterPoint point;
    uvec3 cell;
    float spacing;
    // How many of the cells around it have been begun, and what is left of the last.
    uint cells;
    uint next;
    uint end;
};

struct Neighbour {
    // NONE if there are no more.
    uint index;
    bool is_contact;
    float squared_distance;
};

bool is_crowded(uvec2 bucket) { return bucket.y > media[0].crowd; }

GridSearch grid_search() {
    MatterPoint point = sorted_points[item_index()];
    uvec3 cell = cell_of(point.position, media[0]);
    uint cells = is_crowded(buckets[bucket_of(cell, bucket_bits())]) ? CELLS_AROUND : 0u;
    return GridSearch(point, cell, substance_at(point).spacing, cells, 0u, 0u);
}

Neighbour next_neighbour(inout GridSearch search) {
    Neighbour found = Neighbour(NONE, false, 0.0);
    while (found.index == NONE && (search.next < search.end || search.cells < CELLS_AROUND)) {
        if (search.next == search.end) {
            uvec3 step = uvec3(search.cells % 3u, search.cells / 3u % 3u, search.cells / 9u);
            uvec2 bucket = buckets[bucket_of(search.cell + step - 1u, bucket_bits())];
            search.cells += 1u;
            search.next = bucket.x;
            search.end = bucket.x + (is_crowded(bucket) ? 0u : bucket.y);
        } else {
            uint index = search.next++;
            MatterPoint other = sorted_points[index];
            bool is_contact = is_grain(search.point) && is_grain(other);
            float squared = squared_length(search.point.position - other.position);
            bool is_near = squared < squared_reach(search.spacing, substance_at(other).spacing, is_contact);
            found = Neighbour(is_near && index != item_index() ? index : NONE, is_contact, squared);
        }
    }
    return found;
}

// The next contact, or the next neighbour that is none.
uint next_of_kind(inout GridSearch search, bool is_contact) {
    Neighbour found = next_neighbour(search);
    while (found.index != NONE && found.is_contact != is_contact) {
        found = next_neighbour(search);
    }
    return found.index;
}

// Runs `statement` with each of a particle's `count` neighbours of a liquid as `other`.
#define FOR_EACH_NEIGHBOUR(count, statement) { \
    if (count <= LISTED_NEIGHBOURS) { \
        for (uint row = 0u; row < count; row++) { uint other = neighbour_lists[list_entry(row)]; statement; } \
    } else { \
        GridSearch search = grid_search(); \
        while (true) { \
            uint other = next_of_kind(search, false); \
            if (other == NONE) { break; } \
            statement; \
        } \
    } \
}
