// Seams between immovable colliders that are flush with each other.
//
// A level is built of pieces, and where two meet, each has faces and edges that the other buries. A body that slides
// over one piece has sunk into it a little, and would be stopped by the side of the next, or thrown by its edge. No
// test of that pair alone can tell this from a step.
//
// But each contact with an immovable collider is a plane that the moving collider stays above. If the feature that
// another contact pushes with lies wholly beneath that plane, it cannot be in the way, and that contact is left out for
// the step. So that the cost is linear, only a collider's best plane in each of six directions is tried: enough for a
// floor, a ceiling and walls at once.

#include "shared/collision/contact.glsl"
#include "shared/collision/manifold.glsl"
#include "shared/collision/spheres.glsl"
#include "shared/collision/time_of_impact.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/convex.glsl"
#include "shared/shape/mesh.glsl"
#include "shared/step/step.glsl"
#include "shared/tables/step.glsl"

const uint PLANE_DIRECTIONS = 6u;

// A contact between an awake dynamic collider, the mover, and an obstacle. At a seam, that is immovable.
struct Surface {
    // From the obstacle toward the mover.
    vec3 outward;
    float separation;
    uint mover;
    uint obstacle;
    // Counted from one, or zero.
    uint triangle;
    // Zero if the contact pushed in the last step, and otherwise one more than its time of impact. One whose
    // depth is overstated comes after all others.
    uint lateness;
    // The fraction of the step after which `separation` holds.
    float toi;
};

// A mover's best plane in each direction. One that it lacks has a `mover` of NONE.
struct Planes {
    Surface at[PLANE_DIRECTIONS];
};

// A contact's mover, or NONE if neither of its colliders is immovable.
uint mover_of(Contact contact, Activity a, Activity b) {
    uint mover = has_bits(a, ACTIVITY_DYNAMIC) ? contact.collider_a : contact.collider_b;
    return has_bits(a ^ b, ACTIVITY_DYNAMIC) ? mover : NONE;
}

// `normal` leads from a to b.
Surface surface_of(Contact contact, uint mover, vec3 normal, float separation, uint triangle) {
    bool a_moves = mover == contact.collider_a;
    return Surface(
        flush_to_zero3(a_moves ? -normal : normal, TINY), flush_to_zero(separation, TINY), mover,
        a_moves ? contact.collider_b : contact.collider_a, triangle,
        contact.impulse > 0.0 ? 0u : 1u + (contact.bits >> TOI_SHIFT), toi_of(contact));
}

Surface point_surface(Contact contact, uint mover, PointManifold manifold) {
    return surface_of(contact, mover, manifold.normal, manifold.separation, 0u);
}

// How far to the side of its mover's centre a manifold lies, from 0 to 1. Of several surfaces in one plane, the most
// central must be the surest: one at the rim may be that of a tile which runs on beneath a wall, and is buried itself.
float offside(bool a_moves, ManifoldOrigin origin, ManifoldPoints points, WorldCollider mover) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        sum += uint(i) < point_count(origin) ? points.at[i].position : vec3(0.0);
    }
    vec3 center = sum * reciprocal(float(point_count(origin))) + (a_moves ? vec3(0.0) : origin.position);
    return exact_min(length3(flattened(center, origin.normal)) * reciprocal(outer_radius(mover)), 1.0);
}

Surface manifold_surface(Contact contact, uint mover, ManifoldOrigin origin, ManifoldPoints points) {
    RelativePose pose = RelativePose(origin.position, origin.rotation, origin.frame);
    if (toi_of(contact) == 0.0) {
        pose = relative_pose(world_colliders[contact.collider_a], world_colliders[contact.collider_b]);
    }
    vec3 normal = rotate(mover == contact.collider_a ? pose.frame : origin.frame, origin.normal);
    float separation = least_separation(manifold_separations(origin, points, pose), point_count(origin));
    separation += offside(mover == contact.collider_a, origin, points, world_colliders[mover])
        * (OFFSIDE_SHARE * graze_depth(trajectories[mover].core_radius));
    Surface surface = surface_of(contact, mover, normal, separation, manifold_triangle(origin));
    // Such is the side of a tile, for a body that has sunk a little into the top. By its depth it would bury that top.
    surface.lateness += has_bits(origin.count_and_triangle, MANIFOLD_OVERSTATED) ? NEAR_MISS : 0u;
    return surface;
}

// Whether a collider can have a buried feature here. A triangle that its mesh goes on from smoothly has none.
bool may_be_buried(uint immovable, uint triangle) {
    return triangle == 0u
        || min_component(triangle_of(world_colliders[immovable].shape, triangle - 1u).convexities) <= SHARP_EDGE;
}

uint plane_direction(Surface surface) {
    vec3 size = abs(surface.outward);
    uint axis = size.y >= exact_max(size.x, size.z) ? 1u : size.x >= size.z ? 0u : 2u;
    return 2u * axis + (surface.outward[axis] < 0.0 ? 1u : 0u);
}

// A total order on surfaces, by how sure they are to be real: those that push, the earlier, the deeper.
bool is_surer(Surface one, Surface other) {
    if (one.lateness != other.lateness) {
        return one.lateness < other.lateness;
    }
    if (one.separation != other.separation) {
        return one.separation < other.separation;
    }
    if (one.mover != other.mover) {
        return one.mover < other.mover;
    }
    return one.obstacle != other.obstacle ? one.obstacle < other.obstacle : one.triangle < other.triangle;
}

// Whether a surface is a face of its collider, and not an edge or a corner.
bool is_face(Surface surface) {
    WorldCollider immovable = world_colliders[surface.obstacle];
    vec3 local = unrotate(immovable.rotation, surface.outward);
    Convex whole = Convex(vec3(0.0), axes_of(no_rotation()), immovable.half_extents, 0.0, immovable.shape);
    vec3 normal = surface.triangle != 0u ? triangle_normal(triangle_of(immovable.shape, surface.triangle - 1u).corners)
        : support_feature(whole, local).normal;
    return dot3(normal, local) > SAME_PLANE;
}

// Zero for a surface that pushes, one for any other face whose depth is true, and two for the rest.
uint plane_rank(Surface surface) {
    return surface.lateness == 0u ? 0u : surface.lateness < NEAR_MISS && is_face(surface) ? 1u : 2u;
}

// How far a mover would close on its surface in this step.
float closing_travel(Surface surface) {
    return dot3(surface.outward, trajectories[surface.obstacle].travel - trajectories[surface.mover].travel);
}

// A total order on surfaces that face about the same way, by how well they serve as a plane.
//
// Of those that push, the best is the one that the mover runs up: the foot of a ramp tells more of the next seam than
// the floor behind does. Of the rest, a face comes before an edge, even one that seems nearer. The edge of the next
// tile is met at the same moment, but for rounding, and that of a floor beneath a wall is buried itself.
bool is_better_plane(Surface one, Surface other) {
    uvec2 ranks = uvec2(plane_rank(one), plane_rank(other));
    if (ranks.x != ranks.y) {
        return ranks.x < ranks.y;
    }
    vec2 ends = vec2(one.separation - closing_travel(one), other.separation - closing_travel(other));
    return ranks.x == 0u && ends.x != ends.y ? ends.x < ends.y : is_surer(one, other);
}

// The point of a surface's collider that lies farthest in a direction, of those near the mover, and from its centre.
vec3 farthest_point(Surface surface, vec3 direction) {
    WorldCollider mover = world_colliders[surface.mover];
    WorldCollider immovable = world_colliders[surface.obstacle];
    vec3 center = unrotate(immovable.rotation, mover.position - immovable.position);
    float reach = outer_radius(mover) + length3(trajectories[surface.mover].travel) + SPECULATIVE_DISTANCE;
    vec3 point =
        support(convex_of(immovable, surface.triangle, center, reach), unrotate(immovable.rotation, direction));
    return rotate(immovable.rotation, point - center) + direction * immovable.radius;
}

// Whether the feature that `surface` pushes with lies beneath the plane of a better one, now and after this step.
//
// The feature's top is the collider's farthest point along its normal, tilted a little toward the plane's. For the side
// of a tile that is its upper edge, and for a ramp that comes up through the floor it is far above.
//
// Planes that are nearly parallel may both be real, as on a ridge, so one buries the other only while that is idle.
bool is_buried(Surface surface, Surface plane) {
    float cosine = dot3(surface.outward, plane.outward);
    float graze = graze_depth(trajectories[surface.mover].core_radius);
    bool is_idle = surface.lateness > 1u || (surface.lateness == 1u && surface.separation > plane.separation - graze);
    if (abs(cosine) > SAME_PLANE
        || !(cosine > SHARP_EDGE ? is_idle && is_better_plane(plane, surface) : is_surer(plane, surface))) {
        return false;
    }
    vec3 tilted =
        unit_or_zero(surface.outward + unit_or_zero(flattened(plane.outward, surface.outward)) * FEATURE_TILT);
    vec3 rise = trajectories[surface.obstacle].travel - trajectories[plane.obstacle].travel;
    float height = dot3(plane.outward, farthest_point(surface, tilted) - farthest_point(plane, plane.outward));
    return height + exact_max(dot3(plane.outward, rise), 0.0) <= graze;
}

// Whether one of a mover's best planes buries a surface, and is not buried itself. One that pushes is trusted
// even so: a floor tile that runs on beneath a wall still stands for the floor.
bool is_at_seam(Surface surface, Planes planes) {
    bool is_hidden = false;
    for (uint i = 0u; i < PLANE_DIRECTIONS && !is_hidden; i++) {
        is_hidden = planes.at[i].mover != NONE && is_buried(surface, planes.at[i]);
        for (uint j = 0u; j < PLANE_DIRECTIONS && is_hidden && planes.at[i].lateness != 0u; j++) {
            is_hidden = planes.at[j].mover == NONE || !is_buried(planes.at[i], planes.at[j]);
        }
    }
    return is_hidden;
}
