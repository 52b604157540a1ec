// Points that a hull's new manifold keeps from its last one.
//
// A hull of many faces meets another in a point or two, at places that jump as it rocks. Under a load it would sink in
// at one place while it is pushed out at the other, for ever. The old points still lie in both bodies, so they never
// push more than the true contact would, and with them the manifold spans all that the hull rocks on.

#include "shared/collision/face_clipping.glsl"
#include "shared/collision/manifold.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"

// An old point as it lies now. Where the surfaces have slid they may have fallen away, so it counts as that much
// higher.
ManifoldPoint followed_point(ManifoldOrigin old, ManifoldPoint point, ManifoldOrigin now) {
    vec3 half_gap = old.normal * (0.5 * point.separation);
    vec3 on_a = rotate(now.rotation, unrotate(old.rotation, point.position - half_gap));
    vec3 on_b = (point.position + half_gap) + (old.position - now.position);
    float separation = dot3(now.normal, on_b - on_a) + KEPT_POINT_SLOPE * length3(flattened(on_b - on_a, now.normal));
    return ManifoldPoint(flush_to_zero3(0.5 * (on_a + on_b), TINY), flush_to_zero(separation, TINY));
}

// A manifold's points, and those of its last that are still close.
struct PointPool {
    ManifoldPoint at[8];
    uint count;
};

// Whether a point is far enough from all in a pool to be worth a place.
bool stands_apart(ManifoldPoint point, PointPool pool, float size) {
    float spacing = KEPT_POINT_SPACING * size;
    bool is_apart = true;
    for (uint i = 0u; i < pool.count; i++) {
        is_apart = is_apart && squared_length(point.position - pool.at[i].position) > spacing * spacing;
    }
    return is_apart;
}

// Four of a pool of more: the widest of those that touch, and then the nearest of the rest.
ManifoldPoints best_four(PointPool pool, vec3 normal, float touching, float size) {
    vec3 tangent = perpendicular(normal);
    Axes frame = Axes(tangent, cross3(normal, tangent), normal);
    Candidates found;
    for (int i = 0; i < CANDIDATES; i++) {
        ManifoldPoint point = pool.at[i % 8];
        found.at[i] = candidate(vec3(onto_axes(frame, point.position).xy, point.separation), uint(i) < pool.count);
    }
    Corners corners = reduce_manifold(found, 0.25 * FEATURE_BIAS, SAME_POINT * size, touching);
    ManifoldPoints points;
    for (uint place = 0u; place < 4u; place++) {
        uint best = 0u;
        float least = HUGE;
        for (uint i = 0u; i < pool.count; i++) {
            bool is_corner = place < corners.count && found.at[i].z < HUGE
                && max_component(abs(found.at[i] - corners.at[place])) == 0.0;
            float rank = is_corner ? -HUGE : found.at[i].z;
            best = rank < least ? i : best;
            least = exact_min(least, rank);
        }
        points.at[place] = pool.at[best];
        found.at[best].z = HUGE;
    }
    return points;
}

// Has a new manifold choose its points among its own and those of `old`.
void keep_points(inout ManifoldCollision found, Manifold old, WorldCollider a, WorldCollider b) {
    uint count = point_count(found.origin);
    float size = max_component(a.half_extents);
    if (count == 0u || size == 0.0 || (shape_of(a.shape) != SHAPE_HULL && shape_of(b.shape) != SHAPE_HULL)) {
        return;
    }
    PointPool pool;
    float least = HUGE;
    for (; pool.count < count; pool.count++) {
        pool.at[pool.count] = found.points.at[pool.count];
        least = exact_min(least, pool.at[pool.count].separation);
    }
    for (uint i = 0u; i < point_count(old.origin); i++) {
        ManifoldPoint point = followed_point(old.origin, old.points.at[i], found.origin);
        point.separation = exact_max(point.separation, least);
        if (point.separation < exact_max(least, 0.0) + SAME_POINT * size && stands_apart(point, pool, size)) {
            pool.at[pool.count] = point;
            pool.count += 1u;
        }
    }
    found.points = ManifoldPoints(ManifoldPoint[4](pool.at[0], pool.at[1], pool.at[2], pool.at[3]));
    if (pool.count > 4u) {
        found.points = best_four(pool, found.origin.normal, exact_max(least, 0.0) + FEATURE_BIAS * size, size);
    }
    found.origin.count_and_triangle += min_word(pool.count, 4u) - count;
}
