// Ray casts against colliders. Convex shapes are solid, and a mesh is hit from either side.

#include "shared/body/body.glsl"
#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/public.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/convex.glsl"
#include "shared/shape/mesh.glsl"
#include "shared/tables/scene.glsl"

// What a ray can hit besides solid colliders.
#define RayFlags FLAGS
const RayFlags RAY_SEES_SENSORS = 1u;

struct Ray {
    vec3 origin;
    // The greatest distance of a hit.
    float reach;
    // Of unit length.
    vec3 direction;
    // A body to pass through, or NONE.
    uint excluded;
    uint memberships;
    uint partners;
    RayFlags flags;
    uint unused;
};

struct RayHit {
    vec3 normal;
    float distance;
    // NONE while nothing is hit.
    uint collider;
    // The mesh's triangle, counted from one; zero for other shapes.
    uint triangle;
    uint unused_0;
    uint unused_1;
};

// The part of a line that lies inside a shape, and the normal where it enters.
struct Chord {
    vec3 normal;
    float entry;
    float exit;
};

RayHit no_hit(Ray ray) { return RayHit(vec3(0.0), ray.reach, NONE, 0u, 0u, 0u); }

// Whether a ray's filter lets it hit a collider of `body`.
bool ray_accepts(Ray ray, uint body, ColliderFilter filtering) {
    return body != ray.excluded && groups_collide(ColliderFilter(ray.memberships, ray.partners, 0u, 0.0), filtering)
        && (has_bits(ray.flags, RAY_SEES_SENSORS) || !has_bits(filtering.flags, COLLIDER_SENSOR));
}

// A swept AABB a little longer and thicker than the ray, so that no BVH hides what the exact tests would find.
SweptAabb ray_aabb(vec3 origin, vec3 direction, float max_distance) {
    vec3 half_extents = vec3(1e-5 + 1e-6 * max_component(abs(origin)));
    return swept_aabb(origin, half_extents, direction * (max_distance * 1.0001 + 1e-4));
}

// Clips a chord to the half-space behind a plane. The ray starts `height` above the plane, and rises by `slope` for
// each unit of distance.
void clip_chord(inout Chord chord, vec3 normal, float height, float slope) {
    float crossing = -height * signed_reciprocal(slope);
    if (abs(slope) <= TINY) {
        chord.exit = height > 0.0 ? -HUGE : chord.exit;
    } else if (slope > 0.0) {
        chord.exit = exact_min(chord.exit, crossing);
    } else if (crossing > chord.entry) {
        chord = Chord(normal, crossing, chord.exit);
    }
}

// Clips a chord to within `half_extent` of the origin along `axis`. `start` and `slope` are the ray's origin and
// direction along that axis.
void clip_to_slab(inout Chord chord, vec3 axis, float half_extent, float start, float slope) {
    float inverse_slope = reciprocal(exact_max(abs(slope), TINY));
    float along = -sign_of(slope) * start;
    chord.exit = abs(slope) <= TINY && abs(start) <= half_extent
        ? chord.exit
        : exact_min(chord.exit, (along + half_extent) * inverse_slope);
    float entry = (along - half_extent) * inverse_slope;
    if (entry > chord.entry) {
        chord = Chord(axis * -sign_of(slope), entry, chord.exit);
    }
}

// The chord of a ball about the origin; or of an infinite cylinder, if neither vector has a part along its axis.
Chord round_chord(vec3 origin, vec3 direction, float radius) {
    float squared = squared_length(direction);
    float inverse_squared = squared > TINY ? reciprocal(squared) : 0.0;
    float middle = -dot3(origin, direction) * inverse_squared;
    vec3 nearest = origin + direction * middle;
    float half_chord_squared = radius * radius - squared_length(nearest);
    if (half_chord_squared < 0.0 || inverse_squared == 0.0) {
        return Chord(vec3(0.0), -HUGE, half_chord_squared < 0.0 ? -HUGE : HUGE);
    }
    float half_length = exact_sqrt(half_chord_squared * inverse_squared);
    return Chord(unit_or_zero(nearest - direction * half_length), middle - half_length, middle + half_length);
}

// Whether any of a chord lies ahead of the ray's origin.
bool is_crossed(Chord chord) { return chord.exit >= exact_max(chord.entry, 0.0); }

// The chord of a cuboid, capsule, cylinder or hull, in its own frame. Each face of a hull costs one of `budget`.
Chord convex_chord(WorldCollider collider, vec3 origin, vec3 direction, inout uint budget) {
    const vec3 UP = vec3(0.0, 1.0, 0.0);
    Chord chord = Chord(vec3(0.0), -HUGE, HUGE);
    if (collider.shape == SHAPE_CUBOID) {
        clip_to_slab(chord, UP.yzx, collider.half_extents.x, origin.x, direction.x);
        clip_to_slab(chord, UP.zxy, collider.half_extents.z, origin.z, direction.z);
    } else if (collider.shape == SHAPE_CAPSULE || collider.shape == SHAPE_CYLINDER) {
        float radius = collider.half_extents.x + collider.radius;
        chord = round_chord(flattened(origin, UP), flattened(direction, UP), radius);
    } else {
        uvec4 header = geometry[geometry_of(collider.shape)];
        uint first = geometry_of(collider.shape) + 1u + header.x;
        for (uint quadword = first; quadword < first + 2u * header.y; quadword += 2u) {
            vec4 plane = geometry_vector(quadword);
            clip_chord(chord, plane.xyz, dot3(plane.xyz, origin) - plane.w, dot3(plane.xyz, direction));
        }
        budget -= min_word(header.y, budget);
        return chord;
    }
    clip_to_slab(chord, UP, collider.half_extents.y, origin.y, direction.y);
    for (int side = 0; side < 2 && collider.shape == SHAPE_CAPSULE; side++) {
        vec3 from_cap = origin + collider.half_extents * (side == 0 ? 1.0 : -1.0);
        Chord cap = round_chord(from_cap, direction, collider.radius);
        if (is_crossed(cap) && (!is_crossed(chord) || cap.entry < chord.entry)) {
            chord = cap;
        }
    }
    return chord;
}

// Twice the signed area between an edge and the ray, as seen along the ray. The triangle beyond the edge gets exactly
// the opposite, so no ray slips between them (Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013).
float edge_area(vec3 from, vec3 to) { return flush_to_zero(from.x * to.y - from.y * to.x, LEAST_DIVISOR); }

// A triangle's normal, and in `w` the distance at which a ray hits it, or HUGE. The ray is the z axis of `ray_frame`.
// The edges' areas are the hit's barycentric coordinates, up to scale.
vec4 ray_triangle(Axes corners, vec3 origin, Axes ray_frame) {
    vec3 a = onto_axes(ray_frame, corners.x - origin);
    vec3 b = onto_axes(ray_frame, corners.y - origin);
    vec3 c = onto_axes(ray_frame, corners.z - origin);
    vec3 areas = vec3(edge_area(b, c), edge_area(c, a), edge_area(a, b));
    float total_area = areas.x + areas.y + areas.z;
    if (total_area == 0.0 || min_component(areas * sign_of(total_area)) < 0.0) {
        return vec4(HUGE);
    }
    float distance = flush_to_zero(dot3(abs(areas) * reciprocal(abs(total_area)), vec3(a.z, b.z, c.z)), TINY);
    return vec4(triangle_normal(corners), distance >= 0.0 ? distance : HUGE);
}

bool is_nearer(float distance, uint slot, RayHit best) {
    return distance < best.distance || (distance == best.distance && slot < best.collider);
}

// A ray in a collider's frame, with axes whose z is its direction.
struct LocalRay {
    vec3 origin;
    Axes frame;
};

LocalRay local_ray(Ray ray, WorldCollider collider) {
    vec3 direction = flush_to_zero3(unrotate(collider.rotation, ray.direction), TINY);
    vec3 across = perpendicular(direction);
    return LocalRay(
        unrotate(collider.rotation, ray.origin - collider.position),
        Axes(across, cross3(direction, across), direction));
}

// Casts a ray at one triangle of a mesh, counted from one. Among equal hits, the lowest slot and triangle is kept.
void cast_ray_at_triangle(inout RayHit best, LocalRay ray, uint slot, vec4 rotation, Axes corners, uint triangle) {
    vec4 found = ray_triangle(corners, ray.origin, ray.frame);
    bool is_earlier = found.w == best.distance && slot == best.collider && triangle < best.triangle;
    if (is_nearer(found.w, slot, best) || is_earlier) {
        float side = -sign_of(dot3(found.xyz, ray.frame.z));
        best = RayHit(rotate(rotation, found.xyz * side), found.w, slot, triangle, 0u, 0u);
    }
}

// Casts a ray at one collider. Keeps the nearest hit, and among equals that with the lowest slot. A ray that starts
// inside hits at once.
void cast_ray_at_collider(inout RayHit best, Ray ray, uint slot, WorldCollider collider, inout uint budget) {
    bool is_oriented = !is_sphere(collider);
    vec3 origin = ray.origin - collider.position;
    vec3 direction = ray.direction;
    if (is_oriented) {
        origin = unrotate(collider.rotation, origin);
        direction = flush_to_zero3(unrotate(collider.rotation, direction), TINY);
    }
    if (shape_of(collider.shape) != SHAPE_MESH) {
        Chord chord = is_oriented
            ? convex_chord(collider, origin, direction, budget)
            : round_chord(origin, direction, collider.radius);
        float distance = exact_max(flush_to_zero(chord.entry, TINY), 0.0);
        if (is_crossed(chord) && is_nearer(distance, slot, best)) {
            vec3 normal = is_oriented ? rotate(collider.rotation, chord.normal) : chord.normal;
            best = RayHit(distance > 0.0 ? normal : -ray.direction, distance, slot, 0u, 0u, 0u);
        }
        return;
    }
    LocalRay local = local_ray(ray, collider);
    SweptAabb swept = ray_aabb(origin, direction, best.distance);
    uint count = triangle_count(collider.shape);
    for (uint index = 0u; find_triangle(swept, collider.shape, index, count, budget); index++) {
        float before = best.distance;
        Axes corners = triangle_of(collider.shape, index).corners;
        cast_ray_at_triangle(best, local, slot, collider.rotation, corners, index + 1u);
        if (best.distance < before) {
            swept = ray_aabb(origin, direction, best.distance);
        }
    }
}

// Where a query has met a collider.
struct PartHit {
    vec3 point;
    // HUGE if it has not.
    float distance;
    vec3 normal;
    // The mesh's triangle, counted from one; zero for other shapes.
    uint triangle;
};

PartHit part_hit_of(Ray ray, RayHit hit) {
    return PartHit(ray.origin + ray.direction * hit.distance, hit.distance, hit.normal, hit.triangle);
}

// A hit on the collider in `slot`, in the layout of the public header. `triangle` is the user's number.
PhysicsRayHit published_hit(PartHit hit, uint slot, uint triangle) {
    Collider collider = colliders[slot];
    Pose pose = poses[collider.body];
    uvec3 local = floatBitsToUint(flush_to_zero3(unrotate(pose.rotation, hit.point - pose.position), TINY));
    return PhysicsRayHit(
        flush_to_zero3(hit.point, TINY), hit.distance, flush_to_zero3(hit.normal, TINY), PHYSICS_RAY_HIT, collider.body,
        identities[collider.body].generation, slot, collider.generation, triangle, local.x, local.y, local.z);
}
