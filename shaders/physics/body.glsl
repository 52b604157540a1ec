// A body's lasting state. Each part is an array of its own, and all zeros is an empty slot.

// The low bits of a status hold the kind; the rest are marks that the next step consumes.
const uint KIND_BITS = 3u;
const uint KIND_NONE = 0u;
const uint KIND_FIXED = 1u;
const uint KIND_KINEMATIC = 2u;
const uint KIND_DYNAMIC = 3u;
// New, or changed in a way that bears on its pairs: they are dropped and found again.
const uint STATUS_FRESH = 4u;
const uint STATUS_TELEPORTED = 8u;
// The force and torque of its Load count.
const uint STATUS_LOADED = 16u;
// The target of its Load counts.
const uint STATUS_TARGETED = 32u;
// Its velocity only served to reach the last step's target.
const uint STATUS_ARRIVED = 64u;
// It has been set aside, and no event has said so yet.
const uint STATUS_RAN_AWAY = 128u;
// These three last from step to step.
const uint STATUS_ASLEEP = 256u;
// Nothing has disturbed it since its Rest was written.
const uint STATUS_CALM = 512u;
// It left the world's limits. It is asleep too, touches nothing, and wakes only when teleported.
const uint STATUS_ASIDE = 1024u;
const uint STATUS_LASTING = KIND_BITS | STATUS_ASLEEP | STATUS_CALM | STATUS_ASIDE;

// World axes that a body cannot move along or turn about: three bits each, X lowest.
const uint LOCK_TRANSLATION = 7u;
const uint LOCK_ROTATION = 56u;

struct Pose {
    vec3 position;
    uint status;
    vec4 rotation;
};

// Of the centre of mass, in world space.
struct Velocity {
    vec3 linear;
    float unused_0;
    vec3 angular;
    float unused_1;
};

struct Properties {
    vec3 local_center;
    float mass;
    // Principal moments, about the axes of `inertia_frame`.
    vec3 inertia;
    float gravity_scale;
    vec4 inertia_frame;
    float linear_damping;
    float angular_damping;
    uint locks;
    // A slot plus one, or zero.
    uint first_joint;
};

struct Wrench {
    vec3 force;
    float unused_0;
    vec3 torque;
    float unused_1;
};

// What was asked of a body for the next step.
struct Load {
    Wrench wrench;
    Pose target;
};

struct Identity {
    uint user_data_low;
    uint user_data_high;
    uint generation;
    uint unused;
};

// How a body answers an impulse. All zeros for one that is not dynamic, or is asleep.
struct Mobility {
    // The inverse inertia tensor in world space: xx, yy, zz, and yz, zx, xy.
    vec3 diagonal;
    float inverse_mass;
    vec3 off_diagonal;
    uint locks;
};

uint kind_of(Pose pose) { return pose.status & KIND_BITS; }

// Kinematic or dynamic, and not asleep.
bool is_awake(Pose pose) { return (pose.status & (KIND_KINEMATIC | STATUS_ASLEEP)) == KIND_KINEMATIC; }

// Dynamic, and not asleep.
bool is_free(Pose pose) { return (pose.status & (KIND_BITS | STATUS_ASLEEP)) == KIND_DYNAMIC; }

// Whether its pairs need a look in this step.
bool is_stirring(Pose pose) { return is_awake(pose) || has_bits(pose.status, STATUS_FRESH | STATUS_TELEPORTED); }

// Awake, and with its rest to begin anew.
uint disturbed(uint status) { return has_bits(status, STATUS_ASIDE) ? status : status & ~(STATUS_ASLEEP | STATUS_CALM); }

vec3 center_of_mass(Pose pose, Properties properties) {
    return pose.position + rotate(pose.rotation, properties.local_center);
}

// `v` with zeros on the axes named by the three lowest bits.
vec3 without_axes(vec3 v, uint axes) {
    return vec3(has_bits(axes, 1u) ? 0.0 : v.x, has_bits(axes, 2u) ? 0.0 : v.y, has_bits(axes, 4u) ? 0.0 : v.z);
}

vec3 linear_response(Mobility mobility, vec3 impulse) {
    return without_axes(vec3(mobility.inverse_mass), mobility.locks) * impulse;
}

vec3 angular_response(Mobility mobility, vec3 impulse) {
    return mobility.diagonal * impulse + mobility.off_diagonal.zxy * impulse.yzx
        + mobility.off_diagonal.yzx * impulse.zxy;
}

// Adds the reaction that keeps a body from turning about one world axis.
void forbid_turning(inout Mobility mobility, vec3 axis) {
    vec3 column = angular_response(mobility, axis);
    vec3 ratio = column * reciprocal(dot3(column, axis));
    vec3 others = vec3(1.0) - axis;
    mobility.diagonal = (mobility.diagonal - column * ratio) * others;
    mobility.off_diagonal = (mobility.off_diagonal - column.yzx * ratio.zxy) * axis;
}

vec3 reciprocal3(vec3 v) { return vec3(reciprocal(v.x), reciprocal(v.y), reciprocal(v.z)); }

Mobility mobility_of(Pose pose, Properties properties) {
    Mobility mobility = Mobility(vec3(0.0), 0.0, vec3(0.0), 0u);
    if (is_free(pose)) {
        vec3 inverse = reciprocal3(properties.inertia);
        Axes axes = axes_of(compose(pose.rotation, properties.inertia_frame));
        // Taken relative to the first moment, so that equal moments give an exact diagonal.
        vec3 y = axes.y * (inverse.y - inverse.x);
        vec3 z = axes.z * (inverse.z - inverse.x);
        mobility = Mobility(
            vec3(inverse.x) + y * axes.y + z * axes.z, reciprocal(properties.mass),
            y.yzx * axes.y.zxy + z.yzx * axes.z.zxy, properties.locks);
        if (has_bits(properties.locks, 8u)) { forbid_turning(mobility, vec3(1.0, 0.0, 0.0)); }
        if (has_bits(properties.locks, 16u)) { forbid_turning(mobility, vec3(0.0, 1.0, 0.0)); }
        if (has_bits(properties.locks, 32u)) { forbid_turning(mobility, vec3(0.0, 0.0, 1.0)); }
    }
    return mobility;
}

Velocity velocity_of(vec3 linear, vec3 angular) { return Velocity(linear, 0.0, angular, 0.0); }

// A velocity as it may be stored: within the limits, and with nothing tiny or not a number.
Velocity storable(Velocity velocity) {
    return velocity_of(
        shortened(clamped3(snapped3(velocity.linear, TINY), MAX_LOAD), MAX_SPEED),
        shortened(clamped3(snapped3(velocity.angular, TINY), MAX_LOAD), MAX_SPIN));
}

// Zero unless the body is dynamic.
float kinetic_energy(Pose pose, Velocity velocity, Properties properties) {
    vec3 spin = unrotate(compose(pose.rotation, properties.inertia_frame), velocity.angular);
    float twice = properties.mass * dot3(velocity.linear, velocity.linear) + dot3(properties.inertia, spin * spin);
    return kind_of(pose) == KIND_DYNAMIC ? snapped(0.5 * twice, LEAST_DIVISOR) : 0.0;
}
