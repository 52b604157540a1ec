// Points that the new manifold of a hull, or of two logs side by side, keeps from its last one.
//
// A hull of many faces meets another in a point or two, at places that jump as it rocks. Under a load it would sink in
// at one place while it is pushed out at the other, for ever. The old points still lie in both bodies, so they never
// push more than the true contact would, and with them the manifold spans all that the hull rocks on.
//
// A hull is seated if four points carry its load. It keeps those even where more touch, since its faces change too
// often for `reduce_manifold` alone to choose the same ones again.

#include "shared/collision/curves.glsl"
#include "shared/collision/face_clipping.glsl"
#include "shared/collision/manifold.glsl"
#include "shared/constants.glsl"
#include "shared/declare.glsl"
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
    // A bit for each that carried a load and still touches, their number, and the least of their separations.
    uint loaded;
    uint loaded_count;
    float lowest_loaded;
};

// Adds an old point to a pool of at most `most`, unless one that is there already is near enough to stand for it.
void add_old_point(inout PointPool pool, int most, ManifoldPoint point, bool is_loaded, float size) {
    float spacing = size * (is_loaded ? LOADED_POINT_SPACING : KEPT_POINT_SPACING);
    float nearest = spacing * spacing;
    uint place = pool.count;
    float separation = point.separation;
    for (int i = 0; i < most; i++) {
        float squared = flush_to_zero(squared_length(point.position - pool.at[i].position), LEAST_DIVISOR);
        if (uint(i) < pool.count && squared < nearest) {
            place = uint(i);
            nearest = squared;
            separation = pool.at[i].separation;
        }
    }
    if (place == pool.count) {
        for (int i = 1; i <= most; i++) {
            pool.at[i] = uint(i) == place ? point : pool.at[i];
        }
        pool.count += 1u;
    }
    if (is_loaded && !has_bits(pool.loaded, 1u << place)) {
        pool.loaded |= 1u << place;
        pool.loaded_count += 1u;
        pool.lowest_loaded = exact_min(pool.lowest_loaded, separation);
    }
}

// Four of a pool of more: those on which the hull is seated, the widest of those that touch, and then the nearest.
ManifoldPoints best_four(PointPool pool, vec3 normal, float least, float touching, float size) {
    vec3 tangent = perpendicular(normal);
    Axes frame = Axes(tangent, cross3(normal, tangent), normal);
    Candidates found;
    for (int i = 0; i < CANDIDATES; i++) {
        ManifoldPoint point = pool.at[i % 8];
        found.at[i] = candidate(vec3(onto_axes(frame, point.position).xy, point.separation), uint(i) < pool.count);
    }
    Corners corners = reduce_manifold(found, usual_lean(), SAME_DEPTH * size, SAME_POINT * size, touching);
    bool is_seated = pool.loaded_count == 4u && pool.lowest_loaded < least + SEAT_SLOP * size;
    // The lowest ranks win. No separation is near those of the seat and the corners.
    float ranks[8];
    for (uint i = 0u; i < pool.count; i++) {
        ranks[i] = found.at[i].z;
        for (uint corner = 0u; corner < corners.count; corner++) {
            bool is_corner = max_component(abs(found.at[i] - corners.at[corner])) == 0.0;
            ranks[i] = is_corner ? -HUGE * float(4u - corner) : ranks[i];
        }
        ranks[i] = is_seated && has_bits(pool.loaded, 1u << i) ? -5.0 * HUGE : ranks[i];
    }
    ManifoldPoints points;
    for (uint place = 0u; place < 4u; place++) {
        uint best = 0u;
        for (uint i = 1u; i < pool.count; i++) {
            best = ranks[i] < ranks[best] ? i : best;
        }
        points.at[place] = pool.at[best];
        ranks[best] = HUGE;
    }
    return points;
}

// Whether one collider may balance on the other's curve. It then rolls on from its old points, and would stick on them.
bool either_balances(ManifoldOrigin origin, WorldCollider a, WorldCollider b) {
    vec3 normal = rotate(origin.frame, origin.normal);
    ContactSide side_a = ContactSide(a, vec3(0.0), normal);
    ContactSide side_b = ContactSide(b, vec3(0.0), -normal);
    return may_balance(side_a, side_b) || may_balance(side_b, side_a);
}

bool has_hull(WorldCollider a, WorldCollider b) {
    return shape_of(a.shape) == SHAPE_HULL || shape_of(b.shape) == SHAPE_HULL;
}

bool is_log(WorldCollider collider) { return collider.shape == SHAPE_CAPSULE || collider.shape == SHAPE_CYLINDER; }

// Whether two logs lie side by side. They meet in one point, which jumps from end to end as a hull's does.
bool are_side_by_side(ManifoldOrigin origin, WorldCollider a, WorldCollider b) {
    bool are_parallel = abs(axes_of(origin.rotation).y.y) > SIDE_BY_SIDE;
    return is_log(a) && is_log(b) && abs(origin.normal.y) < SHARP_EDGE && are_parallel;
}

// Whether a new manifold chooses its points among its own and those of its last.
bool keeps_points(ManifoldOrigin origin, WorldCollider a, WorldCollider b) {
    return point_count(origin) != 0u && max_component(a.half_extents) != 0.0
        && (has_hull(a, b) ? !either_balances(origin, a, b) : are_side_by_side(origin, a, b));
}

// Makes that choice. `size` is the first collider's greatest half extent.
void choose_points(inout ManifoldCollision found, Manifold old, float size) {
    uint count = point_count(found.origin);
    PointPool pool;
    pool.count = count;
    pool.lowest_loaded = HUGE;
    float least = HUGE;
    for (int i = 0; i < 4; i++) {
        pool.at[i] = found.points.at[i];
        least = uint(i) < count ? exact_min(least, pool.at[i].separation) : least;
    }
    float touching = exact_max(least, 0.0) + FEATURE_BIAS * size;
    for (int i = 0; uint(i) < point_count(old.origin); i++) {
        ManifoldPoint point = followed_point(old.origin, old.points.at[i], found.origin);
        point.separation = exact_max(point.separation, least);
        if (point.separation < exact_max(least, 0.0) + SAME_POINT * size) {
            add_old_point(pool, 4 + i, point, old.impulses.normal[i] > 0.0 && point.separation < touching, size);
        }
    }
    found.points = ManifoldPoints(ManifoldPoint[4](pool.at[0], pool.at[1], pool.at[2], pool.at[3]));
    if (pool.count > 4u) {
        found.points = best_four(pool, found.origin.normal, least, touching, size);
    }
    found.origin.count_and_triangle += min_word(pool.count, 4u) - count;
}

IN_LANES(keep_points)
void keep_points(inout ManifoldCollision found, Manifold old, WorldCollider a, WorldCollider b) {
    if (keeps_points(found.origin, a, b)) {
        choose_points(found, old, max_component(a.half_extents));
    }
}
