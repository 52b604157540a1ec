// Which of a mesh's triangles a probe comes near, and which of those need a full test.

#include "shared/constants.glsl"
#include "shared/controllers/probe.glsl"
#include "shared/controllers/probe_part.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/mesh.glsl"
#include "shared/shape/triangle.glsl"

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
