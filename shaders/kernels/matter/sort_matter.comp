// Moves each particle to its place in its bucket.
#include "kernels/kernel.glsl"
#include "kernels/matter/own.glsl"

void main() {
    if (has_particle()) {
        uvec2 place = bucket_places[item_index()];
        uint index = buckets[place.x].x + place.y;
        sorted_points[index] = matter_points[item_index()];
        sorted_records[index] = matter_records[item_index()];
    }
}
