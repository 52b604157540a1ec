// The first part of continuous collision detection (CCD). Before the solver, a fast pair gets a time of impact, and a
// speculative contact from its poses at that time. The second part is in `sweep.glsl`.

#include "shared/collision/contact.glsl"
#include "shared/collision/convexes.glsl"
#include "shared/collision/manifold.glsl"
#include "shared/collision/time_of_impact.glsl"
#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/convex.glsl"
#include "shared/shape/mesh.glsl"
#include "shared/shape/triangle.glsl"

// Whether a collider's centre has sunk through a triangle, but not far. A thin one must then keep the contact that
// pushes it back, though it may touch nothing.
bool is_just_behind(WorldCollider a, WorldCollider mesh, uint triangle) {
    Axes corners = triangle_of(mesh.shape, triangle - 1u).corners;
    vec3 center = relative_pose(a, mesh).position;
    vec3 front = triangle_normal(corners);
    float depth = dot3(front, corners.x - center);
    return depth >= 0.0 && depth < 2.0 * SPECULATIVE_DISTANCE && lies_over(corners, front, center);
}

// How a collider moves in the frame of another.
struct RelativeMotion {
    // That of its centre, in world axes.
    vec3 travel;
    // The most that its surface strays from that.
    float swing;
};

// The centre moves by the difference of its own travel and that of the point of b where it is, and the collider turns
// by the difference of their turns. In a step those velocities change by at most the angles turned of themselves.
RelativeMotion relative_motion(WorldCollider a, Trajectory trajectory_a, WorldCollider b, Trajectory trajectory_b) {
    vec3 own = trajectory_a.travel - trajectory_b.travel + cross3(trajectory_a.turn, a.arm);
    vec3 carried = cross3(trajectory_b.turn, a.position - b.position + b.arm);
    float curving = length3(trajectory_b.turn) * (length3(own) + length3(carried))
        + length3(trajectory_a.turn) * trajectory_a.swing;
    return RelativeMotion(
        own - carried, length3(trajectory_a.turn - trajectory_b.turn) * length3(a.half_extents) + curving);
}

// Whether a collider stays beyond the contact margin of a triangle's plane, on its front.
bool stays_above(WorldCollider a, WorldCollider mesh, uint triangle, RelativeMotion motion) {
    Axes corners = triangle_of(mesh.shape, triangle - 1u).corners;
    RelativePose pose = relative_pose(a, mesh);
    vec3 front = triangle_normal(corners);
    Convex convex = Convex(pose.position - corners.x, axes_of(pose.rotation), a.half_extents, 0.0, a.shape);
    float fall = exact_max(-dot3(front, unrotate(mesh.rotation, motion.travel)), 0.0) + motion.swing;
    return dot3(front, support(convex, -front)) - a.radius - fall > SPECULATIVE_DISTANCE;
}

// Whether two colliders move so fast against each other that they need a time of impact. What rides along with
// something that turns does not.
IN_LANES(needs_toi)
bool needs_toi(WorldCollider a, Trajectory trajectory_a, WorldCollider b, Trajectory trajectory_b, uint axis) {
    float swing = trajectory_a.swing + trajectory_b.swing;
    if (is_whole_mesh(b, axis)
        || !is_fast_motion(trajectory_a.travel - trajectory_b.travel, swing, trajectory_a.core_radius)) {
        return false;
    }
    RelativeMotion motion = relative_motion(a, trajectory_a, b, trajectory_b);
    return is_fast_motion(motion.travel, motion.swing, trajectory_a.core_radius)
        && !(shape_of(b.shape) == SHAPE_MESH && stays_above(a, b, axis, motion));
}

// The time of impact in TOI_UNITS of a pair that needs one. NO_TOI leaves it to the discrete narrow phase, and
// NEAR_MISS keeps it from having any contact. `axis` is the pair's field of that name.
IN_LANES(toi_between)
uint toi_between(WorldCollider a, Trajectory trajectory_a, WorldCollider b, Trajectory trajectory_b, uint axis) {
    uint triangle = shape_of(b.shape) == SHAPE_MESH ? axis : 0u;
    if (triangle != 0u && is_just_behind(a, b, triangle)) {
        return NO_TOI;
    }
    float depth = graze_depth(trajectory_a.core_radius);
    TimeOfImpact impact = time_of_impact(a, trajectory_a, b, trajectory_b, triangle, depth, TOI_FORESEEN);
    if (impact.outcome == TOI_HIT) {
        // Back to where the surfaces met. Anchors from any later would be off by as far as they slide meanwhile.
        float early = impact.closing > SPECULATIVE_DISTANCE ? depth * reciprocal(impact.closing) : 0.0;
        return min_word(uint(exact_max(impact.time - early, 0.0) * TOI_UNITS + 0.5), NEAR_MISS - 1u);
    }
    return impact.outcome == TOI_MISSED ? NEAR_MISS : NO_TOI;
}
