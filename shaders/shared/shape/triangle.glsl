// The geometry of one triangle or segment.

#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"

vec3 triangle_normal(Axes corners) { return unit_or_zero(cross3(corners.y - corners.x, corners.z - corners.x)); }

// As `triangle_normal`, but from the two shorter edges, so that it holds for a long needle.
vec3 sliver_normal(Axes corners) {
    Axes edges = Axes(corners.y - corners.x, corners.z - corners.y, corners.x - corners.z);
    vec3 squares = vec3(squared_length(edges.x), squared_length(edges.y), squared_length(edges.z));
    bool first_longest = squares.x > exact_max(squares.y, squares.z);
    bool second_longest = !first_longest && squares.y > squares.z;
    return unit_or_zero(cross3(
        first_longest ? edges.y : second_longest ? edges.z : edges.x,
        first_longest ? edges.z : second_longest ? edges.x : edges.y));
}

// Twice the signed area that a point's projection along `front` makes with the edge from each corner.
vec3 edge_areas(Axes corners, vec3 front, vec3 point) {
    return vec3(
        dot3(front, cross3(corners.y - corners.x, point - corners.x)),
        dot3(front, cross3(corners.z - corners.y, point - corners.y)),
        dot3(front, cross3(corners.x - corners.z, point - corners.z)));
}

// Whether a point projects along `front` into a triangle.
bool lies_over(Axes corners, vec3 front, vec3 point) { return min_component(edge_areas(corners, front, point)) >= 0.0; }

// The barycentric coordinates of a segment's point nearest to the origin.
vec2 segment_barycentrics(vec3 a, vec3 b) {
    float along = clamped(-dot3(a, b - a) * reciprocal(dot3(b - a, b - a)), 0.0, 1.0);
    return vec2(1.0 - along, along);
}

// Twice the signed area that the origin's projection along a triangle's `normal` makes with each edge. If all three are
// positive it lies inside, and they are its barycentric coordinates up to scale.
vec3 origin_areas(Axes corners, vec3 normal) {
    return vec3(
        dot3(normal, cross3(corners.y, corners.z - corners.y)), dot3(normal, cross3(corners.z, corners.x - corners.z)),
        dot3(normal, cross3(corners.x, corners.y - corners.x)));
}

// The barycentric coordinates of a triangle's point nearest to the origin.
vec3 triangle_barycentrics(Axes corners) {
    vec3 areas = origin_areas(corners, triangle_normal(corners));
    if (min_component(areas) > LEAST_DIVISOR) {
        return areas * reciprocal(areas.x + areas.y + areas.z);
    }
    vec3 first = vec3(segment_barycentrics(corners.x, corners.y), 0.0);
    vec3 second = vec3(0.0, segment_barycentrics(corners.y, corners.z));
    vec3 third = vec3(segment_barycentrics(corners.x, corners.z), 0.0).xzy;
    vec3 squares = flush_to_zero3(
        vec3(
            squared_length(from_axes(corners, first)), squared_length(from_axes(corners, second)),
            squared_length(from_axes(corners, third))),
        LEAST_DIVISOR);
    return squares.x < exact_min(squares.y, squares.z) ? first : squares.y < squares.z ? second : third;
}

// A triangle that is the same within `reach` of its point nearest to the origin, with any edge that lies farther moved
// in to there. A small body's distances would be lost to rounding beside a large triangle's.
//
// A barycentric coordinate is the distance from the opposite edge, times that edge's length over twice the area. So
// each edge moves in to where its coordinate is that of the nearest point less `reach` in those units.
Axes trimmed_triangle(Axes corners, float reach) {
    vec3 squares = vec3(
        squared_length(corners.z - corners.y), squared_length(corners.x - corners.z),
        squared_length(corners.y - corners.x));
    if (max_component(squares) < 16.0 * reach * reach) {
        return corners;
    }
    vec3 twice_area = cross3(corners.y - corners.x, corners.z - corners.x);
    float reach_per_area = reach * exact_inverse_sqrt(squared_length(twice_area));
    vec3 lengths = vec3(exact_sqrt(squares.x), exact_sqrt(squares.y), exact_sqrt(squares.z));
    vec3 cuts = exact_max3(triangle_barycentrics(corners) - lengths * reach_per_area, vec3(0.0));
    float scale = 1.0 - (cuts.x + cuts.y + cuts.z);
    vec3 shift = from_axes(corners, cuts);
    return Axes(shift + corners.x * scale, shift + corners.y * scale, shift + corners.z * scale);
}
