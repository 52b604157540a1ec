// Clipping of an incident rectangle to a reference face, and reduction of the result to a manifold of four points.
//
// Coordinates are the reference face's: x and y across it, z above it. Seen from above, the overlap is a convex
// polygon. Each of its corners is where an incident edge starts inside or enters the reference face (4 candidates),
// where one leaves it (4), or a corner of the reference face under the incident one (4). Every candidate has a fixed
// place in an array, so that all lanes do the same work.

#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/shape/mesh.glsl"

const int CANDIDATES = 12;

struct Rectangle {
    vec3 center;
    vec3 half_side_u;
    vec3 half_side_v;
};

// A candidate that is no corner has a height of HUGE.
struct Candidates {
    vec3 at[CANDIDATES];
};

struct Corners {
    vec3 at[4];
    uint count;
};

// `point`, with a height of HUGE unless it exists.
vec3 candidate(vec3 point, bool exists) { return vec3(point.xy, exists ? point.z : HUGE); }

// Liang and Barsky's clipping of the edge start + t along, for t from 0 to 1. Between each pair of the reference face's
// sides lies an interval of t, and the clipped edge is their intersection. An end that is not cut off is left out,
// since it is the next edge's start.
void clip_edge(vec3 start, vec3 along, vec2 inverse_along, vec2 low, vec2 high, out vec3 entry, out vec3 exit) {
    vec2 at_low = (low - start.xy) * inverse_along;
    vec2 at_high = (high - start.xy) * inverse_along;
    float first = exact_max(exact_max(exact_min(at_low.x, at_high.x), exact_min(at_low.y, at_high.y)), 0.0);
    float last = exact_min(exact_min(exact_max(at_low.x, at_high.x), exact_max(at_low.y, at_high.y)), 1.0);
    entry = candidate(start + along * exact_min(first, 1.0), first <= last);
    exit = candidate(start + along * exact_max(last, 0.0), first < last && last < 1.0);
}

// The point of `face` above a corner of the reference face. Cramer's rule solves offset = u half_side_u + v half_side_v
// in x and y, and the point exists if |u| and |v| are at most 1.
vec3 above_corner(Rectangle face, float inverse_area, vec2 corner) {
    vec2 offset = corner - face.center.xy;
    float u = (offset.x * face.half_side_v.y - offset.y * face.half_side_v.x) * inverse_area;
    float v = (offset.y * face.half_side_u.x - offset.x * face.half_side_u.y) * inverse_area;
    float height = face.center.z + u * face.half_side_u.z + v * face.half_side_v.z;
    return candidate(vec3(corner, height), exact_max(abs(u), abs(v)) <= 1.0);
}

// The candidates for the overlap of `face` with the reference face, which spans `low` to `high`.
Candidates clip_face(Rectangle face, vec2 low, vec2 high) {
    vec3 u = 2.0 * face.half_side_u;
    vec3 v = 2.0 * face.half_side_v;
    vec2 inverse_u = vec2(signed_reciprocal(u.x), signed_reciprocal(u.y));
    vec2 inverse_v = vec2(signed_reciprocal(v.x), signed_reciprocal(v.y));
    vec3 diagonal = face.half_side_u + face.half_side_v;
    vec3 other_diagonal = face.half_side_u - face.half_side_v;

    Candidates found;
    clip_edge(face.center - diagonal, u, inverse_u, low, high, found.at[0], found.at[1]);
    clip_edge(face.center + other_diagonal, v, inverse_v, low, high, found.at[2], found.at[3]);
    clip_edge(face.center + diagonal, -u, -inverse_u, low, high, found.at[4], found.at[5]);
    clip_edge(face.center - other_diagonal, -v, -inverse_v, low, high, found.at[6], found.at[7]);

    float inverse_area = signed_reciprocal(0.25 * (u.x * v.y - u.y * v.x));
    found.at[8] = above_corner(face, inverse_area, low);
    found.at[9] = above_corner(face, inverse_area, vec2(high.x, low.y));
    found.at[10] = above_corner(face, inverse_area, high);
    found.at[11] = above_corner(face, inverse_area, vec2(low.x, high.y));
    return found;
}

// Twice the signed area of a triangle, seen from above.
float signed_area(vec3 a, vec3 b, vec3 c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

void keep_best(inout vec3 best, inout float best_score, vec3 point, float score) {
    if (point.z < HUGE && score > best_score) {
        best = point;
        best_score = score;
    }
}

// Manifold reduction: keeps the deepest point, the one farthest from it, and the two that add the most area. Points
// within `tolerance` of the others are left out, as are those higher than `margin`. There are none unless one is within
// the contact margin.
//
// A point that is left out sinks in for free, so an exchange hands the bodies the energy of that overlap, and a stack
// would sway for ever. To keep the choice the same while it sways, overlaps within `slop` of the deepest count as
// equal, and `lean` picks an outer corner among them. Then a point that overlaps is preferred to one that is apart.
Corners reduce_manifold(Candidates found, vec2 lean, float slop, float tolerance, float margin) {
    float lowest = HUGE;
    uint present = 0u;
    float weights[CANDIDATES];
    for (int i = 0; i < CANDIDATES; i++) {
        found.at[i] = candidate(found.at[i], found.at[i].z < margin);
        lowest = exact_min(lowest, found.at[i].z);
        present += found.at[i].z < HUGE ? 1u : 0u;
        weights[i] = found.at[i].z < 0.0 ? OVERLAP_WEIGHT : 1.0;
    }

    float level = present > 4u ? exact_min(lowest + slop, exact_max(lowest, 0.0)) : lowest;
    vec3 first = vec3(0.0);
    float best = -HUGE;
    for (int i = 0; i < CANDIDATES; i++) {
        vec3 point = found.at[i];
        keep_best(first, best, point, (lean.x * point.x + lean.y * point.y) - exact_max(point.z, level));
    }

    vec3 second = first;
    best = 0.0;
    for (int i = 0; i < CANDIDATES; i++) {
        vec2 offset = (found.at[i].xy - first.xy) * weights[i];
        keep_best(second, best, found.at[i], offset.x * offset.x + offset.y * offset.y);
    }

    vec3 third = first;
    best = 0.0;
    for (int i = 0; i < CANDIDATES; i++) {
        keep_best(third, best, found.at[i], abs(signed_area(first, second, found.at[i])) * weights[i]);
    }

    vec3 fourth = first;
    best = 0.0;
    float area = signed_area(first, second, third);
    float outward = -sign_of(area);
    for (int i = 0; i < CANDIDATES; i++) {
        vec3 point = found.at[i];
        vec3 areas = vec3(
            signed_area(first, second, point), signed_area(second, third, point), signed_area(third, first, point));
        keep_best(fourth, best, point, max_component(areas * outward) * weights[i]);
    }

    vec2 span = second.xy - first.xy;
    float span_squared = span.x * span.x + span.y * span.y;
    float least_area = tolerance * exact_sqrt(span_squared);
    uint count = best > least_area * (fourth.z < 0.0 ? OVERLAP_WEIGHT : 1.0) ? 4u : 3u;
    count = abs(area) > least_area ? count : 2u;
    count = span_squared > tolerance * tolerance ? count : 1u;
    count = lowest < SPECULATIVE_DISTANCE ? count : 0u;
    return Corners(vec3[4](first, second, third, fourth), count);
}

// The `lean` for a frame whose axes do not change with the reference face: too slight to outweigh FEATURE_BIAS.
vec2 usual_lean() { return vec2(0.25, 0.175) * FEATURE_BIAS; }
