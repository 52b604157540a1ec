// Any convex shape, as a core and a radius around it, with its support function and support features. The core of a
// sphere is a point, and that of a capsule a segment.
//
// A hull lies in `geometry` as a quadword with its numbers of vertices and faces and its reach, a quadword for each
// vertex, and two for each face: its plane, and then its number of corners and their indices, a byte each.
// A face keeps only six corners, so the last word of each vertex has the true surface: the other two corners of two
// triangles at that vertex, a byte each.

#include "shared/body/body.glsl"
#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/mesh.glsl"
#include "shared/shape/triangle.glsl"

const int FEATURE_POINTS = 6;

struct Convex {
    vec3 center;
    // The shape's orientation; for a triangle, its corners instead.
    Axes axes;
    vec3 half_extents;
    float radius;
    uint shape;
};

// A support feature: the vertex, edge or face of a core that faces most nearly in some direction.
struct Feature {
    vec3 at[FEATURE_POINTS];
    uint count;
    // A face's outward normal; zero for a vertex or an edge.
    vec3 normal;
};

// The unit vector across a cylinder's axis that is nearest to `direction`; the x axis if that is ill defined.
vec3 radial_direction(vec3 direction, float least_squared) {
    vec3 across = vec3(direction.x, 0.0, direction.z);
    float squared = dot3(across, across);
    vec3 unit = across * exact_inverse_sqrt(squared);
    return squared > least_squared ? unit : vec3(1.0, 0.0, 0.0);
}

// The distance from a hull's centre to its farthest vertex. For any other shape it is HUGE.
float hull_reach(uint shape) {
    return shape_of(shape) == SHAPE_HULL ? uintBitsToFloat(geometry[geometry_of(shape)].z) : HUGE;
}

// The bounds of a collider's core in world axes, if its body's pose calls for them. Those of a hull's box would pair it
// with far more than it is near, so they are from its vertices, unless it has very many.
IN_LANES(core_bounds)
Bounds core_bounds(WorldCollider collider, Pose pose) {
    Axes axes = axes_of(collider.rotation);
    vec3 of_box = turned_extents(axes, collider.half_extents);
    Bounds bounds = Bounds(of_box, of_box);
    if (shape_of(collider.shape) == SHAPE_HULL && is_awake_or_edited(pose)) {
        uvec4 header = geometry[geometry_of(collider.shape)];
        uint count = header.x <= BOUNDED_VERTICES ? header.x : 0u;
        vec3 low = count == 0u ? -exact_min3(of_box, vec3(uintBitsToFloat(header.z))) : vec3(0.0);
        vec3 high = -low;
        for (int i = 0; uint(i) < count; i++) {
            vec3 vertex = from_axes(axes, geometry_vector_after(geometry_of(collider.shape) + 1u, i).xyz);
            low = exact_min3(low, vertex);
            high = exact_max3(high, vertex);
        }
        bounds = Bounds(-low, high);
    }
    return bounds;
}

// The vertex of a hull that lies farthest along a direction, both in the hull's frame.
vec3 hull_support(uint shape, vec3 direction) {
    uint first = geometry_of(shape) + 1u;
    uint count = geometry[first - 1u].x;
    uint best = 0u;
    float farthest = -HUGE;
    for (int i = 0; uint(i) < count; i++) {
        float along = dot3(geometry_vector_after(first, i).xyz, direction);
        if (along > farthest) {
            best = uint(i);
            farthest = along;
        }
    }
    return geometry_vector(first + best).xyz;
}

// The first quadword of one face of a hull. With `offset_scale` 1, the face whose plane `point` lies farthest beyond;
// with 0, the face whose normal is most nearly along `point`.
uint hull_face(uint shape, vec3 point, float offset_scale) {
    uvec4 header = geometry[geometry_of(shape)];
    uint first = geometry_of(shape) + 1u + header.x;
    uint best = first;
    float farthest = -HUGE;
    for (int i = 0; uint(i) < header.y; i++) {
        vec4 plane = geometry_vector_after(first, 2 * i);
        float beyond = dot3(plane.xyz, point) - offset_scale * plane.w;
        if (beyond > farthest) {
            best = first + uint(2 * i);
            farthest = beyond;
        }
    }
    return best;
}

uint hull_triangle_slots(uint shape) { return 2u * geometry[geometry_of(shape)].x; }

// One of those, counter-clockwise from outside. A spare one has no area.
Axes hull_triangle(uint shape, uint index) {
    uint first = geometry_of(shape) + 1u;
    uint others = geometry[first + (index >> 1u)].w >> (16u * (index & 1u));
    return Axes(
        geometry_vector(first + (index >> 1u)).xyz, geometry_vector(first + (others & 0xFFu)).xyz,
        geometry_vector(first + (others >> 8u & 0xFFu)).xyz);
}

// The support point of an analytic shape's core, in its own axes.
vec3 analytic_support(Convex convex, vec3 local) {
    vec3 point = signs_of(local) * convex.half_extents;
    if (shape_of(convex.shape) == SHAPE_CYLINDER) {
        point = radial_direction(local, TINY) * convex.half_extents.x + vec3(0.0, point.y, 0.0);
    }
    return point;
}

// The support point: the point of the core that lies farthest along a unit vector.
vec3 support(Convex convex, vec3 direction) {
    vec3 local = flush_to_zero3(onto_axes(convex.axes, direction), TINY);
    vec3 point = vec3(0.0);
    uint shape_type = shape_of(convex.shape);
    if (shape_type == SHAPE_MESH) {
        return local.x > exact_max(local.y, local.z) ? convex.axes.x
            : local.y > local.z ? convex.axes.y : convex.axes.z;
    } else if (shape_type == SHAPE_HULL) {
        point = hull_support(convex.shape, local);
    } else {
        point = analytic_support(convex, local);
    }
    return convex.center + from_axes(convex.axes, point);
}

Feature cuboid_feature(vec3 half_extents, vec3 direction) {
    vec3 size = abs(direction);
    vec3 axis = size.x > exact_max(size.y, size.z) ? vec3(1.0, 0.0, 0.0)
        : size.y > size.z ? vec3(0.0, 1.0, 0.0) : vec3(0.0, 0.0, 1.0);
    Feature face;
    face.normal = axis * sign_of(dot3(axis, direction));
    face.count = 4u;
    face.at[0] = (face.normal + axis.yzx + axis.zxy) * half_extents;
    face.at[1] = (face.normal - axis.yzx + axis.zxy) * half_extents;
    face.at[2] = (face.normal - axis.yzx - axis.zxy) * half_extents;
    face.at[3] = (face.normal + axis.yzx - axis.zxy) * half_extents;
    return face;
}

// A cylinder's support feature. A cap is a hexagon with a corner at the cap's farthest point along the direction. The
// side is the one line that faces the direction, which is why a cylinder rolls smoothly.
Feature cylinder_feature(vec3 half_extents, vec3 direction) {
    vec3 outward = radial_direction(direction, LEVEL_CAP) * half_extents.x;
    vec3 middle = vec3(0.0, sign_of(direction.y) * half_extents.y, 0.0);
    Feature feature;
    feature.count = 2u;
    feature.at[0] = outward + middle;
    feature.at[1] = outward - middle;
    if (abs(direction.y) > 0.7) {
        vec3 aside = vec3(outward.z, 0.0, -outward.x) * 0.8660254;
        feature = Feature(
            vec3[6](middle + outward, middle + 0.5 * outward + aside, middle - 0.5 * outward + aside, middle - outward,
                middle - 0.5 * outward - aside, middle + 0.5 * outward - aside),
            6u, vec3(0.0, sign_of(direction.y), 0.0));
    }
    return feature;
}

Feature hull_feature(uint shape, vec3 direction) {
    uint quadword = hull_face(shape, direction, 0.0);
    uvec4 corners = geometry[quadword + 1u];
    Feature face;
    face.normal = geometry_vector(quadword).xyz;
    face.count = corners.x;
    for (int i = 0; i < FEATURE_POINTS; i++) {
        uint index = (i < 4 ? corners.y : corners.z) >> (8u * uint(i % 4)) & 0xFFu;
        face.at[i] = geometry_vector(geometry_of(shape) + 1u + index).xyz;
    }
    return face;
}

// The support feature of a core in a direction.
Feature support_feature(Convex convex, vec3 direction) {
    vec3 local = onto_axes(convex.axes, direction);
    uint shape_type = shape_of(convex.shape);
    Feature feature;
    if (shape_type == SHAPE_MESH) {
        vec3 normal = triangle_normal(convex.axes);
        vec3 none = vec3(0.0);
        return Feature(
            vec3[6](convex.axes.x, convex.axes.y, convex.axes.z, none, none, none), 3u,
            normal * sign_of(dot3(normal, direction)));
    } else if (shape_type == SHAPE_CUBOID) {
        feature = cuboid_feature(convex.half_extents, local);
    } else if (shape_type == SHAPE_CYLINDER) {
        feature = cylinder_feature(convex.half_extents, local);
    } else if (shape_type == SHAPE_HULL) {
        feature = hull_feature(convex.shape, local);
    } else {
        feature.count = convex.half_extents.y > 0.0 ? 2u : 1u;
        feature.at[0] = convex.half_extents;
        feature.at[1] = -convex.half_extents;
    }
    for (int i = 0; i < FEATURE_POINTS; i++) {
        feature.at[i] = convex.center + from_axes(convex.axes, feature.at[i]);
    }
    feature.normal = from_axes(convex.axes, feature.normal);
    return feature;
}
