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

const uint COLLIDER_SENSOR = 1u;
const uint COLLIDER_REPORTS = 2u;

struct ColliderTraits {
    uint memberships;
    // The groups that it collides with.
    uint partners;
    uint flags;
    // The radius of a ball about its centre that lies well inside it; zero for a mesh.
    float core;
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
    // Its body's kind, with SENSOR_BOUNDS for a sensor; KIND_NONE if there is nothing to collide.
    uint kind;
};

const uint SENSOR_BOUNDS = 4u;

// How a collider will move in this step if nothing gets in its way.
struct Course {
    // Of its body's centre of mass.
    vec3 travel;
    float core;
    vec3 turn;
    // The most that the turn moves its surface.
    float swing;
};

// What a step makes of a collider: its pairs need a look, and they need a sweep.
const uint STIRRING = 1u;
const uint SWIFT = 2u;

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

bool groups_meet(ColliderTraits a, ColliderTraits b) {
    return has_bits(a.memberships, b.partners) && has_bits(b.memberships, a.partners);
}

Course course_along(Placed placed, float core, vec3 travel, vec3 turn) {
    vec3 lever = abs(placed.arm) + vec3(greatest_of(placed.half_extents));
    vec3 swing = abs(turn.yzx) * lever.zxy + abs(turn.zxy) * lever.yzx;
    return Course(snapped3(travel, TINY), core, snapped3(turn, TINY), snapped(greatest_of(swing), TINY));
}

Course course_of(Step tick, Placed placed, float core, Velocity velocity) {
    return course_along(placed, core, velocity.linear * tick.dt, velocity.angular * tick.dt);
}

// Whether something that moves this far in a step could get past a contact.
bool outruns(vec3 travel, float swing, float core) {
    float left = greater(core, CONTACT_MARGIN) - swing;
    return left < 0.0 || squared_length(travel) > left * left;
}

uint activity_of(Step tick, Pose pose, Course course) {
    bool is_swift = has_bits(tick.traits, STEP_CONTINUOUS) && outruns(course.travel, course.swing, course.core);
    return (is_stirring(pose) ? STIRRING : 0u) | (is_swift ? SWIFT : 0u);
}

// Where a share of a course takes a collider.
Placed advanced(Placed placed, vec3 travel, vec3 turn) {
    vec4 rotation = turned(vec4(0.0, 0.0, 0.0, 1.0), turn);
    Placed moved = placed;
    moved.arm = rotate(rotation, placed.arm);
    moved.position += travel + (moved.arm - placed.arm);
    moved.rotation = compose(rotation, placed.rotation);
    return moved;
}

Placed placed_at(Placed placed, Course course, float time) { return advanced(placed, course.travel * time, course.turn * time); }

bool boxes_meet(vec3 low_a, vec3 high_a, vec3 low_b, vec3 high_b) {
    return greatest_of(greater3(low_a - high_b, low_b - high_a)) <= 0.0;
}

// Renews `bounds` if the collider has left them or they are far too large, and says what changed.
uint update_bounds(inout Bounds bounds, Placed placed, Pose pose, Course course, uint flags, uint activity) {
    Axes axes = axes_of(placed.rotation);
    vec3 extents = placed.half_extents;
    vec3 reach = abs(axes.x) * extents.x + abs(axes.y) * extents.y + abs(axes.z) * extents.z
        + vec3(placed.radius + 0.5 * CONTACT_MARGIN);
    float size = greatest_of(reach);

    // They cover the step's travel, for sweeps and particles to find it.
    bool is_swift = has_bits(activity, SWIFT);
    vec3 travel = clamped3(course.travel, is_swift ? greater(size, MAX_SWEEP) : size);
    vec3 swing = abs(course.turn);
    vec3 arm = reach + abs(placed.arm) - vec3(placed.radius);
    vec3 swept = clamped3(swing.yzx * arm.zxy + swing.zxy * arm.yzx, size + 2.0 * greatest_of(abs(placed.arm)));
    swept = kind_of(pose) == KIND_KINEMATIC || is_swift ? swept : vec3(0.0);
    vec3 low = placed.position - (reach + swept) + lesser3(travel, vec3(0.0));
    vec3 high = placed.position + (reach + swept) + greater3(travel, vec3(0.0));

    float slack = kind_of(pose) == KIND_FIXED ? 0.0 : lesser(BOUNDS_SLACK, 0.25 * size);
    vec3 ahead = clamped3(travel * BOUNDS_LOOKAHEAD, size);
    Bounds renewed = Bounds(
        snapped3(low - vec3(slack) + lesser3(ahead, vec3(0.0)), TINY), placed.body,
        snapped3(high + vec3(slack) + greater3(ahead, vec3(0.0)), TINY),
        kind_of(pose) | (has_bits(flags, COLLIDER_SENSOR) ? SENSOR_BOUNDS : 0u));

    float escape = greatest_of(greater3(bounds.low - low, high - bounds.high));
    float excess = greatest_of((bounds.high - bounds.low) - (renewed.high - renewed.low));
    uint change = greater(escape, excess - 2.0 * slack) > TINY ? BOUNDS_MOVED : BOUNDS_KEPT;
    // Which triangles are near a collider depends on just where the mesh is.
    if (shape_of(placed.shape) == SHAPE_MESH) {
        change = BOUNDS_MOVED;
    }
    change = has_bits(activity, STIRRING) ? change : BOUNDS_KEPT;
    if (has_bits(pose.status, STATUS_FRESH)) {
        change = BOUNDS_RESET;
    }
    if (placed.shape == SHAPE_NONE || has_bits(pose.status, STATUS_ASIDE)) {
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
    // A sensor also notices what it cannot push, as long as one of the two can move.
    bool can_sense = has_bits(a.kind ^ b.kind, SENSOR_BOUNDS) && has_bits(a.kind | b.kind, KIND_KINEMATIC);
    return (can_push || can_sense) && a.body != b.body && boxes_meet(a.low, a.high, b.low, b.high);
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
