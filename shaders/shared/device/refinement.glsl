// Finding the strained islands on a device, and listing them for a workgroup each. Only a world with joints, or with
// uneven masses, has room for these tables.

#include "shared/declare.glsl"

// The passes that find them, between any two of which all invocations must meet.
#define StrainPass ENUM
// Each constraint tells its bodies its demand, which each body then meets. Unless one is strained, that is all.
const StrainPass STRAIN_MEASURE = 0u;
const StrainPass STRAIN_MEET = 1u;
const StrainPass STRAIN_LINK = 2u;
const StrainPass STRAIN_COUNT = 3u;
const StrainPass STRAIN_ALLOT = 4u;
const StrainPass STRAIN_LIST = 5u;
const uint STRAIN_PASSES = 6u;

struct StrainTally {
    // The body's own, which is zero between steps.
    uint demand;
    // The rest is of the island that it is the root of. Counting stops once that is too large.
    uint strain;
    uint constraints;
    uint bodies;
    // Where its next row and its next body go in `refined_lists`.
    uint row_cursor;
    uint body_cursor;
};

coherent TABLE(StrainTally, strain_tallies, PER_STRAINED_BODY, ZEROED)

// An island's lists are its rows, each with its colour below it, and then its bodies.
struct RefinedIsland {
    uint strain;
    uint first;
    uint constraints;
    uint bodies;
};

const uint REFINED_ISLAND_WORDS = 4u;
const uint ROW_COLOUR_BITS = 5u;

// Room for a RefinedIsland for each body, and then their lists. One table holds both, since the kernel that reads them
// has no buffer to spare.
TABLE(uint, refined_lists, PER_REFINED_WORD, SCRATCH)
