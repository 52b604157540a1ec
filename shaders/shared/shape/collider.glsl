// Colliders, where they are in the world, and which of them form pairs.

#include "shared/body/body.glsl"
#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/step/step.glsl"

// A collider's shape. Those from SHAPE_HULL on have data in the geometry table.
#define ShapeType ENUM
const ShapeType SHAPE_NONE = 0u;
const ShapeType SHAPE_SPHERE = 1u;
const ShapeType SHAPE_CUBOID = 2u;
const ShapeType SHAPE_CAPSULE = 3u;
const ShapeType SHAPE_CYLINDER = 4u;
const ShapeType SHAPE_HULL = 5u;
const ShapeType SHAPE_MESH = 6u;
// A hull's or a mesh's `shape` also says where its geometry starts, this many bits up.
const uint SHAPE_BITS = 4u;
// It has this bit if that is a scaled copy of a mesh; see `mesh.glsl`.
const uint SCALED_MESH = 8u;

ShapeType shape_of(uint shape) { return shape & (SCALED_MESH - 1u); }
// The index of a hull's or a mesh's first quadword in `geometry`.
uint geometry_of(uint shape) { return shape >> SHAPE_BITS; }

// A shape on a body. Every shape lies within `radius` of a box; a sphere, a cuboid and a capsule are just that. All
// zeros is an empty slot.
struct Collider {
    vec3 offset;
    uint body;
    vec4 rotation;
    vec3 half_extents;
    float radius;
    uint shape;
    float friction;
    float restitution;
    uint generation;
};

// Whether a collider is a sensor, whether it asks for contact events, and which parts of its ColliderMaterial count.
#define ColliderFlags FLAGS
const ColliderFlags COLLIDER_SENSOR = 1u;
const ColliderFlags COLLIDER_REPORTS = 2u;
const ColliderFlags COLLIDER_REPORTS_IMPACTS = 4u;
const ColliderFlags COLLIDER_WATER = 8u;
const ColliderFlags COLLIDER_ONE_WAY = 16u;
// It has a surface velocity or rolling resistance.
const ColliderFlags COLLIDER_SURFACE = 32u;
// It has a CombineRule.
const ColliderFlags COLLIDER_COMBINES = 64u;

struct ColliderFilter {
    uint memberships;
    // The groups that the collider collides with.
    uint partners;
    ColliderFlags flags;
    // The radius of a ball about the collider's centre that lies well inside it; zero for a mesh.
    float core_radius;
};

// A collider in world space, as a step finds it.
struct WorldCollider {
    vec3 position;
    float radius;
    // From its body's centre of mass to `position`.
    vec3 arm;
    uint body;
    vec4 rotation;
    vec3 half_extents;
    uint shape;
};

// The radius of a sphere about a collider's centre that contains it.
float outer_radius(WorldCollider collider) { return length3(collider.half_extents) + collider.radius; }

// What the broad phase knows of a collider: its body's type, and whether it is a sensor.
#define ProxyFlags FLAGS
const ProxyFlags PROXY_BODY_TYPE = 3u;
const ProxyFlags PROXY_SENSOR = 4u;

// A fat AABB: a box that holds a collider with a margin to move in. Two colliders are a pair exactly while their fat
// AABBs overlap, so a pair is new if their previous ones did not, and nothing is ever looked up.
struct Aabb {
    vec3 low;
    uint body;
    vec3 high;
    // The body's type, with PROXY_SENSOR for a sensor; BODY_NONE if there is nothing to collide.
    ProxyFlags kind;
};

// How a collider will move in this step if nothing gets in its way.
struct Trajectory {
    // The translation of its body's centre of mass.
    vec3 travel;
    // As in ColliderFilter.
    float core_radius;
    // The rotation vector, in world space.
    vec3 turn;
    // The most that the rotation moves the collider's surface along any axis.
    float swing;
};

// What a collider's pairs need in this step: the narrow phase if it is awake or edited, and a time of impact
// if it is fast.
#define Activity FLAGS
const Activity ACTIVITY_AWAKE = 1u;
const Activity ACTIVITY_FAST = 2u;
// Its body is dynamic, whether awake or not.
const Activity ACTIVITY_DYNAMIC = 4u;

// What a step did to a collider's fat AABB. A pair's change is the union of its two.
#define AabbChange FLAGS
const AabbChange AABB_KEPT = 0u;
const AabbChange AABB_MOVED = 1u;
// The previous fat AABB says nothing about this collider, and its pairs are void.
const AabbChange AABB_RESET = 2u;

WorldCollider world_collider_of(Collider collider, Pose pose, Properties properties) {
    return WorldCollider(
        pose.position + rotate(pose.rotation, collider.offset), collider.radius,
        rotate(pose.rotation, collider.offset - properties.local_center), collider.body,
        compose(pose.rotation, collider.rotation), collider.half_extents, collider.shape);
}

bool is_sphere(WorldCollider collider) { return collider.shape == SHAPE_SPHERE; }

// The narrow phase has three families of pairs: a sphere with a primitive, two cuboids (SAT), and all others (GJK and
// EPA). These functions tell the first two. `a` is the collider that `comes_first`.
bool is_sphere_pair(WorldCollider a, WorldCollider b) { return is_sphere(a) && b.shape < SHAPE_HULL; }
bool are_cuboids(WorldCollider a, WorldCollider b) { return a.shape == SHAPE_CUBOID && b.shape == SHAPE_CUBOID; }

// Whether each collider is in a group that the other collides with.
bool groups_collide(ColliderFilter a, ColliderFilter b) {
    return has_bits(a.memberships, b.partners) && has_bits(b.memberships, a.partners);
}

// The trajectory with a given translation and rotation vector.
Trajectory trajectory_along(WorldCollider collider, float core_radius, vec3 travel, vec3 turn) {
    vec3 lever = abs(collider.arm) + vec3(max_component(collider.half_extents));
    // Bounds each component of the cross product of the rotation vector and the lever.
    vec3 swing = abs(turn.yzx) * lever.zxy + abs(turn.zxy) * lever.yzx;
    return Trajectory(
        flush_to_zero3(travel, TINY), core_radius, flush_to_zero3(turn, TINY),
        flush_to_zero(max_component(swing), TINY));
}

// An angular velocity without the twist of a capsule or a cylinder about its own axis, which moves no surface. A path
// with it would take a fast wheel or log round and round, and miss how its axis swings.
vec3 visible_spin(WorldCollider collider, vec3 angular) {
    if (collider.shape == SHAPE_CAPSULE || collider.shape == SHAPE_CYLINDER) {
        vec3 axis = rotate(collider.rotation, vec3(0.0, 1.0, 0.0));
        float tolerance = SAME_POINT * (collider.half_extents.x + collider.radius);
        bool is_on_axis = squared_length(flattened(collider.arm, axis)) < tolerance * tolerance;
        angular = is_on_axis ? flattened(angular, axis) : angular;
    }
    return angular;
}

Trajectory trajectory_of(Step tick, WorldCollider collider, float core_radius, Velocity velocity) {
    vec3 turn = visible_spin(collider, velocity.angular) * tick.dt;
    return trajectory_along(collider, core_radius, velocity.linear * tick.dt, turn);
}

// Whether a step's motion could get past a speculative contact: |travel| + swing exceeds both the core radius and the
// contact margin.
bool is_fast_motion(vec3 travel, float swing, float core_radius) {
    float allowance = exact_max(core_radius, SPECULATIVE_DISTANCE) - swing;
    return allowance < 0.0 || squared_length(travel) > allowance * allowance;
}

// The depth of an overlap that is only a graze.
float graze_depth(float core_radius) { return exact_min(GRAZE_DEPTH, 0.25 * core_radius); }

Activity activity_of(Step tick, Pose pose, Trajectory trajectory) {
    bool is_fast = has_bits(tick.flags, STEP_CONTINUOUS)
        && is_fast_motion(trajectory.travel, trajectory.swing, trajectory.core_radius);
    return (is_awake_or_edited(pose) ? ACTIVITY_AWAKE : 0u) | (is_fast ? ACTIVITY_FAST : 0u)
        | (body_type_of(pose) == BODY_DYNAMIC ? ACTIVITY_DYNAMIC : 0u);
}

// A collider after its body's centre of mass has moved by `travel`, and the body has rotated about it by `turn`.
WorldCollider advanced(WorldCollider collider, vec3 travel, vec3 turn) {
    vec4 rotation = rotation_by(turn);
    WorldCollider moved = collider;
    moved.arm = rotate(rotation, collider.arm);
    moved.position += travel + (moved.arm - collider.arm);
    moved.rotation = compose(rotation, collider.rotation);
    return moved;
}

// A collider after the fraction `time` of its trajectory.
WorldCollider collider_at(WorldCollider collider, Trajectory trajectory, float time) {
    return advanced(collider, trajectory.travel * time, trajectory.turn * time);
}

bool aabbs_overlap(vec3 low_a, vec3 high_a, vec3 low_b, vec3 high_b) {
    return max_component(exact_max3(low_a - high_b, low_b - high_a)) <= 0.0;
}

// The half extents of the AABB about a turned box.
vec3 turned_extents(Axes axes, vec3 extents) {
    return abs(axes.x) * extents.x + abs(axes.y) * extents.y + abs(axes.z) * extents.z;
}

// How far a collider's AABB reaches beyond its core: to half of the contact margin from its surface.
vec3 aabb_padding(WorldCollider collider) { return vec3(collider.radius + 0.5 * SPECULATIVE_DISTANCE); }

// How far something reaches from its centre, down and up each axis.
struct Bounds {
    vec3 down;
    vec3 up;
};

// The margin of a moving collider's fat AABB, for its greatest half extent.
float aabb_margin(float size) { return exact_min(AABB_MARGIN, 0.25 * size); }

// Renews a fat AABB if the collider has left it or it is far too large, and says what changed.
AabbChange update_fat_aabb(
    inout Aabb aabb, WorldCollider collider, Bounds core, Pose pose, Trajectory trajectory, ColliderFlags flags,
    Activity activity
) {
    vec3 half_size = exact_max3(core.down, core.up) + aabb_padding(collider);
    float size = max_component(half_size);

    // The AABB covers the step's motion, so that continuous collision and particles find the collider.
    bool is_fast = has_bits(activity, ACTIVITY_FAST);
    vec3 travel = clamped3(trajectory.travel, is_fast ? exact_max(size, MAX_AABB_TRAVEL) : size);
    vec3 angles = abs(trajectory.turn);
    vec3 arm = half_size + abs(collider.arm) - vec3(collider.radius);
    float max_swing = size + 2.0 * max_component(abs(collider.arm));
    vec3 swing = clamped3(angles.yzx * arm.zxy + angles.zxy * arm.yzx, max_swing);
    swing = body_type_of(pose) == BODY_KINEMATIC || is_fast ? swing : vec3(0.0);
    vec3 low = collider.position - ((core.down + aabb_padding(collider)) + swing) + exact_min3(travel, vec3(0.0));
    vec3 high = collider.position + ((core.up + aabb_padding(collider)) + swing) + exact_max3(travel, vec3(0.0));

    float margin = body_type_of(pose) == BODY_FIXED ? 0.0 : aabb_margin(size);
    // A mesh's is renewed in every step.
    vec3 lookahead = clamped3(travel * AABB_LOOKAHEAD, shape_of(collider.shape) == SHAPE_MESH ? 0.0 : size);
    Aabb renewed = Aabb(
        flush_to_zero3(low - vec3(margin) + exact_min3(lookahead, vec3(0.0)), TINY), collider.body,
        flush_to_zero3(high + vec3(margin) + exact_max3(lookahead, vec3(0.0)), TINY),
        body_type_of(pose) | (has_bits(flags, COLLIDER_SENSOR) ? PROXY_SENSOR : 0u));

    float escape = max_component(exact_max3(aabb.low - low, high - aabb.high));
    float excess = max_component((aabb.high - aabb.low) - (renewed.high - renewed.low));
    uint change = exact_max(escape, excess - 2.0 * margin) > TINY ? AABB_MOVED : AABB_KEPT;
    // Which triangles are near a collider depends on just where the mesh is.
    if (shape_of(collider.shape) == SHAPE_MESH) {
        change = AABB_MOVED;
    }
    change = has_bits(activity, ACTIVITY_AWAKE) ? change : AABB_KEPT;
    if (has_bits(pose.status, STATUS_FRESH)) {
        change = AABB_RESET;
    }
    if (collider.shape == SHAPE_NONE || has_bits(pose.status, STATUS_ASIDE)) {
        change = AABB_RESET;
        renewed = Aabb(vec3(0.0), 0u, vec3(0.0), BODY_NONE);
    }
    if (change != AABB_KEPT) {
        aabb = renewed;
    }
    return change;
}

// Whether the broad phase pairs the colliders of two fat AABBs.
bool is_pair(Aabb a, Aabb b) {
    bool can_push = a.kind == BODY_DYNAMIC || b.kind == BODY_DYNAMIC;
    // A sensor also detects what it cannot push, as long as one of the two can move.
    bool can_sense = has_bits(a.kind ^ b.kind, PROXY_SENSOR) && has_bits(a.kind | b.kind, BODY_KINEMATIC);
    return (can_push || can_sense) && a.body != b.body && aabbs_overlap(a.low, a.high, b.low, b.high);
}

// Whether a surface with this radius of curvature is nearly flat beside a collider.
bool is_vast_radius(float radius, WorldCollider collider) {
    float reach = radius * (1.0 / VAST_RADIUS) - collider.radius;
    return reach > 0.0 && reach * reach > squared_length(collider.half_extents);
}

// Whether collider `a` comes first in its pair: a sphere first and a mesh last, then the smaller, then
// the lower slot. Contact points are kept near the first, where they have the most precision. A vast sphere gives up
// its place, so that a flat face meets it in a manifold.
bool comes_first(WorldCollider a, uint slot_a, WorldCollider b, uint slot_b) {
    float size_a = squared_length(a.half_extents + vec3(a.radius));
    float size_b = squared_length(b.half_extents + vec3(b.radius));
    bool first = size_a < size_b || (size_a == size_b && slot_a < slot_b);
    if (is_sphere(a) != is_sphere(b)) {
        bool is_vast = is_sphere(a) ? is_vast_radius(a.radius, b) : is_vast_radius(b.radius, a);
        first = is_sphere(a) != is_vast;
    }
    return (first && shape_of(a.shape) != SHAPE_MESH) || shape_of(b.shape) == SHAPE_MESH;
}
