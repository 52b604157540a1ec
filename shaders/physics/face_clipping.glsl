// Where a rectangular face lies over another, reduced to four points.
//
// Coordinates are the reference face's: x and y across it, z above it. Every possible corner of the
// overlap has a fixed place in an array, so that all lanes do the same work.

const int CANDIDATES = 12;

struct Rectangle {
    vec3 center;
    vec3 half_side_u;
    vec3 half_side_v;
};

// A candidate that is no corner, or is too far above the face, has a height of HUGE.
struct Candidates {
    vec3 at[CANDIDATES];
};

struct Corners {
    vec3 at[4];
    uint count;
};

vec3 candidate(vec3 point, bool exists) {
    return vec3(point.xy, exists && point.z < CONTACT_MARGIN ? point.z : HUGE);
}

// Liang and Barsky's clipping of one edge. An end that is not cut off is the next edge's start.
void clip_edge(vec3 start, vec3 along, vec2 rate, vec2 low, vec2 high, out vec3 entry, out vec3 exit) {
    vec2 at_low = (low - start.xy) * rate;
    vec2 at_high = (high - start.xy) * rate;
    float first = greater(greater(lesser(at_low.x, at_high.x), lesser(at_low.y, at_high.y)), 0.0);
    float last = lesser(lesser(greater(at_low.x, at_high.x), greater(at_low.y, at_high.y)), 1.0);
    entry = candidate(start + along * lesser(first, 1.0), first <= last);
    exit = candidate(start + along * greater(last, 0.0), first < last && last < 1.0);
}

// The point of `face` above a corner of the reference face.
vec3 above_corner(Rectangle face, float inverse_area, vec2 corner) {
    vec2 offset = corner - face.center.xy;
    float u = (offset.x * face.half_side_v.y - offset.y * face.half_side_v.x) * inverse_area;
    float v = (offset.y * face.half_side_u.x - offset.x * face.half_side_u.y) * inverse_area;
    float height = face.center.z + u * face.half_side_u.z + v * face.half_side_v.z;
    return candidate(vec3(corner, height), greater(abs(u), abs(v)) <= 1.0);
}

Candidates clip_face(Rectangle face, vec2 low, vec2 high) {
    vec3 u = 2.0 * face.half_side_u;
    vec3 v = 2.0 * face.half_side_v;
    vec2 rate_u = vec2(signed_reciprocal(u.x), signed_reciprocal(u.y));
    vec2 rate_v = vec2(signed_reciprocal(v.x), signed_reciprocal(v.y));
    vec3 diagonal = face.half_side_u + face.half_side_v;
    vec3 other_diagonal = face.half_side_u - face.half_side_v;

    Candidates found;
    clip_edge(face.center - diagonal, u, rate_u, low, high, found.at[0], found.at[1]);
    clip_edge(face.center + other_diagonal, v, rate_v, low, high, found.at[2], found.at[3]);
    clip_edge(face.center + diagonal, -u, -rate_u, low, high, found.at[4], found.at[5]);
    clip_edge(face.center - other_diagonal, -v, -rate_v, low, high, found.at[6], found.at[7]);

    float inverse_area = signed_reciprocal(0.25 * (u.x * v.y - u.y * v.x));
    found.at[8] = above_corner(face, inverse_area, low);
    found.at[9] = above_corner(face, inverse_area, vec2(high.x, low.y));
    found.at[10] = above_corner(face, inverse_area, high);
    found.at[11] = above_corner(face, inverse_area, vec2(low.x, high.y));
    return found;
}

// Twice the signed area of a triangle, seen from above.
float swept_area(vec3 a, vec3 b, vec3 c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

void keep_best(inout vec3 best, inout float best_score, vec3 point, float score) {
    if (point.z < HUGE && score > best_score) {
        best = point;
        best_score = score;
    }
}

// The deepest point, the one farthest from it, and the two that add the most area. `lean` favours
// an outer corner among equally deep points; points within `tolerance` of the rest are left out.
Corners widest_corners(Candidates found, float lean, float tolerance) {
    vec3 first = vec3(0.0);
    float depth = -HUGE;
    for (int i = 0; i < CANDIDATES; i++) {
        vec3 point = found.at[i];
        keep_best(first, depth, point, lean * (point.x + 0.7 * point.y) - point.z);
    }

    vec3 second = first;
    float span_squared = 0.0;
    for (int i = 0; i < CANDIDATES; i++) {
        vec2 gap = found.at[i].xy - first.xy;
        keep_best(second, span_squared, found.at[i], gap.x * gap.x + gap.y * gap.y);
    }

    vec3 third = first;
    float area = 0.0;
    for (int i = 0; i < CANDIDATES; i++) {
        keep_best(third, area, found.at[i], abs(swept_area(first, second, found.at[i])));
    }

    vec3 fourth = first;
    float added = 0.0;
    float outward = -sign_of(swept_area(first, second, third));
    for (int i = 0; i < CANDIDATES; i++) {
        vec3 point = found.at[i];
        vec3 areas = vec3(
            swept_area(first, second, point), swept_area(second, third, point), swept_area(third, first, point));
        keep_best(fourth, added, point, greatest_of(areas * outward));
    }

    float least_area = tolerance * root(span_squared);
    uint count = added > least_area ? 4u : 3u;
    count = area > least_area ? count : 2u;
    count = span_squared > tolerance * tolerance ? count : 1u;
    count = depth > -HUGE ? count : 0u;
    return Corners(vec3[4](first, second, third, fourth), count);
}
