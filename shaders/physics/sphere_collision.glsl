// A sphere against a sphere, a cuboid, a capsule or a cylinder, which it meets in one point.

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
vec4 nearest_surface(Placed collider, vec3 point) {
    // A cylinder is a box in the plane through its axis and the point.
    bool is_cylinder = collider.shape == SHAPE_CYLINDER;
    vec3 outward = vec3(0.0);
    vec3 planar = point;
    if (is_cylinder) {
        outward = radial(point, TINY * TINY);
        planar = vec3(dot3(outward, point), point.y, 0.0);
    }
    vec3 beyond = abs(planar) - collider.half_extents;
    vec3 inward = -signs_of(planar);
    vec3 between = greater3(beyond, vec3(0.0)) * inward;
    float squared = dot3(between, between);
    float scale = inverse_root(squared);
    vec4 found = vec4(between * scale, squared * scale);
    if (squared < TINY * TINY) {
        // A point inside leaves by the nearest face.
        found = vec4(0.0, inward.y, 0.0, greatest_of(beyond));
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
vec4 collide_sphere(Placed a, Placed b) {
    // A sphere's rotation makes no difference.
    bool turned_frame = !is_round(b);
    vec3 center = a.position - b.position;
    if (turned_frame) {
        center = unrotate(b.rotation, center);
    }
    vec4 found = nearest_surface(b, center);
    if (turned_frame) {
        found.xyz = rotate(b.rotation, found.xyz);
    }
    return snapped4(vec4(found.xyz, found.w - a.radius), TINY);
}

// From the sphere's centre to midway between the surfaces.
vec3 sphere_contact_offset(Placed a, PointManifold manifold) {
    return manifold.normal * greater(a.radius + 0.5 * manifold.separation, 0.0);
}
