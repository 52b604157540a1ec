// Colliders, where they are in the world, and which of them form pairs.

const uint SHAPE_NONE = 0u;
const uint SHAPE_SPHERE = 1u;
const uint SHAPE_CUBOID = 2u;
const uint SHAPE_CAPSULE = 3u;
const uint SHAPE_CYLINDER = 4u;
const uint SHAPE_HULL = 5u;
const uint SHAPE_MESH = 6u;
// A hull's or a mesh's `shape` also says where its geometry starts, this many bits up.
const uint SHAPE_BITS = 4u;

uint shape_of(uint shape) { return shape & ((1u << SHAPE_BITS) - 1u); }
uint geometry_of(uint shape) { return shape >> SHAPE_BITS; }

// Every shape lies within `radius` of a box; a sphere, a cuboid and a capsule are just that. All zeros
// is an empty slot.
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

// A collider in world space, as a step finds it.
struct Placed {
    vec3 position;
    float radius;
    // From its body's centre of mass to `position`.
    vec3 arm;
    uint body;
    vec4 rotation;
    vec3 half_extents;
    uint shape;
};

// A box that holds a collider with room to move. Two colliders are a pair exactly while their
// bounds meet, so a pair is new if their previous bounds did not, and nothing is ever looked up.
struct Bounds {
    vec3 low;
    uint body;
    vec3 high;
    // Its body's kind; KIND_NONE for an empty slot.
    uint kind;
};

// What a step did to a collider's bounds.
const uint BOUNDS_KEPT = 0u;
const uint BOUNDS_MOVED = 1u;
// The previous bounds say nothing about this collider, and its pairs are void.
const uint BOUNDS_RESET = 2u;

Placed place(Collider collider, Pose pose, Properties properties) {
    return Placed(
        pose.position + rotate(pose.rotation, collider.offset), collider.radius,
        rotate(pose.rotation, collider.offset - properties.local_center), collider.body,
        compose(pose.rotation, collider.rotation), collider.half_extents, collider.shape);
}

bool is_round(Placed placed) { return placed.shape == SHAPE_SPHERE; }

// The three families of pairs: these two, and all others. `a` comes first.
bool meet_in_a_point(Placed a, Placed b) { return is_round(a) && b.shape < SHAPE_HULL; }
bool are_cuboids(Placed a, Placed b) { return a.shape == SHAPE_CUBOID && b.shape == SHAPE_CUBOID; }

// Memberships, and the filter.
bool groups_meet(uvec2 a, uvec2 b) { return has_bits(a.x, b.y) && has_bits(b.x, a.y); }

bool boxes_meet(vec3 low_a, vec3 high_a, vec3 low_b, vec3 high_b) {
    return greatest_of(greater3(low_a - high_b, low_b - high_a)) <= 0.0;
}

// Renews `bounds` if the collider has left them or they are far too large, and says what changed.
uint update_bounds(Step tick, inout Bounds bounds, Collider collider, Placed placed, Pose pose, Velocity velocity) {
    Axes axes = axes_of(placed.rotation);
    vec3 extents = placed.half_extents;
    vec3 reach = abs(axes.x) * extents.x + abs(axes.y) * extents.y + abs(axes.z) * extents.z
        + vec3(placed.radius + 0.5 * CONTACT_MARGIN);
    float size = greatest_of(reach);

    // They cover the step's travel, as far as the collider's own size, for particles to find it.
    vec3 travel = clamped3(velocity.linear * tick.dt, size);
    vec3 swing = abs(velocity.angular) * tick.dt;
    vec3 arm = reach + abs(placed.arm);
    vec3 swept = kind_of(pose) == KIND_KINEMATIC ? clamped3(swing.yzx * arm.zxy + swing.zxy * arm.yzx, size) : vec3(0.0);
    vec3 low = placed.position - (reach + swept) + lesser3(travel, vec3(0.0));
    vec3 high = placed.position + (reach + swept) + greater3(travel, vec3(0.0));

    float slack = kind_of(pose) == KIND_FIXED ? 0.0 : lesser(BOUNDS_SLACK, 0.25 * size);
    vec3 ahead = clamped3(travel * BOUNDS_LOOKAHEAD, size);
    Bounds renewed = Bounds(
        snapped3(low - vec3(slack) + lesser3(ahead, vec3(0.0)), TINY), collider.body,
        snapped3(high + vec3(slack) + greater3(ahead, vec3(0.0)), TINY), kind_of(pose));

    float escape = greatest_of(greater3(bounds.low - low, high - bounds.high));
    float excess = greatest_of((bounds.high - bounds.low) - (renewed.high - renewed.low));
    uint change = greater(escape, excess - 2.0 * slack) > TINY ? BOUNDS_MOVED : BOUNDS_KEPT;
    // Which triangles are near a collider depends on just where the mesh is.
    if (shape_of(collider.shape) == SHAPE_MESH && (kind_of(pose) != KIND_FIXED || has_bits(pose.status, STATUS_TELEPORTED))) {
        change = BOUNDS_MOVED;
    }
    if (has_bits(pose.status, STATUS_FRESH)) {
        change = BOUNDS_RESET;
    }
    if (collider.shape == SHAPE_NONE) {
        change = BOUNDS_RESET;
        renewed = Bounds(vec3(0.0), 0u, vec3(0.0), KIND_NONE);
    }
    if (change != BOUNDS_KEPT) {
        bounds = renewed;
    }
    return change;
}

bool is_pair(Bounds a, Bounds b) {
    bool can_push = a.kind == KIND_DYNAMIC || b.kind == KIND_DYNAMIC;
    return can_push && a.body != b.body && boxes_meet(a.low, a.high, b.low, b.high);
}

// Whether collider `a` comes first in its pair: a sphere first and a mesh last, then the smaller, then
// the lower slot. Contact points are kept near the first, where they have the most precision.
bool comes_first(Placed a, uint slot_a, Placed b, uint slot_b) {
    float size_a = squared_length(a.half_extents + vec3(a.radius));
    float size_b = squared_length(b.half_extents + vec3(b.radius));
    bool first = size_a < size_b || (size_a == size_b && slot_a < slot_b);
    if (is_round(a) != is_round(b)) {
        first = is_round(a);
    }
    return (first && shape_of(a.shape) != SHAPE_MESH) || shape_of(b.shape) == SHAPE_MESH;
}
