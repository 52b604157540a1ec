// The time of impact (TOI) of two moving convex shapes, by conservative advancement with a root finder along each
// separating axis, after the bilateral advancement of Erin Catto, "Continuous Collision" (GDC 2013). All is in b's
// frame, and time runs from 0 to 1 over the trajectories.
//
// A closed form, GJK or EPA gives the normal n at the current time. With n held fixed in b's frame, let
//     s(t) = n . (support(b, -n) - support(a, n)) - radii + depth,    at the poses of time t.
// The separation along any axis is a lower bound on the signed distance, so the shapes cannot overlap by `depth` while
// s is positive. If s is not negative at the end of an interval, or has not fallen, time advances to there. Otherwise
// it advances to a root of s, where a new normal is found. That is an impact if the new s starts within the tolerance
// of zero and still falls below zero; if not, the shapes have only passed the old axis.
//
// Only the ends of an interval are tested. Without rotation s is linear, so that is exact. With rotation s could dip
// and recover in between, so an interval spans at most TOI_MAX_ROTATION.

#include "shared/collision/manifold.glsl"
#include "shared/collision/separation.glsl"
#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/convex.glsl"
#include "shared/shape/mesh.glsl"

// What a search for a time of impact found.
#define ToiOutcome ENUM
// No separating axis that was tried closed, or the search gave up.
const ToiOutcome TOI_CLEAR = 0u;
// The shapes close in on each other, and pass.
const ToiOutcome TOI_MISSED = 1u;
const ToiOutcome TOI_HIT = 2u;

// What a time of impact is sought for.
#define ToiPurpose ENUM
// Paths that are yet to be taken.
const ToiPurpose TOI_FORESEEN = 0u;
// Paths that the solver has made. The depth is then beyond any overlap at the start, and counts only if it lasts to the
// end: the even motion that is assumed may dip where the real one did not.
const ToiPurpose TOI_SOLVED = 1u;
// Only whether the shapes ever touch, which needs no EPA.
const ToiPurpose TOI_SENSED = 2u;

struct TimeOfImpact {
    // From a to b, in world space.
    vec3 normal;
    // As a fraction of the trajectories. Zero if the shapes touch from the start.
    float time;
    // The point of impact on b's surface, from where a's centre then is.
    vec3 offset;
    ToiOutcome outcome;
    // How far they would close along the normal over the whole of the trajectories, at the rate of the impact.
    float closing;
};

// Both shapes, with the origin at a's centre.
struct ConvexPair {
    Convex a;
    Convex b;
};

// Collider b in its own frame. A cuboid or a triangle is cut down to what lies within `reach` of `near`.
Convex convex_of(WorldCollider b, uint triangle, vec3 near, float reach) {
    Convex convex = Convex(vec3(0.0), axes_of(no_rotation()), b.half_extents, b.radius, b.shape);
    if (triangle != 0u) {
        Axes corners = triangle_of(b.shape, triangle - 1u).corners;
        corners = trimmed_triangle(Axes(corners.x - near, corners.y - near, corners.z - near), reach);
        convex.axes = Axes(corners.x + near, corners.y + near, corners.z + near);
    } else if (b.shape == SHAPE_CUBOID) {
        vec3 limit = vec3(reach + exact_max(max_component(abs(near) - b.half_extents), 0.0));
        vec3 low = exact_max3(-b.half_extents, near - limit);
        vec3 high = exact_min3(b.half_extents, near + limit);
        convex.center = 0.5 * (low + high);
        convex.half_extents = 0.5 * (high - low);
    }
    return convex;
}

// The two shapes at a relative pose, given b in its own frame.
ConvexPair convex_pair_at(WorldCollider a, RelativePose pose, Convex b) {
    ConvexPair shapes = ConvexPair(
        Convex(vec3(0.0), axes_of(pose.rotation), a.half_extents, a.radius, a.shape), b);
    shapes.b.center -= pose.position;
    if (shape_of(b.shape) == SHAPE_MESH) {
        shapes.b.axes = Axes(b.axes.x - pose.position, b.axes.y - pose.position, b.axes.z - pose.position);
    }
    return shapes;
}

// The separation of two cores along an axis in b's frame, at some time.
float separation_at(
    WorldCollider a, Trajectory trajectory_a, WorldCollider b, Trajectory trajectory_b, Convex local_b, vec3 axis,
    float time
) {
    RelativePose pose = relative_pose(collider_at(a, trajectory_a, time), collider_at(b, trajectory_b, time));
    ConvexPair then = convex_pair_at(a, pose, local_b);
    return dot3(axis, support(then.b, -axis) - support(then.a, axis));
}

// When two colliders first overlap by `allowed_depth`, or time zero if they touch from the start. `triangle` is b's,
// counted from one, or zero.
TimeOfImpact time_of_impact(
    WorldCollider start_a, Trajectory trajectory_a, WorldCollider start_b, Trajectory trajectory_b, uint triangle,
    float allowed_depth, ToiPurpose purpose
) {
    bool is_solved = purpose == TOI_SOLVED;
    bool is_sensed = purpose == TOI_SENSED;
    float depth = allowed_depth;
    // From a's centre, so that nothing is lost to the distance from the world's origin.
    WorldCollider a = start_a;
    WorldCollider b = start_b;
    b.position -= a.position;
    a.position = vec3(0.0);
    float path_length = length3(trajectory_a.travel - trajectory_b.travel)
        + 2.0 * (trajectory_a.swing + trajectory_b.swing);
    float reach = 3.0 * outer_radius(a) + path_length + SPECULATIVE_DISTANCE;
    Convex local_b = convex_of(b, triangle, relative_pose(a, b).position, reach);
    float size = exact_min(max_component(a.half_extents) + a.radius, max_component(b.half_extents) + b.radius);
    // The second term allows for rounding along a long path.
    float tolerance = TOI_TOLERANCE * exact_min(size, 1.0) + 3e-7 * path_length;
    float radii = a.radius + b.radius;
    float total_angle = (trajectory_a.swing > 0.0 ? length3(trajectory_a.turn) : 0.0)
        + (trajectory_b.swing > 0.0 ? length3(trajectory_b.turn) : 0.0);
    // However fast they turn, half of the iterations must reach the end.
    float intervals = clamped(total_angle * (1.0 / TOI_MAX_ROTATION), 0.5, 0.5 * float(TOI_ITERATIONS));
    float max_interval = reciprocal(intervals);

    Precision wanted = Precision(size, HUGE, 0.0, is_sensed ? HUGE : is_solved ? SWEEP_SLACK * allowed_depth : 0.0);
    // Rounding tilts a closed form's normal by e l / d, for the length l and the gap d, which costs l times that in s.
    float span = reach + (b.shape == SHAPE_CAPSULE ? b.half_extents.y : 0.0);
    float least_closed = exact_max(TOUCHING_CORES * size, 1e-7 * span * span * reciprocal(tolerance));
    TimeOfImpact impact = TimeOfImpact(vec3(0.0), 0.0, vec3(0.0), TOI_CLEAR, 0.0);
    vec3 axis = unit_or_zero(local_b.center - relative_pose(a, b).position);
    axis = squared_length(axis) > 0.5 ? axis : vec3(0.0, 1.0, 0.0);
    for (int iteration = 0; iteration < TOI_ITERATIONS && impact.time < 1.0 && impact.outcome != TOI_HIT; iteration++) {
        RelativePose pose = relative_pose(
            collider_at(a, trajectory_a, impact.time), collider_at(b, trajectory_b, impact.time));
        ConvexPair now = convex_pair_at(a, pose, local_b);
        Separation found = core_separation(now.a, now.b, axis, wanted, least_closed);
        axis = found.normal;
        impact.normal = rotate(pose.frame, axis);
        impact.offset = rotate(pose.frame, found.witness + axis * (found.gap - b.radius));
        depth += is_solved && iteration == 0 ? exact_max(radii - found.gap, 0.0) : 0.0;

        // The root's bracket, as (t, s(t)). Refinement 0 tests the end of the interval. The others narrow the bracket
        // by regula falsi, with a bisection every third time so that it cannot stall. Time advances to the lower end.
        vec2 lower = vec2(impact.time, found.gap - radii + depth);
        vec2 upper = vec2(exact_min(impact.time + max_interval, 1.0), 0.0);
        float time = upper.x;
        bool is_hit = (iteration == 0 || is_sensed) && found.gap <= radii && !is_solved;
        bool done = is_hit;
        for (int refinement = 0; refinement < TOI_ROOT_ITERATIONS && !done; refinement++) {
            float separation = separation_at(a, trajectory_a, b, trajectory_b, local_b, axis, time) - radii + depth;
            impact.closing = (lower.y - separation) * reciprocal(time - lower.x);
            bool closes = refinement != 0 || separation < exact_min(lower.y, 0.0);
            // On the last iteration, anything within the contact margin counts as an impact.
            is_hit = refinement == 0 && closes
                && (lower.y <= tolerance || (iteration == TOI_ITERATIONS - 1 && lower.y < SPECULATIVE_DISTANCE));
            impact.outcome = closes ? TOI_MISSED : impact.outcome;
            if (!closes || (refinement != 0 && separation > -0.5 * tolerance)) {
                lower = vec2(time, separation);
            } else {
                upper = vec2(time, separation);
            }
            done = is_hit || !closes || lower.y <= 0.5 * tolerance;
            float fraction = refinement % 3 == 2 ? 0.5 : lower.y * reciprocal(lower.y - upper.y);
            time = lower.x + (upper.x - lower.x) * fraction;
        }
        impact.time = is_hit ? impact.time : lower.x;
        impact.outcome = is_hit ? TOI_HIT : impact.outcome;
    }
    impact.outcome = impact.outcome == TOI_MISSED && impact.time < 1.0 ? TOI_CLEAR : impact.outcome;
    if (is_solved && impact.outcome == TOI_HIT) {
        bool lasts = separation_at(a, trajectory_a, b, trajectory_b, local_b, axis, 1.0) - radii + depth < 0.0;
        impact.outcome = lasts ? TOI_HIT : TOI_MISSED;
    }
    return impact;
}
