// A sphere against a sphere or a cuboid, which meet in one point.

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

// The normal from sphere `a` to `b`, and in `w` their separation.
vec4 collide_sphere(Placed a, Placed b) {
    vec3 between = b.position - a.position;
    // Concentric spheres have no direction of their own.
    vec3 inside_normal = vec3(0.0, 1.0, 0.0);
    float inside_distance = 0.0;
    bool cuboid = !is_round(b);
    if (cuboid) {
        vec3 center = unrotate(b.rotation, -between);
        vec3 beyond = abs(center) - b.half_extents;
        vec3 inward = -signs_of(center);
        between = greater3(beyond, vec3(0.0)) * inward;
        // A centre inside the cuboid leaves by the nearest face.
        inside_distance = greatest_of(beyond);
        inside_normal.y = inward.y;
        if (beyond.y < inside_distance) {
            inside_normal = beyond.x < inside_distance ? vec3(0.0, 0.0, inward.z) : vec3(inward.x, 0.0, 0.0);
        }
    }
    float squared = dot3(between, between);
    float scale = inverse_root(squared);
    vec4 found = vec4(between * scale, squared * scale);
    if (squared < TINY * TINY) {
        found = vec4(inside_normal, inside_distance);
    }
    if (cuboid) {
        found.xyz = rotate(b.rotation, found.xyz);
    }
    return snapped4(vec4(found.xyz, found.w - (a.radius + b.radius)), TINY);
}

// From the sphere's centre to midway between the surfaces.
vec3 sphere_contact_offset(Placed a, PointManifold manifold) {
    return manifold.normal * greater(a.radius + 0.5 * manifold.separation, 0.0);
}
