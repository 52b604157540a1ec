// Gives each particle a place in its bucket.
#include "kernels/kernel.glsl"
#include "kernels/matter/own.glsl"

void main() {
    if (has_particle()) {
        uint bucket = bucket_of(cell_of(matter_points[item_index()].position, media[0]), bucket_bits());
        bucket_places[item_index()] = uvec2(bucket, atomicAdd(bucket_counts[bucket], 1u));
    }
    if (item_index() == 0u) {
        matter_totals.allotted = 0u;
    }
}
