// The debug lines of colliders and bodies.

#include "shared/body/body.glsl"
#include "shared/debug/stroke.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/convex.glsl"
#include "shared/shape/mesh.glsl"
#include "shared/tables/scene.glsl"

// A cuboid has the most.
const uint OUTLINE_STROKES = 12u;
// How far from a hull's face a vertex of it may lie, as a share of the hull's reach.
const float ON_FACE = 5e-5;

uint outline_colour(uint slot) {
    Pose pose = poses[colliders[slot].body];
    ColliderFlags flags = collider_filters[slot].flags;
    uint of_moving = !is_awake(pose) ? INK_GREY : body_type_of(pose) == BODY_KINEMATIC ? INK_BLUE : INK_ORANGE;
    uint of_solid = body_type_of(pose) == BODY_FIXED ? INK_GREEN : of_moving;
    return has_bits(flags, COLLIDER_WATER) ? INK_CYAN : has_bits(flags, COLLIDER_SENSOR) ? INK_PURPLE : of_solid;
}

// One of the 12 edges of a box whose half sides are `sides`.
Stroke box_edge(vec3 center, Axes sides, uint index, uint colour) {
    vec3 along = nth_axis(sides, index >> 2u);
    vec3 middle = center + nth_axis(sides, (index >> 2u) + 1u) * (has_bits(index, 1u) ? 1.0 : -1.0)
        + nth_axis(sides, (index >> 2u) + 2u) * (has_bits(index, 2u) ? 1.0 : -1.0);
    return straight(middle - along, middle + along, colour);
}

// A cylinder or a capsule: two rims, four sides, and for a capsule two half circles over each end.
Stroke round_stroke(WorldCollider collider, uint index, uint colour) {
    float radius = collider.half_extents.x + collider.radius;
    Axes axes = axes_of(collider.rotation);
    Axes radii = scaled_axes(axes, vec3(radius));
    vec3 shaft = axes.y * collider.half_extents.y;
    float side = has_bits(index, 1u) ? 1.0 : -1.0;
    vec3 across = has_bits(index, 2u) ? radii.x : radii.z;
    Stroke stroke = no_stroke();
    if (index < 2u) {
        stroke = circle(collider.position + shaft * side, radii.x, radii.z, colour);
    } else if (index < 6u) {
        vec3 middle = collider.position + across * side;
        stroke = straight(middle - shaft, middle + shaft, colour);
    } else if (index < 10u && collider.shape == SHAPE_CAPSULE) {
        stroke = arc(collider.position + shaft * side, across, radii.y * side, 0.5, colour);
    }
    return stroke;
}

// Hulls and meshes have none of these; see `edge_stroke`.
Stroke primitive_stroke(WorldCollider collider, uint index, uint colour) {
    Axes sides = scaled_axes(axes_of(collider.rotation), collider.half_extents + vec3(collider.radius));
    Stroke stroke = no_stroke();
    if (collider.shape == SHAPE_SPHERE && index < 3u) {
        stroke = circle(collider.position, nth_axis(sides, index), nth_axis(sides, index + 1u), colour);
    } else if (collider.shape == SHAPE_CUBOID) {
        stroke = box_edge(collider.position, sides, index, colour);
    } else if (collider.shape == SHAPE_CAPSULE || collider.shape == SHAPE_CYLINDER) {
        stroke = round_stroke(collider, index, colour);
    }
    return stroke;
}

bool is_collider_shown(uint slot) {
    if (colliders[slot].shape == SHAPE_NONE) {
        return false;
    }
    return is_shown(poses[colliders[slot].body]);
}

Stroke outline_stroke(DebugView view, uint slot, uint index) {
    if (!is_collider_shown(slot)) {
        return no_stroke();
    }
    return primitive_stroke(drawn_collider(view, slot), index, outline_colour(slot));
}

// The collider's own AABB, without the broad phase's margins.
Stroke aabb_stroke(DebugView view, uint slot, uint index) {
    if (!is_collider_shown(slot)) {
        return no_stroke();
    }
    WorldCollider collider = drawn_collider(view, slot);
    // Only the bounds of what is awake are worked out in full.
    Pose awake = poses[collider.body];
    awake.status = BODY_DYNAMIC;
    Bounds core = core_bounds(collider, awake);
    Axes sides = scaled_axes(axes_of(no_rotation()), 0.5 * (core.up + core.down) + vec3(collider.radius));
    return box_edge(collider.position + 0.5 * (core.up - core.down), sides, index, INK_MAGENTA);
}

// How many triangles `edge_stroke` takes for a collider's `shape`.
uint outlined_triangles(uint shape) {
    uint count = 0u;
    if (shape_of(shape) == SHAPE_HULL) {
        count = hull_triangle_slots(shape);
    } else if (shape_of(shape) == SHAPE_MESH) {
        count = triangle_count(shape);
    }
    return count;
}

// Whether two of a hull's faces meet along a line between two of its vertices. A face's diagonal lies in only one.
bool is_crease(uint shape, vec3 start, vec3 end) {
    uvec4 header = geometry[geometry_of(shape)];
    float tolerance = ON_FACE * hull_reach(shape);
    uint faces = 0u;
    for (uint face = 0u; face < header.y; face++) {
        vec4 plane = geometry_vector(geometry_of(shape) + 1u + header.x + 2u * face);
        faces += uint(exact_min(dot3(plane.xyz, start), dot3(plane.xyz, end)) >= plane.w - tolerance);
    }
    return faces > 1u;
}

// True of just one of an edge's two directions.
bool leads_forward(vec3 start, vec3 end) {
    return start.x < end.x || (start.x == end.x && (start.y < end.y || (start.y == end.y && start.z < end.z)));
}

// One of the three edges of a hull's or a mesh's triangle. Where each edge is sure to have a twin, one is drawn.
Stroke edge_stroke(DebugView view, uint slot, uint triangle, uint index) {
    uint shape = colliders[slot].shape;
    if (!is_collider_shown(slot) || triangle >= outlined_triangles(shape)) {
        return no_stroke();
    }
    bool is_hull = shape_of(shape) == SHAPE_HULL;
    Axes corners = is_hull ? hull_triangle(shape, triangle) : triangle_of(shape, triangle).corners;
    vec3 start = nth_axis(corners, index);
    vec3 end = nth_axis(corners, index + 1u);
    bool is_drawn = leads_forward(start, end);
    if (!is_hull) {
        is_drawn = is_drawn || !is_two_sided(shape);
    } else if (is_drawn) {
        // A spare triangle has the same corner twice.
        is_drawn = squared_length(corners.y - corners.z) > 0.0 && is_crease(shape, start, end);
    }
    if (!is_drawn) {
        return no_stroke();
    }
    WorldCollider collider = drawn_collider(view, slot);
    return straight(
        collider.position + rotate(collider.rotation, start), collider.position + rotate(collider.rotation, end),
        outline_colour(slot));
}

// One of the three arms of a cross at the centre of mass of a body that can move.
Stroke sleep_stroke(DebugView view, uint body, uint index) {
    if (!is_shown(poses[body]) || body_type_of(poses[body]) == BODY_FIXED) {
        return no_stroke();
    }
    Pose pose = drawn_pose(view, body);
    vec3 center = point_on_body(pose, body_properties[body].local_center);
    vec3 arm = nth_axis(axes_of(pose.rotation), index) * view.marker;
    return straight(center - arm, center + arm, is_awake(pose) ? INK_YELLOW : INK_BLUE);
}
