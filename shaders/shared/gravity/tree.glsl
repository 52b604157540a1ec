// The tree of mutual gravity (Barnes and Hut, "A hierarchical O(N log N) force-calculation algorithm", 1986).
//
// It is the binary radix tree of the stars' sorted keys, with ties broken by their order, down to leaves of a few
// stars. Each node has the quadrupole of its range, which comes from a pyramid of fixed runs, as the boxes of a BVH do.
//
// A group is a largest subtree of up to GROUP_STARS. All its stars take the same walk, so each one's terms come in the
// same order on any backend. Mere runs of keys would not do as groups, since they can straddle a gap.

#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/device/tree.glsl"
#include "shared/gravity/star.glsl"
#include "shared/math/arithmetic.glsl"

const uint LEAF_STARS = 8u;
const uint GROUP_STARS = 32u;
// Up to this many stars, each pulls each, which keeps their momentum.
const uint FEW_STARS = 1024u;

// Some stars' charge, and its moments about their centre, for each unit of charge.
struct StarMoments {
    vec3 center;
    float charge;
    // The second moments xx, yy, zz, and yz, zx, xy.
    vec3 squares;
    float unused_0;
    vec3 products;
    float unused_1;
    // The corners of their AABB.
    vec3 low;
    float unused_2;
    vec3 high;
    float unused_3;
};

struct StarNode {
    vec3 center;
    float charge;
    // Three times the second moments.
    vec3 squares;
    float half_trace;
    vec3 products;
    // The node is opened within this squared distance of a group.
    float opening;
    uint first;
    uint count;
    // Each backend links the nodes in its own way.
    uint link;
    uint unused;
};

// The stars in the order of their keys, and the pyramid over them.
TABLE(Star, sorted_stars, PER_STAR, SCRATCH)
TABLE(StarMoments, star_pyramid, PER_STAR_CELL, SCRATCH)

// While moments are summed, they are about `origin`, and not yet divided by the charge.
void add_star(inout StarMoments sum, vec3 origin, Star star) {
    vec3 offset = star.position - origin;
    vec3 moment = offset * star.charge;
    sum.center += moment;
    sum.charge += star.charge;
    sum.squares += moment * offset;
    sum.products += moment.yzx * offset.zxy;
    sum.low = exact_min3(sum.low, star.position);
    sum.high = exact_max3(sum.high, star.position);
}

// By the parallel axis theorem.
void add_moments(inout StarMoments sum, vec3 origin, StarMoments part) {
    add_star(sum, origin, Star(part.center, part.charge));
    sum.squares += part.squares * part.charge;
    sum.products += part.products * part.charge;
    sum.low = exact_min3(sum.low, part.low);
    sum.high = exact_max3(sum.high, part.high);
}

// The moments of the sorted stars from `start` up to `stop`, of `stars` in all. It uses the pyramid's first `levels`.
StarMoments moments_of(uint start, uint stop, uint stars, uint levels) {
    vec3 origin = sorted_stars[start].position;
    StarMoments sum;
    sum.low = origin;
    sum.high = origin;
    uint first = start;
    uint end = stop;
    for (uint level = 0u; first < end; level++) {
        uint cells = level_start(stars, level);
        while (first < end && (level == levels || (first | end) % PYRAMID_FAN != 0u)) {
            bool is_front = first % PYRAMID_FAN != 0u;
            uint cell = is_front ? first : end - 1u;
            first += is_front ? 1u : 0u;
            end -= is_front ? 0u : 1u;
            if (level == 0u) {
                add_star(sum, origin, sorted_stars[cell]);
            } else {
                add_moments(sum, origin, star_pyramid[cells + cell]);
            }
        }
        first /= PYRAMID_FAN;
        end /= PYRAMID_FAN;
    }
    float share = reciprocal(sum.charge);
    vec3 shift = flush_to_zero3(sum.center * share, TINY);
    sum.center = origin + shift;
    sum.squares = flush_to_zero3(sum.squares * share - shift * shift, TINY);
    sum.products = flush_to_zero3(sum.products * share - shift.yzx * shift.zxy, TINY);
    return sum;
}

// The cells of a level of the pyramid that are whole. No others are used.
uint whole_cells(uint stars, uint level) { return stars >> (4u * level); }

StarMoments pyramid_cell_of(uint level, uint cell, uint stars) {
    return moments_of(cell << (4u * level), (cell + 1u) << (4u * level), stars, level - 1u);
}

// A node is opened if a group lies within its radius over the opening angle. Softening counts as distance, or a crowd
// at one point would be summed pair by pair.
StarNode star_node_of(uint first, uint count, uint stars, Cosmos cosmos, uint extent) {
    StarMoments moments = moments_of(first, first + count, stars, PYRAMID_LEVELS);
    float radius_squared = squared_length(exact_max3(moments.center - moments.low, moments.high - moments.center));
    float angle = exact_max(cosmos.opening_angle, stars > STARS_AT_ANY_ANGLE ? LEAST_ANGLE_FOR_MANY : 0.0);
    float opening = radius_squared * reciprocal(exact_max(angle * angle, TINY))
        - 0.25 * squared_softening(cosmos.softening, extent);
    vec3 squares = 3.0 * moments.squares;
    return StarNode(
        moments.center, moments.charge, squares, 0.5 * (squares.x + squares.y + squares.z), 3.0 * moments.products,
        count == 1u ? HUGE : opening, first, count, 0u, 0u);
}

// Whether a walk that has taken this many `terms` looks inside a node. `low` and `high` are its group's AABB.
bool opens_node(StarNode node, vec3 low, vec3 high, uint terms) {
    vec3 gap = exact_max3(exact_max3(low - node.center, node.center - high), vec3(0.0));
    return squared_length(gap) < node.opening && terms < MAX_GRAVITY_TERMS;
}

// The pull of a node, to second order in its size. With the softened distance R, the offset n R, and Q three times the
// second moments, it is (charge / R^2) (n + ((5 n.Qn - trace Q) n / 2 - Qn) / R^2).
vec3 pull_of_node(StarNode node, vec3 position, float softening_squared) {
    vec3 offset = node.center - position;
    float inverse = quick_inverse_sqrt(squared_length(offset) + softening_squared);
    float inverse_squared = inverse * inverse;
    vec3 n = offset * inverse;
    vec3 turned_n = node.squares * n + node.products.zxy * n.yzx + node.products.yzx * n.zxy;
    float strength = node.charge * inverse_squared;
    float along = 1.0 + (2.5 * dot3(n, turned_n) - node.half_trace) * inverse_squared;
    return (n * along - turned_n * inverse_squared) * strength;
}
