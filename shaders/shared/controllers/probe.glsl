// How a controller feels for what is around it: by a cast of a rounded shape, or by that shape's deepest overlap.
//
// A backend offers a probe every collider whose fat AABB `probe_aabb` overlaps. Each is tested by itself, and the least
// rank wins, so the order in which they come makes no difference. A shape's core stays clear of what it rests on, so no
// test needs EPA.

#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/convex.glsl"
#include "shared/step/pairs.glsl"

#define ProbeType ENUM
// The search is over.
const ProbeType PROBE_NONE = 0u;
// The first surface below that is no higher than the probe's limits.
const ProbeType PROBE_GROUND = 1u;
// The first surface in any direction, or one that the probe starts in.
const ProbeType PROBE_FEELER = 2u;
// The deepest overlap with what is in a character's way. What is too steep, and too high to step onto, comes first.
const ProbeType PROBE_WALLS = 3u;
// The deepest overlap with anything, and with what is immovable and stands still.
const ProbeType PROBE_ROOM = 4u;
const ProbeType PROBE_SCENERY = 5u;

struct Probe {
    ProbeType kind;
    vec3 center;
    vec4 rotation;
    // A sphere, a capsule, or a disc with a rounded rim, which is a cylinder of no height.
    uint shape;
    vec3 half_extents;
    float radius;
    vec3 direction;
    // How far a cast goes. For an overlap, minus the least depth that counts.
    float reach;
    vec3 up;
    float slope_cosine;
    // The heights above `center` up to which a steep and a walkable surface may be stepped on.
    float steep_limit;
    float walkable_limit;
    // Metres by which a steep surface must be nearer than a walkable one to come first.
    float steep_handicap;
    // A one-way collider holds only what it meets after this distance.
    float one_way_from;
    uint body;
    uint memberships;
    uint partners;
};

struct ProbeHit {
    float rank;
    // How far a cast went, or the gap of an overlap.
    float distance;
    // From the probe's `center`.
    vec3 point;
    // Out of the surface. Zero if the probe's core is inside it.
    vec3 normal;
    uint collider;
    // Counted from one.
    uint triangle;
    // Not zero for a wall that is too high to step onto.
    uint is_high;
};

ProbeHit no_probe_hit() { return ProbeHit(HUGE, HUGE, vec3(0.0), vec3(0.0), NONE, 0u, 0u); }

bool is_cast(Probe probe) { return probe.kind <= PROBE_FEELER; }

bool is_walkable(Probe probe, vec3 normal) { return dot3(normal, probe.up) >= probe.slope_cosine - SLOPE_TOLERANCE; }

SweptAabb probe_aabb(Probe probe) {
    vec3 extents = turned_extents(axes_of(probe.rotation), probe.half_extents) + vec3(probe.radius);
    return swept_aabb(probe.center, extents, probe.direction * probe.reach);
}

// Widens a box to hold a probe's whole path.
void enclose_probe(Probe probe, inout vec3 low, inout vec3 high) {
    vec3 extents = probe_aabb(probe).reach;
    vec3 end = probe.center + probe.direction * probe.reach;
    low = exact_min3(low, exact_min3(probe.center, end) - extents);
    high = exact_max3(high, exact_max3(probe.center, end) + extents);
}

// One search that offers all that the probes in such a box would be offered, whatever their rounding.
SweptAabb aabb_around(vec3 low, vec3 high) {
    return swept_aabb(0.5 * (low + high), 0.51 * (high - low) + 1e-6 * (abs(low) + abs(high)), vec3(0.0));
}
