// Shape casts, overlaps and nearest points, against one part of a collider: a convex shape, or a mesh's triangle, which
// is counted from one. No result depends on what else has been found, so any search gives the same.

#include "shared/collision/time_of_impact.glsl"
#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/particles/collision.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/convex.glsl"
#include "shared/shape/mesh.glsl"
#include "shared/shape/ray.glsl"
#include "shared/shape/triangle.glsl"

// What a ShapeQuery asks.
#define QueryType ENUM
const QueryType QUERY_CAST = 0u;
const QueryType QUERY_OVERLAPS = 1u;
const QueryType QUERY_NEAREST = 2u;

struct ShapeQuery {
    // The filter and the greatest distance; for a cast the direction too, and for a nearest point the origin.
    Ray path;
    WorldCollider shape;
    QueryType kind;
    // Its room in the list of overlaps.
    uint first_overlap;
    uint most_overlaps;
    uint unused;
};

PartHit no_part_hit() { return PartHit(vec3(0.0), HUGE, vec3(0.0), 0u); }

// How far a search must go on, so that rounding hides nothing that ties with a hit at this distance.
float widened_reach(float distance) { return distance * 1.0001 + 1e-4; }

// The half extents of a box about a query's shape, in the axes of `frame`, with room for a cast's tolerance.
vec3 query_extents(WorldCollider own, vec4 frame) {
    return turned_extents(axes_of(compose(conjugate(frame), own.rotation)), own.half_extents)
        + vec3(own.radius + 2.0 * TOI_TOLERANCE + 1e-6 * max_component(abs(own.position)));
}

// The distances along its path between which a shape is near a part: within its box, and near a triangle's plane.
vec2 interval_near(WorldCollider own, Ray path, WorldCollider target, uint triangle) {
    vec3 start = unrotate(target.rotation, own.position - target.position);
    vec3 direction = flush_to_zero3(unrotate(target.rotation, path.direction), TINY);
    vec3 extents = target.half_extents + vec3(target.radius);
    Chord chord = Chord(vec3(0.0), 0.0, path.reach);
    if (triangle != 0u) {
        Axes corners = triangle_of(target.shape, triangle - 1u).corners;
        vec3 normal = sliver_normal(corners);
        float clearance = 1.5 * outer_radius(own) + 2.0 * TOI_TOLERANCE + 1e-5 * length3(start - corners.x);
        if (abs(dot3(normal, direction)) >= 1e-3) {
            clip_to_slab(chord, normal, clearance, dot3(normal, start - corners.x), dot3(normal, direction));
        }
        MeshNode node = leaf_node(corners);
        start -= 0.5 * (node.low + node.high);
        extents = 0.5 * (node.high - node.low);
    }
    extents += query_extents(own, target.rotation) + 1e-6 * (extents + abs(start));
    for (int axis = 0; axis < 3; axis++) {
        clip_to_slab(chord, vec3(0.0), extents[axis], start[axis], direction[axis]);
    }
    return vec2(chord.entry, chord.exit);
}

// A shape that touches a triangle from wholly on one side of its plane gets the face's normal. The `rough` one that a
// search finds may be that of an inner edge, by the rounding of a large triangle's corners.
vec3 normal_on_triangle(WorldCollider own, WorldCollider target, uint triangle, vec3 rough) {
    Axes corners = triangle_of(target.shape, triangle - 1u).corners;
    vec3 face = rotate(target.rotation, sliver_normal(corners));
    face = dot3(face, rough) < 0.0 ? -face : face;
    vec3 from_corner = own.position - target.position - rotate(target.rotation, corners.x);
    Convex core = Convex(from_corner, axes_of(own.rotation), own.half_extents, own.radius, own.shape);
    float height = dot3(face, support(core, -face)) - own.radius;
    float size = length3(corners.x) + length3(corners.y) + length3(corners.z);
    return dot3(face, rough) > 0.9 && height >= -2e-7 * size ? face : rough;
}

// Where a convex shape that follows `path` first touches a part.
PartHit cast_at_part(WorldCollider own, Ray path, WorldCollider target, uint triangle) {
    vec2 interval = interval_near(own, path, target, triangle);
    float length = interval.y - interval.x;
    if (length < 0.0) {
        return no_part_hit();
    }
    WorldCollider start = own;
    start.position += path.direction * interval.x;
    Trajectory still;
    Trajectory moving = Trajectory(flush_to_zero3(path.direction * length, TINY), 0.0, vec3(0.0), 0.0);
    TimeOfImpact impact = time_of_impact(start, moving, target, still, triangle, 0.0, TOI_FORESEEN);
    if (impact.outcome != TOI_HIT) {
        return no_part_hit();
    }
    float gone = impact.time * length;
    float distance = exact_min(flush_to_zero(interval.x + gone, TINY), path.reach);
    start.position += path.direction * gone;
    vec3 normal = triangle != 0u ? normal_on_triangle(start, target, triangle, -impact.normal) : -impact.normal;
    return PartHit(start.position + impact.offset, distance, normal, triangle);
}

// From a point outside a hull to its nearest, both in the hull's frame.
vec3 offset_to_hull(uint shape, vec3 point) {
    vec3 nearest = vec3(0.0);
    float least = HUGE;
    for (uint index = 0u; index < hull_triangle_slots(shape); index++) {
        Axes corners = hull_triangle(shape, index);
        Axes around = Axes(corners.x - point, corners.y - point, corners.z - point);
        vec3 toward = from_axes(around, triangle_barycentrics(around));
        if (squared_length(corners.y - corners.z) > 0.0 && squared_length(toward) < least) {
            nearest = toward;
            least = squared_length(toward);
        }
    }
    return nearest;
}

// A part's nearest point. One that is inside is its own.
PartHit nearest_on_part(vec3 point, WorldCollider target, uint triangle) {
    vec3 local = unrotate(target.rotation, point - target.position);
    vec4 found = nearest_part(target, triangle - 1u, local);
    if (shape_of(target.shape) == SHAPE_HULL && found.w > 0.0) {
        vec3 toward = flush_to_zero3(offset_to_hull(target.shape, local), TINY);
        found = vec4(squared_length(toward) > 0.0 ? unit_or_zero(toward) : found.xyz, length3(toward));
    }
    vec3 inward = unit_or_zero(rotate(target.rotation, found.xyz));
    inward = squared_length(inward) > 0.5 ? inward : vec3(0.0, -1.0, 0.0);
    float distance = exact_max(flush_to_zero(found.w, TINY), 0.0);
    return PartHit(point + inward * distance, distance, -inward, triangle);
}
