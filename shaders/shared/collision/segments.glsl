// The nearest points of a sphere's or a capsule's core and of another such, a cuboid or a triangle, in closed form.

#include "shared/collision/gjk.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/convex.glsl"
#include "shared/shape/mesh.glsl"
#include "shared/shape/triangle.glsl"

// The points center + t axis, for |t| up to `half_length`. The axis is a unit vector.
struct Segment {
    vec3 center;
    vec3 axis;
    float half_length;
};

struct NearestPoints {
    vec3 on_segment;
    // From there to the nearest point of the other shape. Zero if the two meet.
    vec3 offset;
};

bool has_segment_core(uint shape) { return shape == SHAPE_SPHERE || shape == SHAPE_CAPSULE; }

// Whether `closed_separation` serves two shapes.
bool has_closed_form(uint a, uint b) {
    return has_segment_core(a) ? b <= SHAPE_CAPSULE || shape_of(b) == SHAPE_MESH
                               : a == SHAPE_CUBOID && has_segment_core(b);
}

Segment segment_of(Convex convex) { return Segment(convex.center, convex.axes.y, convex.half_extents.y); }

vec3 point_along(Segment segment, float along) {
    return segment.center + segment.axis * clamped(along, -segment.half_length, segment.half_length);
}

vec3 nearest_on_segment(Segment segment, vec3 point) {
    return point_along(segment, dot3(point - segment.center, segment.axis));
}

// Two lines with the axes u and v, whose centres are w apart, are nearest at (w x v) . (u x v) / |u x v|^2 along the
// first. From there, clamped, one projection each way reaches the nearest points of the segments.
NearestPoints nearest_to_segment(Segment own, Segment other) {
    vec3 across = cross3(own.axis, other.axis);
    float along =
        dot3(cross3(other.center - own.center, other.axis), across) * reciprocal(squared_length(across) + TINY);
    vec3 on_other = nearest_on_segment(other, point_along(own, along));
    vec3 on_own = nearest_on_segment(own, on_other);
    return NearestPoints(on_own, on_other - on_own);
}

vec3 offset_to_box(vec3 point, vec3 half_extents) {
    return exact_min3(exact_max3(point, -half_extents), half_extents) - point;
}

// Half the rate at which the squared distance from a box grows along a segment, in the box's frame.
float receding_rate(Segment segment, vec3 half_extents, float along) {
    return flush_to_zero(-dot3(segment.axis, offset_to_box(point_along(segment, along), half_extents)), TINY);
}

// That rate never falls, and is linear between the places where the segment crosses the planes of the box's faces. So
// those bracket its root, and one interpolation finds it.
NearestPoints nearest_to_box(Segment own, Convex box) {
    Segment local =
        Segment(onto_axes(box.axes, own.center - box.center), onto_axes(box.axes, own.axis), own.half_length);
    vec2 lower = vec2(-own.half_length, receding_rate(local, box.half_extents, -own.half_length));
    vec2 upper = vec2(own.half_length, receding_rate(local, box.half_extents, own.half_length));
    for (int axis = 0; axis < 3; axis++) {
        float per_metre = signed_reciprocal(local.axis[axis]);
        vec2 crossings = (vec2(-box.half_extents[axis], box.half_extents[axis]) - local.center[axis]) * per_metre;
        for (int side = 0; side < 2; side++) {
            float along = flush_to_zero(clamped(crossings[side], -own.half_length, own.half_length), TINY);
            vec2 place = vec2(along, receding_rate(local, box.half_extents, along));
            lower = place.y <= 0.0 && along > lower.x ? place : lower;
            upper = place.y > 0.0 && along < upper.x ? place : upper;
        }
    }
    float along = lower.x + (upper.x - lower.x) * clamped(-lower.y * reciprocal(upper.y - lower.y), 0.0, 1.0);
    vec3 offset = offset_to_box(point_along(local, along), box.half_extents);
    return NearestPoints(point_along(own, along), from_axes(box.axes, offset));
}

NearestPoints nearer_points(NearestPoints one, NearestPoints other) {
    return flush_to_zero(squared_length(other.offset) - squared_length(one.offset), LEAST_DIVISOR) < 0.0 ? other : one;
}

// If the segment's point that is nearest to the triangle's plane lies over the triangle, no other is nearer. Otherwise
// the nearest point of the triangle is on an edge.
NearestPoints nearest_to_triangle(Segment own, Axes corners) {
    vec3 front = triangle_normal(corners);
    vec3 lowest = point_along(own, dot3(front, corners.x - own.center) * signed_reciprocal(dot3(front, own.axis)));
    NearestPoints best = NearestPoints(lowest, front * dot3(front, corners.x - lowest));
    if (!lies_over(corners, front, lowest)) {
        vec3 ends[3] = vec3[3](corners.x, corners.y, corners.z);
        best.offset = corners.x - lowest;
        for (int i = 0; i < 3; i++) {
            vec3 half_edge = 0.5 * (ends[(i + 1) % 3] - ends[i]);
            vec3 axis = unit_or_zero(half_edge);
            Segment edge = Segment(ends[i] + half_edge, axis, dot3(axis, half_edge));
            best = nearer_points(best, nearest_to_segment(own, edge));
        }
    }
    return best;
}

// The separation of two cores that have a closed form. Its gap is about zero, and the rest useless, if they meet.
Separation closed_separation(Convex a, Convex b) {
    bool is_flipped = a.shape == SHAPE_CUBOID;
    Segment own = is_flipped ? segment_of(b) : segment_of(a);
    NearestPoints nearest;
    if (shape_of(b.shape) == SHAPE_MESH) {
        nearest = nearest_to_triangle(own, b.axes);
    } else if (is_flipped || b.shape == SHAPE_CUBOID) {
        nearest = nearest_to_box(own, is_flipped ? a : b);
    } else {
        nearest = nearest_to_segment(own, segment_of(b));
    }
    vec3 normal = unit_or_zero(flush_to_zero3(nearest.offset, TINY));
    return Separation(
        is_flipped ? -normal : normal, dot3(normal, nearest.offset),
        is_flipped ? nearest.on_segment + nearest.offset : nearest.on_segment);
}
