// Which contact normals a triangle of a mesh can really have, given what lies beyond its edges.

#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/mesh.glsl"

// Whether a mesh has some normal at a triangle.
#define Exposure ENUM
const Exposure NORMAL_EXPOSED = 0u;
const Exposure NORMAL_HIDDEN = 1u;
// It is hidden, and leads out over a sharp edge to the face beyond: a ledge's top, seen from its side.
const Exposure NORMAL_PAST_RIDGE = 2u;

// Whether the mesh's surface around a triangle really has the normal `outward` anywhere. If not, that normal comes from
// a hidden (internal) edge or from the back, and would be felt as a bump: a ghost collision.
//
// Look along an edge. Let f be the triangle's normal `front`, and t the unit vector in its plane that points out across
// the edge. The surface beyond falls away by an angle p, whose cosine is the edge's convexity, so its normal is
// f cos p + t sin p. The edge's true normals are those that lean from f toward t by 0 to p. `outward` leans by an
// angle q, with (cos q, sin q) in proportion to (rise, beyond) = (outward . f, outward . t). So the edge is hidden if
// `outward` leans out at all, beyond > 0, and too far:
//     beyond cos p - rise sin p > 0,    which has the sign of sin(q - p).
// A flat or concave edge, with cos p = 1, allows no lean. An open edge, with cos p = -1, allows any.
//
// An edge farther than `reach` from the origin has no say. Over a long triangle, a normal's rounding error alone would
// move the contact from the middle of one edge to its far end, where the next edge begins.
Exposure exposure_of(Triangle triangle, vec3 front, vec3 outward, float size, float reach) {
    vec3 corners[3] = vec3[3](triangle.corners.x, triangle.corners.y, triangle.corners.z);
    vec3 heights = onto_axes(triangle.corners, outward);
    float rise = dot3(outward, front);
    bool from_back = rise <= -STEEP_FEATURE;
    bool is_hidden = from_back;
    bool is_past_ridge = false;
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3;
        int opposite = (i + 2) % 3;
        // An edge counts unless the contact is clearly at the corner opposite, or along another edge.
        float tolerance = SAME_POINT * size * (1.0 - rise * rise);
        bool touched = heights[opposite] <= exact_max(heights[i], heights[next]) - tolerance
            || abs(heights[i] - heights[next]) < tolerance;
        vec3 across = unit_or_zero(cross3(corners[next] - corners[i], front));
        float beyond = dot3(outward, across);
        float convexity = triangle.convexities[i];
        bool hides = touched && dot3(corners[i], across) < reach && beyond > EDGE_TOLERANCE
            && (from_back || beyond * convexity - rise * exact_sqrt(1.0 - convexity * convexity) > EDGE_TOLERANCE);
        is_hidden = is_hidden || hides;
        is_past_ridge = is_past_ridge || (hides && convexity <= SHARP_EDGE && beyond > STEEP_FEATURE);
    }
    return is_past_ridge ? NORMAL_PAST_RIDGE : is_hidden ? NORMAL_HIDDEN : NORMAL_EXPOSED;
}
