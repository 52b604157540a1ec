// What a probe finds of one convex part: a collider that is no mesh, or a triangle.

#include "shared/collision/gjk.glsl"
#include "shared/collision/segments.glsl"
#include "shared/collision/triangle_edges.glsl"
#include "shared/constants.glsl"
#include "shared/controllers/probe.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/convex.glsl"
#include "shared/shape/mesh.glsl"
#include "shared/shape/triangle.glsl"

// A probe in a collider's axes, with the origin at the probe's centre.
struct LocalProbe {
    Convex core;
    vec3 direction;
    vec3 up;
    // The probe's centre in the collider's frame.
    vec3 place;
};

// The point of a probe's core that is farthest beneath a plane with this normal.
vec3 lowest_point(LocalProbe local, vec3 normal) {
    Axes axes = local.core.axes;
    return from_axes(axes, analytic_support(local.core, flush_to_zero3(onto_axes(axes, -normal), TINY)));
}

// The gap from a core to a part, or zeros if they meet. `guess` leads toward the part.
Separation gap_to_part(Convex core, Convex part, vec3 guess) {
    Separation found;
    if (has_closed_form(core.shape, part.shape)) {
        found = closed_separation(core, part);
    } else {
        float size = core.radius + max_component(core.half_extents);
        GjkSearch search = gjk(core, part, guess, size, vec2(TOUCHING_CORES * size, HUGE), HUGE);
        if (search.is_apart != 0u) {
            found = search.best;
        }
    }
    return found;
}

// Takes a cast's hit for `best`, if it counts and comes first.
void note_cast(Probe probe, LocalProbe local, ProbeHit hit, inout ProbeHit best) {
    bool is_steep = dot3(hit.normal, local.up) < probe.slope_cosine - SLOPE_TOLERANCE;
    hit.rank = flush_to_zero(hit.distance + (is_steep ? probe.steep_handicap : 0.0), TINY);
    bool is_low = dot3(hit.point, local.up) <= (is_steep ? probe.steep_limit : probe.walkable_limit);
    if (is_low && hit.distance <= probe.reach && hit.rank < best.rank) {
        best = hit;
    }
}

// Where a cast meets the plane through `corner`. Nothing beneath that plane is met sooner.
ProbeHit cast_at_plane(LocalProbe local, vec3 normal, vec3 corner, uint triangle) {
    float closing = -dot3(normal, local.direction);
    vec3 lowest = lowest_point(local, normal) - normal * local.core.radius;
    float distance = dot3(normal, lowest - corner) * reciprocal(closing);
    return ProbeHit(
        0.0, closing > GLANCING_CAST ? distance : -HUGE, lowest + local.direction * distance, normal, 0u, triangle, 0u);
}

// Casts at any convex part, from the distance `start`, by Newton's method. The gap between convex shapes is convex
// along a straight path, so no step passes the first touch (Gino van den Bergen, "Ray Casting against General Convex
// Objects", 2004).
void cast_at_convex(
    Probe probe, LocalProbe local, Convex part, vec3 front, float start, uint triangle, inout ProbeHit best
) {
    Convex core = local.core;
    float distance = start;
    vec3 guess = local.direction;
    bool goes_on = true;
    for (int advance = 0; advance < PROBE_ADVANCES && goes_on; advance++) {
        core.center = local.direction * distance;
        Separation found = gap_to_part(core, part, guess);
        float gap = found.gap - (core.radius + part.radius);
        float closing = dot3(found.normal, local.direction);
        bool is_inside = probe.kind == PROBE_FEELER && advance == 0 && gap < 0.0;
        distance += is_inside ? 0.0 : gap * reciprocal(closing);
        goes_on = closing > GLANCING_CAST && distance <= exact_min(probe.reach, best.rank);
        bool has_arrived = abs(gap) <= PROBE_TOLERANCE * core.radius || advance == PROBE_ADVANCES - 1;
        if ((is_inside || (goes_on && has_arrived)) && dot3(found.normal, front) < STEEP_FEATURE) {
            vec3 point = found.witness + found.normal * (found.gap - part.radius);
            note_cast(probe, local, ProbeHit(0.0, distance, point, -found.normal, 0u, triangle, 0u), best);
        }
        goes_on = goes_on && !has_arrived && !is_inside;
        guess = found.normal;
    }
}

// Whether a cast could meet a triangle before its best hit, given where it meets the triangle's plane. One that lies
// beneath the plane of that hit cannot.
bool may_come_first(Probe probe, ProbeHit best, Axes corners, float plane_distance) {
    float tolerance = PROBE_TOLERANCE * probe.radius;
    bool is_beneath = max_component(onto_axes(corners, best.normal)) <= dot3(best.point, best.normal) + tolerance;
    return plane_distance < exact_min(probe.reach, best.rank - tolerance)
        && !(best.rank == best.distance && best.rank < HUGE && is_beneath);
}

// The normal of the plane through an edge that a cast meets last, which is where it touches the edge's line. It leans
// outward from `front`, so the triangle lies beneath it. `change` is the search's last.
//
// Across the edge, let b point against the cast and w outward, and let the normal be n = b + s w. A disc of radius r
// about the axle y, with a rim of radius a, meets that plane at a distance that is in proportion to
//
//   g(s) = -n . corner - r q - a p,  where p = |n| and q^2 = p^2 - (n . y)^2.
//
// That is concave, with -g'' = r (y . along)^2 / q^3 + a / p^3, and Newton's method climbs it.
vec3 normal_at_edge(LocalProbe local, vec3 corner, vec3 along, vec3 front, out float change) {
    vec3 b = unit_or_zero(flattened(-local.direction, along));
    vec3 w = cross3(along, b);
    vec3 axle = flush_to_zero3(onto_axes(Axes(b, w, along), local.core.axes.y), 1e-6);
    vec2 radii = vec2(local.core.half_extents.x, local.core.radius);
    float least = flush_to_zero(dot3(front, w) * reciprocal(dot3(front, b)), 1e-6);
    float s = least;
    change = HUGE;
    for (int iteration = 0; iteration < LEAN_ITERATIONS && abs(change) > LEAN_TOLERANCE; iteration++) {
        float lean = axle.x + s * axle.y;
        vec2 inverses = vec2(exact_inverse_sqrt(exact_max(1.0 + s * s - lean * lean, 1e-6)),
            exact_inverse_sqrt(1.0 + s * s));
        vec2 rates = radii * inverses;
        vec2 bends = rates * inverses * inverses;
        float slope = -(dot3(w, corner) + rates.x * (s - axle.y * lean) + rates.y * s);
        change = slope * reciprocal(bends.x * axle.z * axle.z + bends.y);
        s = flush_to_zero(clamped(s + change, least, 1.0 / GLANCING_CAST), 1e-6);
    }
    return unit_or_zero(b + w * s);
}

// Casts at the edge beyond which a cast meets a triangle's plane, and says whether that has settled the triangle.
bool cast_at_edge(Probe probe, LocalProbe local, Axes corners, vec3 front, uint triangle, inout ProbeHit best) {
    ProbeHit hit = cast_at_plane(local, front, corners.x, triangle);
    vec3 areas = edge_areas(corners, front, hit.point);
    float least = min_component(areas);
    if (hit.distance == -HUGE || least >= 0.0) {
        return false;
    }
    vec3 corner = areas.x == least ? corners.x : areas.y == least ? corners.y : corners.z;
    vec3 edge = (areas.x == least ? corners.y : areas.y == least ? corners.z : corners.x) - corner;
    float change = 0.0;
    hit = cast_at_plane(local, normal_at_edge(local, corner, unit_or_zero(edge), front, change), corner, triangle);
    float place = dot3(hit.point - corner, edge);
    bool is_on_edge = abs(change) <= LEAN_TOLERANCE && hit.distance >= 0.0 && place >= 0.0
        && place <= squared_length(edge) && dot3(hit.normal, front) > -STEEP_FEATURE;
    if (is_on_edge) {
        note_cast(probe, local, hit, best);
    }
    return is_on_edge || !may_come_first(probe, best, corners, hit.distance);
}

// Whether a part has this normal only at an edge or a corner. `front` is zero but for a triangle.
bool is_edge_normal(Convex part, vec3 front, vec3 normal) {
    float cosine = part.radius > 0.0 ? 1.0 : max_component(abs(normal));
    if (shape_of(part.shape) == SHAPE_MESH) {
        cosine = dot3(front, normal);
    } else if (shape_of(part.shape) == SHAPE_HULL) {
        cosine = dot3(geometry_vector(hull_face(part.shape, normal, 0.0)).xyz, normal);
    } else if (part.shape == SHAPE_CYLINDER) {
        cosine = exact_max(abs(normal.y), length3(vec3(normal.x, 0.0, normal.z)));
    }
    return cosine < SAME_FACE;
}

// Takes an overlap with a part for `best`, if it counts and comes first. `front` is zero but for a triangle.
//
// A character in the air lands on whatever is level enough. One that stands may walk up such a face to any height.
// A wall beside the capsule's shaft is equally near at any height. Whether it is too high to step onto is asked again,
// of the point of the shaft that is just too high.
void overlap_part(Probe probe, LocalProbe local, Convex part, vec3 front, uint triangle, inout ProbeHit best) {
    Convex core = local.core;
    ProbeHit hit = no_probe_hit();
    bool asks = true;
    for (int attempt = 0; attempt < 2 && asks; attempt++) {
        Separation found = gap_to_part(core, part, -local.up);
        vec3 point = found.witness + found.normal * (found.gap - part.radius);
        float gap = flush_to_zero(found.gap - (core.radius + part.radius), TINY);
        float rise = -dot3(found.normal, local.up);
        bool is_wall = probe.kind == PROBE_WALLS;
        bool is_steep = rise < probe.slope_cosine - SLOPE_TOLERANCE;
        bool counts = gap < probe.reach && dot3(found.normal, front) < STEEP_FEATURE
            && (probe.kind == PROBE_ROOM || found.gap > TOUCHING_CORES * core.radius)
            && (!is_wall || is_steep || probe.steep_limit > -HUGE);
        if (counts && attempt == 0) {
            hit = ProbeHit(gap, gap, point, -found.normal, 0u, triangle, 0u);
        }
        bool is_high = dot3(point, local.up) > probe.steep_limit;
        if (counts && is_wall && is_high) {
            hit.rank -= is_steep ? 2.0 * core.radius : 0.0;
            hit.is_high = is_steep || is_edge_normal(part, front, -found.normal) ? 1u : 0u;
        }
        asks = counts && is_wall && !is_high && rise < GLANCING_CAST;
        core.center = local.up * (probe.steep_limit + PROBE_SKIN * core.radius);
        core.half_extents = vec3(0.0);
    }
    if (hit.rank < best.rank) {
        best = hit;
    }
}

// Whether a wheel's hit is on an edge that lies within a wall. Nothing keeps a wheel out of a wall, and it would climb
// that by its seams.
bool is_seam_in_wall(Probe probe, LocalProbe local, Convex part, vec3 front, ProbeHit hit) {
    if (probe.shape != SHAPE_CYLINDER || dot3(front, local.up) >= probe.slope_cosine) {
        return false;
    }
    Triangle triangle = triangle_of(part.shape, hit.triangle - 1u);
    triangle.corners = Axes(part.axes.x - hit.point, part.axes.y - hit.point, part.axes.z - hit.point);
    return exposure_of(triangle, front, hit.normal, probe.radius, probe.radius) != NORMAL_EXPOSED;
}

// Tests a part in full. A cast starts at the distance `start`.
void probe_part(
    Probe probe, LocalProbe local, Convex part, vec3 front, float start, uint triangle, inout ProbeHit best
) {
    if (!is_cast(probe)) {
        overlap_part(probe, local, part, front, triangle, best);
        return;
    }
    bool is_triangle = shape_of(part.shape) == SHAPE_MESH;
    ProbeHit found = best;
    bool is_settled = false;
    if (is_triangle) {
        is_settled = cast_at_edge(probe, local, part.axes, front, triangle, found);
    }
    if (!is_settled) {
        cast_at_convex(probe, local, part, front, start, triangle, found);
    }
    if (found.rank < best.rank && !(is_triangle && is_seam_in_wall(probe, local, part, front, found))) {
        best = found;
    }
}

// A convex collider as a part. A box is cut down to what the probe can reach, so that a vast one costs no precision.
Convex convex_part(Probe probe, LocalProbe local, WorldCollider target) {
    Convex part = Convex(-local.place, axes_of(no_rotation()), target.half_extents, target.radius, target.shape);
    if (target.shape == SHAPE_CUBOID) {
        float reach = 2.0 * (probe.radius + max_component(probe.half_extents)) + abs(probe.reach);
        vec3 low = clamped3(-target.half_extents - local.place, 2.0 * reach);
        vec3 high = clamped3(target.half_extents - local.place, 2.0 * reach);
        part.center = 0.5 * (low + high);
        part.half_extents = 0.5 * (high - low);
    }
    return part;
}

// Casts at the face of a box that is most nearly in the way, and says whether that has settled it.
bool cast_at_box_face(Probe probe, LocalProbe local, Convex box, inout ProbeHit best) {
    vec3 normal = cuboid_feature(vec3(0.0), -local.direction).normal;
    ProbeHit hit = cast_at_plane(local, normal, box.center + normal * box.half_extents, 0u);
    bool is_on_face = max_component(abs(flattened(hit.point - box.center, normal)) - box.half_extents) <= 0.0;
    if (is_on_face && hit.distance >= 0.0) {
        note_cast(probe, local, hit, best);
    }
    return hit.distance > probe.reach || (is_on_face && hit.distance >= 0.0);
}
