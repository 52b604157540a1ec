// Fits the sorting frame to a fixed number of sampled colliders. Long gaps between samples are
// cut short, so that a far outlier or a second cluster does not crush the rest into one cell.
#include "kernel.glsl"
#include "broad_phase/tree.glsl"

shared vec4 unsorted[SAMPLES];
shared float sorted[4u * SAMPLES];

// Sorts each component over the workgroup by counting the values that precede it.
void sort_components(vec4 value) {
    uint lane = gl_LocalInvocationID.x;
    barrier();
    unsorted[lane] = value;
    barrier();
    uvec4 rank = uvec4(0u);
    for (uint other = 0u; other < SAMPLES; other++) {
        rank += uvec4(other < lane ? lessThanEqual(unsorted[other], value) : lessThan(unsorted[other], value));
    }
    for (uint axis = 0u; axis < 4u; axis++) {
        sorted[axis * SAMPLES + rank[axis]] = value[axis];
    }
    barrier();
}

vec3 sorted_at(uint rank) { return vec3(sorted[rank], sorted[SAMPLES + rank], sorted[2u * SAMPLES + rank]); }

void main() {
    uint lane = gl_LocalInvocationID.x;
    Bounds bounds = next_bounds[member(scrambled(lane + 1u) % leaf_count())];
    sort_components(vec4(0.5 * (bounds.low + bounds.high), greatest_of(bounds.high - bounds.low)));
    float usual_size = sorted[3u * SAMPLES + SAMPLES / 2u];
    vec3 knot = sorted_at(lane);
    vec3 gap = knot - sorted_at(max(lane, 1u) - 1u);

    sort_components(vec4(gap, 0.0));
    float longest_gap = greater(8.0 * greatest_of(sorted_at(3u * SAMPLES / 4u)), 8.0 * usual_size);
    unsorted[lane].xyz = lesser3(gap, vec3(longest_gap));
    barrier();
    vec3 image = vec3(longest_gap);
    for (uint before = 0u; before <= lane; before++) {
        image += unsorted[before].xyz;
    }
    for (uint axis = 0u; axis < 3u; axis++) {
        sorting_frame.knots[axis * SAMPLES + lane] = knot[axis];
        sorting_frame.images[axis * SAMPLES + lane] = image[axis];
    }
    if (lane == SAMPLES - 1u) {
        sorting_frame.longest_gap = longest_gap;
        sorting_frame.scale = 1023.0 * reciprocal(greatest_of(image) + longest_gap);
        sorting_frame.usual_size = usual_size;
    }
}
