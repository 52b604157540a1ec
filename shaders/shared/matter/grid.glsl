// The grid in which matter finds its neighbours.
//
// A cell is as wide as the longest reach, so a particle's neighbours lie in the 27 cells around it. Cells are hashed
// into a power of two of buckets, so the grid has no bounds. Cells that follow each other along X have buckets that do.
//
// A bucket that holds several times what fits in a cell is crowded. For that substep its particles neither have
// neighbours nor are any, and are jammed. That bounds every search, and is the same in any order.

#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/matter/matter.glsl"

// With fewer, two of a particle's 27 cells could share a bucket.
const uint MIN_BUCKET_BITS = 10u;

// The logarithm of the number of buckets, which is from two to four for each particle.
uint bucket_bits_for(uint particles) {
    uint bits = (floatBitsToUint(float(particles)) >> 23u) - 125u;
    return particles < 1u << (MIN_BUCKET_BITS - 1u) ? MIN_BUCKET_BITS : bits;
}

uint cell_on_axis(float scaled) {
    uint whole = uint(exact_min(abs(scaled), 2e9));
    return scaled < 0.0 ? ~whole : whole;
}

uvec3 cell_of(vec3 position, Medium medium) {
    vec3 scaled = position * medium.inverse_cell_size;
    return uvec3(cell_on_axis(scaled.x), cell_on_axis(scaled.y), cell_on_axis(scaled.z));
}

// The multipliers are those of the R2 sequence (Martin Roberts, 2018), which spreads the rows evenly.
uint bucket_of(uvec3 cell, uint bits) {
    uint row = (cell.y * 0xC13FA9A9u + cell.z * 0x91E10DA5u) >> (32u - bits);
    return (row + cell.x) & ((1u << bits) - 1u);
}

// Two particles are neighbours if the square of their distance is below this.
float squared_reach(float spacing_a, float spacing_b, bool are_grains) {
    float reach = (spacing_a + spacing_b) * (are_grains ? 0.5 * GRAIN_REACH : 0.5 * LIQUID_REACH);
    return reach * reach;
}
