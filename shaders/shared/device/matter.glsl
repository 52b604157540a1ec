// The tables in which liquids and grains take a step on the device. Their particles leave their pages for it, and are
// sorted by bucket in each substep. Lists lie row by row: a particle's entry in each is a row's length after the last.

#include "shared/declare.glsl"
#include "shared/matter/grain.glsl"
#include "shared/matter/matter.glsl"
#include "shared/matter/wall.glsl"

// A particle with more neighbours than this searches the grid again in each pass.
const uint LISTED_NEIGHBOURS = 64u;

struct MatterTotals {
    // Zero while the device is halted, so that no kernel does anything.
    uint particles;
    // The places that buckets have been given so far.
    uint allotted;
};

SINGLE(MatterTotals, matter_totals, SCRATCH)
// A fine step takes the points to `pressed_points`, and back.
TABLE(MatterPoint, matter_points, PER_MATTER, SCRATCH)
TABLE(MatterPoint, pressed_points, PER_MATTER, SCRATCH)
TABLE(MatterRecord, matter_records, PER_MATTER, SCRATCH)
// See `tension_of`. Only a liquid with surface tension writes these.
TABLE(vec4, tensions, PER_MATTER, SCRATCH)
// As the substep found them.
TABLE(MatterPoint, sorted_points, PER_MATTER, SCRATCH)
TABLE(MatterRecord, sorted_records, PER_MATTER, SCRATCH)
// Each particle's bucket, and its place in that.
TABLE(uvec2, bucket_places, PER_MATTER, SCRATCH)
TABLE(uint, bucket_counts, PER_BUCKET, ZEROED)
// Each bucket's first particle, and how many it has.
TABLE(uvec2, buckets, PER_BUCKET, SCRATCH)
// Packed, since every pass reads them; see `MatterCounts`.
TABLE(uint, matter_counts, PER_MATTER, SCRATCH)
TABLE(uint, neighbour_lists, PER_NEIGHBOUR, SCRATCH)
TABLE(MatterWall, wall_lists, PER_WALL, SCRATCH)
// GRIPS_PER_GRAIN rows. A grain's `partner` is here its place in the sorted order.
TABLE(Grip, contact_lists, PER_GRAIN_CONTACT, SCRATCH)
