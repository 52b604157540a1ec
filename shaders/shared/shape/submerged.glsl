// The part of a convex shape that lies below a plane. All is in the shape's frame: the plane has the unit normal `up`,
// and lies `level` above the shape's centre.
//
// A sphere's part is a cap. Any other is a sum of tetrahedra, from a point of the plane to each triangle of the surface
// as the plane clips it, so the face that the plane cuts adds nothing. Capsules and cylinders are taken as polyhedra of
// the same volume, turned so that they are symmetric about the vertical: no facet makes a log roll.

#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/convex.glsl"
#include "shared/shape/mesh.glsl"

// The facets in half a turn about a capsule's or a cylinder's axis, and the bands from a capsule's pole to its shaft.
const int HALF_TURN_FACETS = 12;
const int CAP_BANDS = 6;
// These make up for the volume that facets cut off: sqrt(pi / (12 sin(pi / 12))), and 1 / cos^2(pi / 24).
const float FACET_WIDENING = 1.0057410;
const float CAP_LENGTHENING = 1.0173324;

struct Submerged {
    vec3 center;
    float volume;
};

// The first moment of the tetrahedron from the origin to a triangle, and in `w` its signed volume.
vec4 tetrahedron(vec3 a, vec3 b, vec3 c) {
    return vec4(0.25 * (a + b + c), 1.0) * flush_to_zero(dot3(a, cross3(b, c)) * (1.0 / 6.0), LEAST_DIVISOR);
}

// The same for the corner at `a` that the plane through the origin cuts off.
vec4 cut_corner(vec3 a, vec3 b, vec3 c, vec3 heights) {
    vec2 shares = vec2(reciprocal(abs(heights.x - heights.y)), reciprocal(abs(heights.x - heights.z))) * abs(heights.x);
    return tetrahedron(a, a + (b - a) * shares.x, a + (c - a) * shares.y);
}

// The same for all of a triangle that lies below that plane.
vec4 clipped_tetrahedron(vec3 a, vec3 b, vec3 c, vec3 up) {
    vec3 heights = flush_to_zero3(vec3(dot3(a, up), dot3(b, up), dot3(c, up)), TINY);
    bool a_is_under = heights.x < 0.0;
    bool b_is_under = heights.y < 0.0;
    bool c_is_under = heights.z < 0.0;
    if (!(a_is_under != b_is_under || b_is_under != c_is_under)) {
        return a_is_under ? tetrahedron(a, b, c) : vec4(0.0);
    }
    vec4 corner = !(b_is_under != c_is_under) ? cut_corner(a, b, c, heights)
        : a_is_under != c_is_under ? cut_corner(c, a, b, heights.zxy) : cut_corner(b, c, a, heights.yzx);
    bool is_one_under = (a_is_under != b_is_under) != c_is_under;
    return is_one_under ? corner : tetrahedron(a, b, c) - corner;
}

vec4 clipped_quad(vec3 a, vec3 b, vec3 c, vec3 d, vec3 up) {
    return clipped_tetrahedron(a, b, c, up) + clipped_tetrahedron(a, c, d, up);
}

// This and the next two sum over a surface, from the point `apex` of the plane.
vec4 cuboid_moments(vec3 half_extents, vec3 up, vec3 apex) {
    vec4 sum = vec4(0.0);
    vec3 axis = vec3(1.0, 0.0, 0.0);
    for (int face = 0; face < 6; face++) {
        float side = face < 3 ? 1.0 : -1.0;
        vec3 middle = axis * half_extents * side - apex;
        vec3 first = axis.zxy * half_extents;
        vec3 second = axis.yzx * half_extents * side;
        sum += clipped_quad(
            middle + first + second, middle - first + second, middle - first - second, middle + first - second, up);
        axis = axis.zxy;
    }
    return sum;
}

vec4 hull_moments(uint shape, vec3 up, vec3 apex) {
    vec4 sum = vec4(0.0);
    for (uint index = 0u; index < hull_triangle_slots(shape); index++) {
        Axes corners = hull_triangle(shape, index);
        sum += clipped_tetrahedron(corners.x - apex, corners.y - apex, corners.z - apex, up);
    }
    return sum;
}

// A corner of a capsule's or a cylinder's outline, from the lower pole: its distance from the axis, and its height.
vec2 outline_corner(WorldCollider collider, int index, int last) {
    float side = 2 * index < last ? -1.0 : 1.0;
    int from_pole = 2 * index < last ? index : last - index;
    if (collider.shape == SHAPE_CYLINDER) {
        return vec2(from_pole == 0 ? 0.0 : collider.half_extents.x * FACET_WIDENING, side * collider.half_extents.y);
    }
    float turns = float(uint(from_pole)) * (0.25 / float(CAP_BANDS));
    return vec2(
        collider.radius * FACET_WIDENING * sine(turns),
        side * (collider.half_extents.y + collider.radius * CAP_LENGTHENING * sine(0.25 - turns)));
}

// Only one of the two halves that mirror each other is summed.
vec4 revolved_moments(WorldCollider collider, vec3 up, vec3 apex) {
    vec3 front = radial_direction(up, TINY);
    vec3 aside = vec3(front.z, 0.0, -front.x);
    int last = collider.shape == SHAPE_CYLINDER ? 3 : 2 * CAP_BANDS + 1;
    vec4 sum = vec4(0.0);
    vec3 spokes[HALF_TURN_FACETS + 1];
    for (int facet = 0; facet <= HALF_TURN_FACETS; facet++) {
        float turns = float(uint(facet)) * (0.5 / float(HALF_TURN_FACETS));
        spokes[facet] = front * sine(0.25 - turns) + aside * sine(turns);
    }
    for (int band = 0; band < last; band++) {
        vec2 lower = outline_corner(collider, band, last);
        vec2 upper = outline_corner(collider, band + 1, last);
        vec3 below = vec3(0.0, lower.y, 0.0) - apex;
        vec3 above = vec3(0.0, upper.y, 0.0) - apex;
        for (int facet = 0; facet < HALF_TURN_FACETS; facet++) {
            sum += clipped_quad(
                below + spokes[facet] * lower.x, below + spokes[facet + 1] * lower.x,
                above + spokes[facet + 1] * upper.x, above + spokes[facet] * upper.x, up);
        }
    }
    return 2.0 * vec4(flattened(sum.xyz, aside), sum.w);
}

// How far a convex collider reaches from its centre along a unit vector in its own frame.
float local_reach(WorldCollider collider, vec3 direction) {
    Convex whole = Convex(vec3(0.0), axes_of(no_rotation()), collider.half_extents, 0.0, collider.shape);
    return dot3(direction, support(whole, direction)) + collider.radius;
}

Submerged submerged_part(WorldCollider collider, vec3 up, float level) {
    float top = local_reach(collider, up);
    float depth = exact_min(level, top) + local_reach(collider, -up);
    float radius = collider.radius + (collider.shape == SHAPE_CYLINDER ? collider.half_extents.x : 0.0);
    bool is_revolved = collider.shape == SHAPE_CAPSULE || collider.shape == SHAPE_CYLINDER;
    if (depth <= TINY) {
        return Submerged(vec3(0.0), 0.0);
    } else if (is_sphere(collider)) {
        float rest = 2.0 * radius - depth;
        float drop = 0.75 * rest * rest * reciprocal(radius + rest);
        return Submerged(-up * drop, (3.1415927 / 3.0) * depth * depth * (radius + rest));
    } else if (is_revolved && level >= top) {
        float length = 2.0 * collider.half_extents.y + (4.0 / 3.0) * collider.radius;
        return Submerged(vec3(0.0), 3.1415927 * radius * radius * length);
    }
    vec3 apex = up * exact_min(level, top);
    vec4 moments = is_revolved ? revolved_moments(collider, up, apex)
        : collider.shape == SHAPE_CUBOID ? cuboid_moments(collider.half_extents, up, apex)
        : hull_moments(collider.shape, up, apex);
    // Rounding could put the centroid of a sliver anywhere.
    vec3 center = shortened(clamped3(apex + moments.xyz * reciprocal(moments.w), 1e6), outer_radius(collider));
    return Submerged(flush_to_zero3(center, TINY), exact_max(moments.w, 0.0));
}
