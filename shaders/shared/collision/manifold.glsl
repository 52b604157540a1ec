// Contact manifolds of up to four points, and their reuse from step to step.
//
// A manifold is kept while its colliders have barely moved against each other, and only its
// separations follow them. This is Box3D's contact recycling. It saves most of the narrow phase,
// and it is why tall stacks stand: soft contacts whose normals and anchors followed every slight lean
// would buckle under a column of about 15 cubes.

#include "shared/collision/contact.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"

// Collider a as seen from collider b.
struct RelativePose {
    vec3 position;
    vec4 rotation;
    // b's own rotation.
    vec4 frame;
};

// A manifold's normal, and the relative pose at which its points were found.
struct ManifoldOrigin {
    // Where a was, seen from b, when the points were found.
    vec3 position;
    // See `point_count`, `manifold_triangle` and MANIFOLD_OVERSTATED.
    uint count_and_triangle;
    vec4 rotation;
    vec4 frame;
    // From a to b, in b's frame.
    vec3 normal;
    // The least of the points' separations after the last step.
    float separation;
};

struct ManifoldPoint {
    // The anchor: from a's centre to midway between the surfaces, in b's frame.
    vec3 position;
    float separation;
};

struct ManifoldPoints {
    ManifoldPoint at[4];
};

// The last substep's impulses on b, in world space.
struct ManifoldImpulses {
    vec4 normal;
    vec3 friction;
    float twist;
};

struct Manifold {
    ManifoldOrigin origin;
    ManifoldPoints points;
    ManifoldImpulses impulses;
};

struct ManifoldContact {
    Contact contact;
    Manifold manifold;
};

// The parts of a ManifoldContact that the solver rewrites, which share a table.
struct ManifoldHeader {
    Contact contact;
    ManifoldImpulses impulses;
};

// What the narrow phase finds for a pair.
struct ManifoldCollision {
    ManifoldOrigin origin;
    ManifoldPoints points;
    // What the pair keeps as its `axis` and its clearance if there are no points.
    uint axis;
    uint clearance;
};

// The points lie deeper than the shapes overlap, since they were found along a triangle's normal at a hidden edge.
const uint MANIFOLD_OVERSTATED = 0x80000000u;

uint point_count(ManifoldOrigin origin) { return origin.count_and_triangle & 7u; }
// Counted from one; zero unless b is a mesh.
uint manifold_triangle(ManifoldOrigin origin) { return (origin.count_and_triangle & ~MANIFOLD_OVERSTATED) >> 3u; }

// Packs the narrow phase's result, with tiny values flushed to zero.
ManifoldCollision manifold_collision(
    RelativePose pose, vec3 normal, ManifoldPoints points, uint count, uint triangle, uint axis
) {
    ManifoldCollision found;
    found.origin = ManifoldOrigin(
        flush_to_zero3(pose.position, TINY), count | triangle << 3u, flush_to_zero4(pose.rotation, TINY),
        flush_to_zero4(pose.frame, TINY), flush_to_zero3(normal, TINY), 0.0);
    for (int i = 0; i < 4; i++) {
        if (uint(i) < count) {
            found.points.at[i] = ManifoldPoint(
                flush_to_zero3(points.at[i].position, TINY), flush_to_zero(points.at[i].separation, TINY));
        }
    }
    found.axis = axis;
    return found;
}

RelativePose relative_pose(WorldCollider a, WorldCollider b) {
    return RelativePose(
        unrotate(b.rotation, a.position - b.position), compose(conjugate(b.rotation), a.rotation), b.rotation);
}

// Whether a contact with a triangle was one of many in the last step, so that it had no colour, and bore no load.
bool was_spare(Contact contact, ManifoldOrigin origin) {
    return manifold_triangle(origin) != 0u && contact.colour == OVERFLOW_COLOUR && contact.impulse == 0.0;
}

// Whether no point of a can have moved far against b since the manifold was found. The pair's rotation as a whole
// counts too, at half weight.
bool can_recycle(ManifoldOrigin origin, RelativePose now, WorldCollider a, bool is_spare) {
    vec3 shift = now.position - origin.position;
    vec4 rotation_change = now.rotation - origin.rotation;
    vec4 frame_change = now.frame - origin.frame;
    float radius_squared = squared_length(a.half_extents + vec3(a.radius));
    // (x + y)^2 <= 2 x^2 + 2 y^2, and a point at radius r moves by at most 2 r |rotation_change|.
    float change_squared = exact_max(dot4(rotation_change, rotation_change), 0.25 * dot4(frame_change, frame_change));
    float moved_squared = 2.0 * dot3(shift, shift) + 8.0 * radius_squared * change_squared;
    float limit_squared = exact_min(
        RECYCLE_DISTANCE * RECYCLE_DISTANCE, RECYCLE_SHARE * RECYCLE_SHARE * radius_squared);
    return moved_squared < limit_squared * (is_spare ? SPARE_RECYCLING * SPARE_RECYCLING : 1.0);
}

// Each point's separation at the pose `now`. Since the manifold was found, a has moved against b by d and rotated by R,
// which brings an anchor p closer along the normal n by n . (d + R p - p) = n . d + (R^T n - n) . p.
vec4 manifold_separations(ManifoldOrigin origin, ManifoldPoints points, RelativePose now) {
    float closing = dot3(origin.normal, now.position - origin.position);
    vec3 tilt = rotate(origin.rotation, unrotate(now.rotation, origin.normal)) - origin.normal;
    vec4 separations = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        separations[i] = points.at[i].separation - closing - dot3(tilt, points.at[i].position);
    }
    return separations;
}

vec4 point_separations(ManifoldPoints points) {
    return vec4(points.at[0].separation, points.at[1].separation, points.at[2].separation, points.at[3].separation);
}

float least_separation(vec4 separations, uint count) {
    float least = HUGE;
    for (int i = 0; i < 4; i++) {
        least = uint(i) < count ? exact_min(least, separations[i]) : least;
    }
    return flush_to_zero(least, TINY);
}

// How far from the other surface a manifold's points may be, beside one that is within the contact margin. A fast pair
// keeps them all, since the far end of a rod can swing in from anywhere once the near one is struck.
float point_margin(Activity activity) {
    return has_bits(activity, ACTIVITY_FAST) ? MAX_AABB_TRAVEL : SPECULATIVE_DISTANCE;
}

// The warm start of a rebuilt manifold: hands each old point's impulse to the nearest new point. Unlike matching by
// feature, this loses nothing when exactly aligned boxes trade corners for edge crossings.
ManifoldImpulses inherited_impulses(Manifold old, ManifoldOrigin origin, ManifoldPoints points) {
    ManifoldImpulses impulses = ManifoldImpulses(vec4(0.0), vec3(0.0), 0.0);
    if (dot3(old.origin.normal, origin.normal) > SAME_NORMAL) {
        impulses.friction = old.impulses.friction;
        impulses.twist = old.impulses.twist;
        for (int i = 0; i < 4; i++) {
            float nearest = HUGE;
            uint successor = 0u;
            for (int j = 0; j < 4; j++) {
                vec3 offset = points.at[j].position - old.points.at[i].position;
                float squared = uint(j) < point_count(origin) ? flush_to_zero(dot3(offset, offset), TINY) : HUGE;
                if (squared < nearest) {
                    nearest = squared;
                    successor = uint(j);
                }
            }
            for (int j = 0; j < 4; j++) {
                impulses.normal[j] += successor == uint(j) ? old.impulses.normal[i] : 0.0;
            }
        }
    }
    return impulses;
}

// The friction anchor, from a's centre and in b's frame. Points that are still well apart have little say.
vec3 manifold_center(Manifold manifold, vec4 separations) {
    vec3 sum = vec3(0.0);
    float total_weight = 0.0;
    for (int i = 0; i < 4; i++) {
        float weight = clamped(2.0 - separations[i] * (4.0 / SPECULATIVE_DISTANCE), 0.001, 1.0);
        weight = uint(i) < point_count(manifold.origin) ? weight : 0.0;
        sum += manifold.points.at[i].position * weight;
        total_weight += weight;
    }
    return point_count(manifold.origin) == 1u ? manifold.points.at[0].position : sum * reciprocal(total_weight);
}
