// The first part of continuous collision detection (CCD). Before the solver, a fast pair gets a time of impact, and a
// speculative contact from its poses at that time. The second part is in `sweep.glsl`.

#include "shared/collision/contact.glsl"
#include "shared/collision/convexes.glsl"
#include "shared/collision/time_of_impact.glsl"
#include "shared/collision/triangle_edges.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/mesh.glsl"

// Whether a collider's centre has sunk through a triangle, but not far. A thin one must then keep the contact that
// pushes it back, though it may touch nothing.
bool is_just_behind(WorldCollider a, WorldCollider mesh, uint triangle) {
    Axes corners = triangle_of(mesh.shape, triangle - 1u).corners;
    vec3 center = relative_pose(a, mesh).position;
    vec3 front = triangle_normal(corners);
    float depth = dot3(front, corners.x - center);
    return depth >= 0.0 && depth < 2.0 * SPECULATIVE_DISTANCE && lies_over(corners, front, center);
}

// A pair's time of impact in TOI_UNITS. NO_TOI leaves the pair to the discrete narrow phase, and NEAR_MISS keeps it
// from having any contact. `axis` is the pair's field of that name.
uint toi_between(WorldCollider a, Trajectory trajectory_a, WorldCollider b, Trajectory trajectory_b, uint axis) {
    if (is_whole_mesh(b, axis)
        || !is_fast_motion(
            trajectory_a.travel - trajectory_b.travel, trajectory_a.swing + trajectory_b.swing,
            trajectory_a.core_radius)) {
        return NO_TOI;
    }
    uint triangle = shape_of(b.shape) == SHAPE_MESH ? axis : 0u;
    if (triangle != 0u && is_just_behind(a, b, triangle)) {
        return NO_TOI;
    }
    float depth = graze_depth(trajectory_a.core_radius);
    TimeOfImpact impact = time_of_impact(a, trajectory_a, b, trajectory_b, triangle, depth, false);
    if (impact.outcome == TOI_HIT) {
        // Back to where the surfaces met. Anchors from any later would be off by as far as they slide meanwhile.
        float early = impact.closing > SPECULATIVE_DISTANCE ? depth * reciprocal(impact.closing) : 0.0;
        return min_word(uint(exact_max(impact.time - early, 0.0) * TOI_UNITS + 0.5), NEAR_MISS - 1u);
    }
    return impact.outcome == TOI_MISSED ? NEAR_MISS : NO_TOI;
}
