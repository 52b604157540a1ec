// Fits the Morton frame to a fixed number of sampled items, in one workgroup. Long gaps between samples are cut short,
// so that a far outlier or a second cluster does not crush the rest into one cell.
// `count_word` is the index in `item_counts` of the number of items.
#define ARGUMENTS uint count_word;
#include "kernels/kernel.glsl"
#include "kernels/common/tree/building.glsl"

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
    Aabb aabb = item_aabbs[tree_items[hash(lane + 1u) % leaf_count()]];
    sort_components(vec4(0.5 * (aabb.low + aabb.high), max_component(aabb.high - aabb.low)));
    float usual_size = sorted[3u * SAMPLES + SAMPLES / 2u];
    vec3 knot = sorted_at(lane);
    vec3 gap = knot - sorted_at(max(lane, 1u) - 1u);

    sort_components(vec4(gap, 0.0));
    float longest_gap = exact_max(8.0 * max_component(sorted_at(3u * SAMPLES / 4u)), 8.0 * usual_size);
    unsorted[lane].xyz = exact_min3(gap, vec3(longest_gap));
    barrier();
    vec3 image = vec3(longest_gap);
    for (uint before = 0u; before <= lane; before++) {
        image += unsorted[before].xyz;
    }
    for (uint axis = 0u; axis < 3u; axis++) {
        morton_frame.knots[axis * SAMPLES + lane] = knot[axis];
        morton_frame.images[axis * SAMPLES + lane] = image[axis];
    }
    if (lane == SAMPLES - 1u) {
        morton_frame.longest_gap = longest_gap;
        morton_frame.scale = 1023.0 * reciprocal(max_component(image) + longest_gap);
        morton_frame.usual_size = usual_size;
    }
}
