// Cheap proofs that a pair which would need GJK is beyond the contact margin. Most such pairs are.
//
// The separation along any axis is a lower bound on the distance, so a poor axis costs only time.

#include "shared/body/body.glsl"
#include "shared/collision/cuboids.glsl"
#include "shared/collision/manifold.glsl"
#include "shared/collision/pair.glsl"
#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/convex.glsl"
#include "shared/shape/mesh.glsl"
#include "shared/shape/triangle.glsl"

// The nearest point of a collider's core, in its own frame. A hull's box stands for it, here and in `core_reach`.
vec3 nearest_on_core(WorldCollider collider, vec3 point) {
    vec3 nearest = exact_min3(exact_max3(point, -collider.half_extents), collider.half_extents);
    if (collider.shape == SHAPE_CYLINDER) {
        nearest.xz = shortened(vec3(point.x, 0.0, point.z), collider.half_extents.x).xz;
    }
    return nearest;
}

// How far a collider's core reaches from its centre, along a unit vector in its own frame.
float core_reach(WorldCollider collider, vec3 direction) {
    vec3 size = abs(direction);
    if (collider.shape == SHAPE_CYLINDER) {
        size = vec3(length3(vec3(size.x, 0.0, size.z)), size.y, 0.0);
    }
    return dot3(size, collider.half_extents);
}

// From a point to the nearest of a segment.
vec3 offset_to_segment(vec3 point, vec3 start, vec3 end) {
    return (start - point) + (end - start) * segment_barycentrics(start - point, end - point).y;
}

vec3 shorter_of(vec3 one, vec3 other) {
    float lead = squared_length(one) - squared_length(other);
    return lead < -TINY ? one : other;
}

// From a point to the nearest of a triangle, whose unit normal is `front`.
vec3 offset_to_triangle(vec3 point, Axes corners, vec3 front) {
    vec3 to_edge = shorter_of(
        shorter_of(offset_to_segment(point, corners.x, corners.y), offset_to_segment(point, corners.y, corners.z)),
        offset_to_segment(point, corners.z, corners.x));
    return lies_over(corners, front, point) ? front * dot3(front, corners.x - point) : to_edge;
}

// The separation of two colliders along an axis that a few alternating projections find (Cheney and Goldstein,
// "Proximity Maps for Convex Sets", 1959). Each ends on b, the larger, whose extent would magnify any tilt. `triangle`
// has the corners of b's, if it is a mesh. Every pair takes the same steps, so lanes and waves stay together.
float projected_gap(WorldCollider a, WorldCollider b, RelativePose pose, Axes triangle) {
    bool is_mesh = shape_of(b.shape) == SHAPE_MESH;
    Axes axes = axes_of(pose.rotation);
    Axes corners = Axes(triangle.x - pose.position, triangle.y - pose.position, triangle.z - pose.position);
    vec3 front = triangle_normal(triangle);
    // From a's centre, in b's axes.
    vec3 point = vec3(0.0);
    float gap = -HUGE;
    for (int i = 0; i < PROJECTIONS; i++) {
        vec3 offset = vec3(0.0);
        if (is_mesh) {
            offset = offset_to_triangle(point, corners, front);
        } else {
            offset = nearest_on_core(b, point + pose.position) - (point + pose.position);
        }
        vec3 normal = unit_or_zero(flush_to_zero3(offset, TINY));
        float to_b = min_component(onto_axes(corners, normal));
        if (!is_mesh) {
            to_b = -dot3(normal, pose.position) - core_reach(b, normal);
        }
        gap = exact_max(gap, to_b - core_reach(a, onto_axes(axes, normal)));
        point = from_axes(axes, nearest_on_core(a, onto_axes(axes, point + offset)));
    }
    return gap - (a.radius + b.radius);
}

// The greatest separation of a hull and a triangle along the normal of any of their faces. `corners` are in the hull's
// frame.
float gap_along_faces(uint shape, Axes corners) {
    vec3 front = triangle_normal(corners);
    front *= sign_of(dot3(front, corners.x));
    float gap = dot3(front, corners.x - hull_support(shape, flush_to_zero3(front, TINY)));
    uvec4 header = geometry[geometry_of(shape)];
    for (int i = 0; uint(i) < header.y; i++) {
        vec4 plane = geometry_vector_after(geometry_of(shape) + 1u + header.x, 2 * i);
        gap = exact_max(gap, min_component(onto_axes(corners, plane.xyz)) - plane.w);
    }
    return gap;
}

// A lower bound on the separation of a pair that does not stand for a whole mesh. `axis` is its field of that name.
IN_LANES(rough_gap)
float rough_gap(WorldCollider a, WorldCollider b, uint axis) {
    RelativePose pose = relative_pose(a, b);
    Axes corners;
    if (shape_of(b.shape) == SHAPE_MESH) {
        corners = triangle_of(b.shape, axis - 1u).corners;
        if (shape_of(a.shape) == SHAPE_HULL) {
            Axes axes = axes_of(pose.rotation);
            Axes local = Axes(
                onto_axes(axes, corners.x - pose.position), onto_axes(axes, corners.y - pose.position),
                onto_axes(axes, corners.z - pose.position));
            return gap_along_faces(a.shape, local);
        }
    }
    return projected_gap(a, b, pose, corners);
}

bool has_last_axis(uint shape_b, uint axis) { return axis != 0u && shape_of(shape_b) != SHAPE_MESH; }

// The separation along the axis that GJK last found, unless the spheres about two hulls are well apart.
IN_LANES(last_axis_gap)
float last_axis_gap(WorldCollider a, WorldCollider b, uint axis) {
    float between_spheres = length3(a.position - b.position) - (hull_reach(a.shape) + hull_reach(b.shape));
    if (between_spheres > SPECULATIVE_DISTANCE + REFINED_CLEARANCE) {
        return between_spheres;
    }
    RelativePose pose = relative_pose(a, b);
    vec3 normal = unit_or_zero(unpacked_direction(axis));
    vec3 on_a = support(Convex(vec3(0.0), axes_of(pose.rotation), a.half_extents, 0.0, a.shape), normal);
    vec3 on_b = support(Convex(-pose.position, axes_of(no_rotation()), b.half_extents, 0.0, b.shape), -normal);
    return dot3(normal, on_b - on_a) - (a.radius + b.radius);
}

// The drift of a collider, whose body had the pose `previous` in the last step. Two close unit quaternions differ by
// half their angle. A fast collider's drift ends every clearance, so that its pairs get their time of impact.
uint drift_of(Collider collider, WorldCollider now, Pose previous, Activity activity) {
    Properties massless;
    WorldCollider before = world_collider_of(collider, previous, massless);
    vec4 turn = now.rotation - before.rotation;
    float drift = length3(now.position - before.position)
        + 2.0 * exact_sqrt(flush_to_zero(dot4(turn, turn), LEAST_DIVISOR) * squared_length(now.half_extents));
    drift = has_bits(activity, ACTIVITY_FAST) ? MAX_CLEARANCE : exact_min(drift, MAX_CLEARANCE);
    return has_bits(activity, ACTIVITY_AWAKE) ? uint(drift * CLEARANCE_UNITS) + 1u : 0u;
}
