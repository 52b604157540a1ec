// A sphere against a sphere, a cuboid, a capsule or a cylinder, in closed form. The manifold is one point.

#include "shared/collision/contact.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/convex.glsl"

struct PointManifold {
    // From a to b, in world space.
    vec3 normal;
    float separation;
    // The last substep's impulses on b.
    vec3 friction_impulse;
    float normal_impulse;
};

struct PointContact {
    Contact contact;
    PointManifold manifold;
};

// In the collider's frame: the direction from a point into it by the shortest way, and in `w` the
// distance to its surface, which is negative inside.
vec4 nearest_surface(WorldCollider collider, vec3 point) {
    // A cylinder is a box in the plane through its axis and the point.
    bool is_cylinder = collider.shape == SHAPE_CYLINDER;
    vec3 outward = vec3(0.0);
    vec3 planar = point;
    if (is_cylinder) {
        outward = radial_direction(point, TINY * TINY);
        planar = vec3(dot3(outward, point), point.y, 0.0);
    }
    vec3 beyond = abs(planar) - collider.half_extents;
    vec3 inward = -signs_of(planar);
    vec3 between = exact_max3(beyond, vec3(0.0)) * inward;
    float squared = dot3(between, between);
    float scale = exact_inverse_sqrt(squared);
    vec4 found = vec4(between * scale, squared * scale);
    if (squared < TINY * TINY) {
        // A point inside leaves by the nearest face.
        found = vec4(0.0, inward.y, 0.0, max_component(beyond));
        if (beyond.y < found.w) {
            found.xyz = beyond.x < found.w ? vec3(0.0, 0.0, inward.z) : vec3(inward.x, 0.0, 0.0);
        }
    }
    if (is_cylinder) {
        found.xyz = outward * found.x + vec3(0.0, found.y, 0.0);
    }
    return vec4(found.xyz, found.w - collider.radius);
}

// The normal from sphere `a` to `b`, and in `w` their separation.
vec4 collide_sphere(WorldCollider a, WorldCollider b) {
    // A sphere's rotation makes no difference.
    bool is_oriented = !is_sphere(b);
    vec3 center = a.position - b.position;
    if (is_oriented) {
        center = unrotate(b.rotation, center);
    }
    vec4 found = nearest_surface(b, center);
    if (is_oriented) {
        found.xyz = rotate(b.rotation, found.xyz);
    }
    return flush_to_zero4(vec4(found.xyz, found.w - a.radius), TINY);
}

// From the sphere's centre to midway between the surfaces.
vec3 sphere_contact_offset(WorldCollider a, PointManifold manifold) {
    return manifold.normal * exact_max(a.radius + 0.5 * manifold.separation, 0.0);
}
