// The tables in which mutual gravity is found on the device.
//
// Stars are numbered system by system in the order of their slots, and then comes a number for every body slot.

#include "shared/declare.glsl"
#include "shared/gravity/star.glsl"
#include "shared/gravity/tree.glsl"

// All zeros while the device is halted.
struct StarTotals {
    uint numbers;
    // The numbers that hold stars, and those of them that are particles.
    uint stars;
    uint particles;
    uint extent;
    // The first node of a walk.
    uint first_node;
};

SINGLE(StarTotals, star_totals, SCRATCH)
TABLE(uvec4, star_dispatches, PER_STAR_DISPATCH, SCRATCH)
// By system slot, the number of its first star.
TABLE(uint, first_stars, PER_STAR_SYSTEM, SCRATCH)
TABLE(Star, numbered_stars, PER_STAR, SCRATCH)
// By number, a star's pull.
TABLE(vec4, star_pulls, PER_STAR, SCRATCH)
// In the sorted order: the words of each star's key, the greatest first, and its place in that order.
TABLE(uvec4, star_keys, PER_STAR, SCRATCH)
// In that order too: the first star of each one's group, and how many that has.
TABLE(uvec2, star_groups, PER_STAR, SCRATCH)
// The two nodes on either side of a split after the star s have the indices 2 s and 2 s + 1. So the walk goes on from
// any node at twice its last star, plus one. A node's `link` is to its first child.
TABLE(StarNode, star_nodes, PER_STAR_NODE, SCRATCH)
