// How a controller feels for what is around it: by a cast of a rounded shape, or by that shape's deepest overlap.
//
// A backend offers a probe every collider whose fat AABB `probe_aabb` overlaps. Each is tested by itself, and the least
// rank wins, so the order in which they come makes no difference. A shape's core stays clear of what it rests on, so no
// test needs EPA.

#include "shared/collision/gjk.glsl"
#include "shared/collision/segments.glsl"
#include "shared/collision/triangle_edges.glsl"
#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/convex.glsl"
#include "shared/shape/mesh.glsl"
#include "shared/shape/triangle.glsl"
#include "shared/step/pairs.glsl"
#include "shared/tables/scene.glsl"
#include "shared/tables/step.glsl"

#define ProbeType ENUM
// The search is over.
const ProbeType PROBE_NONE = 0u;
// The first surface below that is no higher than the probe's limits.
const ProbeType PROBE_GROUND = 1u;
// The first surface in any direction, or one that the probe starts in.
const ProbeType PROBE_FEELER = 2u;
// The deepest overlap with what is in a character's way. What is too steep, and too high to step onto, comes first.
const ProbeType PROBE_WALLS = 3u;
// The deepest overlap with anything, and with what is immovable and stands still.
const ProbeType PROBE_ROOM = 4u;
const ProbeType PROBE_SCENERY = 5u;

struct Probe {
    ProbeType kind;
    vec3 center;
    vec4 rotation;
    // A sphere, a capsule, or a disc with a rounded rim, which is a cylinder of no height.
    uint shape;
    vec3 half_extents;
    float radius;
    vec3 direction;
    // How far a cast goes. For an overlap, minus the least depth that counts.
    float reach;
    vec3 up;
    float slope_cosine;
    // The heights above `center` up to which a steep and a walkable surface may be stepped on.
    float steep_limit;
    float walkable_limit;
    // Metres by which a steep surface must be nearer than a walkable one to come first.
    float steep_handicap;
    // A one-way collider holds only what it meets after this distance.
    float one_way_from;
    uint body;
    uint memberships;
    uint partners;
};

struct ProbeHit {
    float rank;
    // How far a cast went, or the gap of an overlap.
    float distance;
    // From the probe's `center`.
    vec3 point;
    // Out of the surface. Zero if the probe's core is inside it.
    vec3 normal;
    uint collider;
    // Counted from one.
    uint triangle;
    // Not zero for a wall that is too high to step onto.
    uint is_high;
};

ProbeHit no_probe_hit() { return ProbeHit(HUGE, HUGE, vec3(0.0), vec3(0.0), NONE, 0u, 0u); }

bool is_cast(Probe probe) { return probe.kind <= PROBE_FEELER; }

bool is_walkable(Probe probe, vec3 normal) { return dot3(normal, probe.up) >= probe.slope_cosine - SLOPE_TOLERANCE; }

SweptAabb probe_aabb(Probe probe) {
    vec3 extents = turned_extents(axes_of(probe.rotation), probe.half_extents) + vec3(probe.radius);
    return swept_aabb(probe.center, extents, probe.direction * probe.reach);
}

// Widens a box to hold a probe's whole path.
void enclose_probe(Probe probe, inout vec3 low, inout vec3 high) {
    vec3 extents = probe_aabb(probe).reach;
    vec3 end = probe.center + probe.direction * probe.reach;
    low = exact_min3(low, exact_min3(probe.center, end) - extents);
    high = exact_max3(high, exact_max3(probe.center, end) + extents);
}

// One search that offers all that the probes in such a box would be offered, whatever their rounding.
SweptAabb aabb_around(vec3 low, vec3 high) {
    return swept_aabb(0.5 * (low + high), 0.51 * (high - low) + 1e-6 * (abs(low) + abs(high)), vec3(0.0));
}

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

// What is left to search of a mesh.
struct MeshSearch {
    uint index;
    uint end;
    uint budget;
};

// The AABB of the path of a probe's core, and the distance from it within which a triangle may count.
struct ProbePath {
    vec3 low;
    float reach;
    vec3 high;
};

// The path ends at the best hit so far.
ProbePath probe_path(Probe probe, LocalProbe local, float best_rank) {
    vec3 path = local.direction * exact_max(exact_min(probe.reach, best_rank), 0.0);
    vec3 extents = turned_extents(local.core.axes, local.core.half_extents);
    return ProbePath(
        local.place + (exact_min3(path, vec3(0.0)) - extents), probe.radius + PROBE_SKIN * probe.radius,
        local.place + (exact_max3(path, vec3(0.0)) + extents));
}

// Rounding cannot make this miss a node that contains one that is near, so any traversal finds the same triangles.
bool is_near_path(ProbePath path, MeshNode node) {
    vec3 apart = exact_max3(exact_max3(node.low - path.high, path.low - node.high), vec3(0.0));
    return squared_length(apart) <= path.reach * path.reach;
}

// Moves on to the next triangle whose AABB is near a path, and says whether there is one.
bool find_near_triangle(ProbePath path, uint shape, inout MeshSearch search) {
    uint top = top_level(shape);
    uint level = level_starting_at(search.index, top);
    bool found = false;
    while (!found && search.index < search.end && search.budget != 0u) {
        search.budget -= 1u;
        bool is_near = is_near_path(path, mesh_node(shape, level, search.index));
        found = is_near && level == 0u;
        leave_node(is_near, top, level, search.index);
    }
    return found;
}

Axes seen_from(LocalProbe local, Axes corners) {
    return Axes(corners.x - local.place, corners.y - local.place, corners.z - local.place);
}

// A triangle's corners from the probe's centre, and its normal.
Axes corners_from(LocalProbe local, uint shape, uint index, out vec3 front) {
    Axes corners = triangle_of(shape, index).corners;
    front = sliver_normal(corners);
    return seen_from(local, corners);
}

// Whether a cast passes a triangle by, between the distances at which it meets its plane and at which it ends. A ball
// about the probe cuts that plane in a circle, which is small while the probe is barely through.
bool passes_by(Probe probe, LocalProbe local, ProbeHit best, Axes corners, vec3 front, float plane_distance) {
    float end = exact_min(probe.reach, best.rank);
    float radius = local.core.radius * (1.0 + PROBE_SKIN) + max_component(local.core.half_extents);
    vec3 center = local.direction * end;
    float height = plane_distance > -HUGE ? clamped(dot3(front, center - corners.x), 0.0, radius) : 0.0;
    float drift = end - exact_max(plane_distance, 0.0);
    // Twice a sum of squares bounds the square of the sum.
    float reach_squared =
        2.0 * (radius * radius - height * height + drift * drift * squared_length(cross3(local.direction, front)));
    vec3 ends[3] = vec3[3](corners.x, corners.y, corners.z);
    bool is_outside = false;
    for (int i = 0; i < 3; i++) {
        vec3 outward = cross3(ends[(i + 1) % 3] - ends[i], front);
        float beyond = flush_to_zero(dot3(outward, center - ends[i]), TINY);
        is_outside = is_outside || beyond * abs(beyond) > reach_squared * squared_length(outward) + TINY;
    }
    return is_outside;
}

// Takes a hit on a triangle's plane if it is on the face, and says whether the edges are still to be tried.
bool take_face_hit(Probe probe, LocalProbe local, Axes corners, ProbeHit hit, inout ProbeHit best) {
    bool is_on_face = hit.distance >= 0.0 && lies_over(corners, hit.normal, hit.point);
    if (is_on_face) {
        note_cast(probe, local, hit, best);
    }
    return !is_on_face && may_come_first(probe, best, corners, hit.distance);
}

// Casts at a mesh's faces alone, which takes no iteration and is nearly always enough. Narrows the search to the
// triangles whose edges are still to be tried.
void cast_at_faces(Probe probe, LocalProbe local, uint shape, inout MeshSearch search, inout ProbeHit best) {
    uvec2 rest = uvec2(search.end, 0u);
    while (find_near_triangle(probe_path(probe, local, best.rank), shape, search)) {
        vec3 front = vec3(0.0);
        Axes corners = corners_from(local, shape, search.index, front);
        if (take_face_hit(probe, local, corners, cast_at_plane(local, front, corners.x, search.index + 1u), best)) {
            rest = uvec2(min_word(rest.x, search.index), search.index + 1u);
        }
        search.index += 1u;
    }
    search = MeshSearch(rest.x, rest.y, PROBE_MESH_NODES);
}

// Whether a triangle needs its full test, and the distance at which a cast at it starts.
bool needs_full_test(Probe probe, LocalProbe local, ProbeHit best, Axes corners, vec3 front, out float start) {
    start = 0.0;
    bool is_needed = false;
    if (is_cast(probe)) {
        ProbeHit hit = cast_at_plane(local, front, corners.x, 0u);
        start = exact_max(hit.distance, 0.0);
        is_needed = may_come_first(probe, best, corners, hit.distance)
            && !passes_by(probe, local, best, corners, front, hit.distance);
    } else {
        is_needed = dot3(front, lowest_point(local, front) - corners.x) - probe.radius < probe.reach;
    }
    return is_needed;
}

LocalProbe local_probe(Probe probe, WorldCollider target) {
    Axes frame = axes_of(target.rotation);
    Axes own = axes_of(compose(conjugate(target.rotation), probe.rotation));
    return LocalProbe(
        Convex(vec3(0.0), own, probe.half_extents, probe.radius, probe.shape), onto_axes(frame, probe.direction),
        onto_axes(frame, probe.up), onto_axes(frame, probe.center - target.position));
}

// A hit in a collider's axes, in the world's.
ProbeHit placed_hit(ProbeHit local_hit, WorldCollider target, uint slot) {
    ProbeHit hit = local_hit;
    if (hit.rank < HUGE) {
        Axes frame = axes_of(target.rotation);
        hit.point = from_axes(frame, hit.point);
        hit.normal = from_axes(frame, hit.normal);
        hit.collider = slot;
    }
    return hit;
}

// What a probe finds of one collider, which stands at `target`.
ProbeHit probe_collider(Probe probe, WorldCollider target, uint slot) {
    LocalProbe local = local_probe(probe, target);
    ProbeHit best = no_probe_hit();
    bool is_mesh = shape_of(target.shape) == SHAPE_MESH;
    MeshSearch search;
    Convex part = convex_part(probe, local, target);
    vec3 extents = target.half_extents + vec3(target.radius);
    bool has_part = !is_mesh && is_near_path(probe_path(probe, local, HUGE), MeshNode(-extents, extents));
    if (is_mesh) {
        search = MeshSearch(0u, triangle_count(target.shape), PROBE_MESH_NODES);
    }
    if (is_cast(probe) && is_mesh) {
        cast_at_faces(probe, local, target.shape, search, best);
    } else if (is_cast(probe) && target.shape == SHAPE_CUBOID && has_part) {
        has_part = !cast_at_box_face(probe, local, part, best);
    }
    while (has_part || search.index < search.end) {
        vec3 front = vec3(0.0);
        float start = 0.0;
        if (is_mesh && find_near_triangle(probe_path(probe, local, best.rank), target.shape, search)) {
            part.axes = corners_from(local, target.shape, search.index, front);
            has_part = needs_full_test(probe, local, best, part.axes, front, start);
            search.index += 1u;
        } else {
            search.end = 0u;
        }
        if (has_part) {
            probe_part(probe, local, part, front, start, search.index, best);
        }
        has_part = false;
    }
    return placed_hit(best, target, slot);
}

// A collider after this share of the step, if it coasts.
WorldCollider collider_ahead(uint slot, float share) {
    Trajectory trajectory = trajectories[slot];
    WorldCollider collider = world_colliders[slot];
    if (squared_length(trajectory.travel) + squared_length(trajectory.turn) > 0.0) {
        collider = collider_at(collider, trajectory, share);
    }
    return collider;
}

// Whether a probe feels a collider. Only a probe for ground feels one that is one-way; the solver stops the rest.
bool feels(Probe probe, uint slot, bool has_joints) {
    ColliderFilter filtering = collider_filters[slot];
    uint body = colliders[slot].body;
    ColliderFlags unfelt = COLLIDER_SENSOR | (is_cast(probe) ? 0u : COLLIDER_ONE_WAY);
    return body != probe.body && !has_bits(filtering.flags, unfelt)
        && groups_collide(filtering, ColliderFilter(probe.memberships, probe.partners, 0u, 0.0))
        && !(has_joints && are_kept_apart(uvec2(probe.body, body)));
}

// Whether one hit comes before another, each of its own collider.
bool outranks_hit(float rank, uint collider, float other_rank, uint other_collider) {
    return rank < other_rank || (rank == other_rank && collider < other_collider);
}

// Takes what a probe has found of a collider for `best`, if it comes first.
void take_hit(Probe probe, WorldCollider target, uint slot, ProbeHit hit, inout ProbeHit best) {
    bool holds = true;
    if (has_bits(collider_filters[slot].flags, COLLIDER_ONE_WAY)) {
        vec3 side = rotate(target.rotation, collider_materials[slot].one_way_normal);
        holds = dot3(hit.normal, side) >= ONE_WAY_CONE && hit.distance >= probe.one_way_from;
    }
    if (holds && outranks_hit(hit.rank, hit.collider, best.rank, best.collider)) {
        best = hit;
    }
}

void try_probe(Probe probe, WorldCollider target, uint slot, inout ProbeHit best) {
    take_hit(probe, target, slot, probe_collider(probe, target, slot), best);
}
