// The normal impulses of up to four points of one manifold, solved among the points alone, which costs far less than
// going through the bodies for each.

#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"

// The off-diagonal entries of the points' inverse effective mass: the normal velocity that a unit impulse at one point
// causes at another.
struct ManifoldCouplings {
    // The first point with each of the others.
    vec3 with_first;
    float unused_0;
    // Third with fourth, second with fourth, second with third.
    vec3 among_others;
    float unused_1;
};

// A linear complementarity problem for the changes dP of the impulses.
//
// `uncoupled` is each point's change if it were the only one. A change at another point j adds K_ij dP_j to the normal
// velocity at point i, where K is the couplings, and each unit of that velocity lowers the change at i by its gain. So
//
//   dP_i = max(uncoupled_i - gain_i (sum of K_ij dP_j over j != i), least_i).
struct CoupledPoints {
    ManifoldCouplings couplings;
    vec4 uncoupled;
    vec4 gains;
    vec4 least;
};

// The normal velocity that the other points' impulses cause at each.
vec4 coupled_velocities(ManifoldCouplings couplings, vec4 impulses) {
    vec3 first = couplings.with_first;
    vec3 others = couplings.among_others;
    return vec4(
        dot3(first, impulses.yzw), dot3(vec3(others.zy, first.x), impulses.zwx),
        dot3(vec3(others.x, first.y, others.z), impulses.wxy), dot3(vec3(first.z, others.yx), impulses.xyz));
}

// Improves on `changes` by projected Gauss-Seidel, which applies the formula to each point in turn.
vec4 iterate_points(CoupledPoints points, vec4 changes, int iterations) {
    vec3 first = points.couplings.with_first;
    vec3 others = points.couplings.among_others;
    vec4 uncoupled = points.uncoupled;
    vec4 gains = points.gains;
    vec4 least = points.least;
    for (int iteration = 0; iteration < iterations; iteration++) {
        changes.x = exact_max(uncoupled.x - gains.x * dot3(first, changes.yzw), least.x);
        changes.y = exact_max(uncoupled.y - gains.y * dot3(vec3(others.zy, first.x), changes.zwx), least.y);
        changes.z = exact_max(uncoupled.z - gains.z * dot3(vec3(others.x, first.y, others.z), changes.wxy), least.z);
        changes.w = exact_max(uncoupled.w - gains.w * dot3(vec3(first.z, others.yx), changes.xyz), least.w);
    }
    return changes;
}

// The changes if every point that would push on its own does push, by Gaussian elimination. Four points on a plane have
// three degrees of freedom, so the diagonal is raised a little, which picks the evenest of the solutions.
vec4 eliminate_points(CoupledPoints points) {
    vec4 gains = vec4(0.0);
    vec4 right = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        gains[i] = points.uncoupled[i] > points.least[i] ? points.gains[i] : 0.0;
        right[i] = exact_max(points.uncoupled[i], points.least[i]);
    }
    vec3 first = points.couplings.with_first;
    vec3 others = points.couplings.among_others;
    vec4 rows[4] = vec4[4](
        vec4(0.0, first) * gains.x, vec4(first.x, 0.0, others.zy) * gains.y,
        vec4(first.y, others.z, 0.0, others.x) * gains.z, vec4(first.z, others.yx, 0.0) * gains.w);
    for (int i = 0; i < 4; i++) {
        rows[i][i] = gains[i] > 0.0 ? 1.0 + POINT_REGULARISATION : 1.0;
    }
    for (int pivot = 0; pivot < 4; pivot++) {
        float scale = reciprocal(exact_max(rows[pivot][pivot], 0.5 * POINT_REGULARISATION));
        rows[pivot] *= scale;
        right[pivot] *= scale;
        for (int i = 0; i < 4; i++) {
            if (i != pivot) {
                right[i] -= rows[i][pivot] * right[pivot];
                rows[i] -= rows[pivot] * rows[i][pivot];
            }
        }
    }
    return right;
}

// The changes for a blow, where any imbalance sends a box that lands flat away spinning. Iteration alone is slow to
// even out points that are close together, as under a pillar, so it starts from the direct solution if that is allowed.
vec4 solve_blow(CoupledPoints points) {
    vec4 direct = eliminate_points(points);
    vec4 room = direct - points.least;
    bool is_allowed = exact_min(min_component(room.xyz), room.w) >= 0.0;
    return iterate_points(points, is_allowed ? direct : vec4(0.0), BLOW_ITERATIONS);
}
