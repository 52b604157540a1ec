// A body's persistent state. Each part is an array of its own, and all zeros is an empty slot.

#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"

// How a body moves. BODY_KINEMATIC is also the bit that every moving type has.
#define BodyType ENUM
const BodyType BODY_NONE = 0u;
const BodyType BODY_FIXED = 1u;
const BodyType BODY_KINEMATIC = 2u;
const BodyType BODY_DYNAMIC = 3u;

// A body's type, in the lowest bits, and its flags. The next step clears all but STATUS_PERSISTENT.
#define Status FLAGS
const Status STATUS_BODY_TYPE = 3u;
// New, or changed in a way that bears on its pairs: they are dropped and found again.
const Status STATUS_FRESH = 4u;
const Status STATUS_TELEPORTED = 8u;
// The force and torque in the body's Load apply.
const Status STATUS_LOADED = 16u;
// The target pose in the body's Load applies.
const Status STATUS_TARGETED = 32u;
// The body's velocity only served to reach the last step's target.
const Status STATUS_REACHED_TARGET = 64u;
// The body has been set aside (STATUS_ASIDE), and no event has said so yet.
const Status STATUS_RAN_AWAY = 128u;
// The body sleeps. This flag and the next two persist from step to step.
const Status STATUS_ASLEEP = 256u;
// Nothing has disturbed the body since its SleepTimer was written.
const Status STATUS_SLEEP_TIMER_VALID = 512u;
// The body left the world's limits. It is asleep too, touches nothing, and wakes only when teleported.
const Status STATUS_ASIDE = 1024u;
// The pose is from between two stretches of a long step.
const Status STATUS_MID_STEP = 2048u;
// The user has switched the body off. It is set aside too, but keeps its velocity for later.
const Status STATUS_DISABLED = 4096u;
// Its entry in `constant_loads` applies.
const Status STATUS_PROPELLED = 8192u;
// Water acts on the body in this step, and did in the last that it was awake for.
const Status STATUS_BUOYED = 16384u;
const Status STATUS_FLOATING = 32768u;
// A one-way collider holds the body though it has sunk in: in this step, and in the last that it was awake for.
const Status STATUS_SINKS = 65536u;
const Status STATUS_SUNK = 131072u;
// The body stands on its feet or its wheels, or has been cushioned.
const Status STATUS_GROUNDED = 262144u;
// It lies against a soft body that is calm, in this step.
const Status STATUS_CUSHIONED = 524288u;
// An edit has changed how the body responds to an impulse. Only one that is dynamic and awake gets this.
const Status STATUS_REWEIGHED = 1048576u;
// The body's strain, this many bits up; see `shared/step/strain.glsl`.
const Status STATUS_STRAIN = 0xFF000000u;
const uint STRAIN_SHIFT = 24u;
const Status STATUS_PERSISTENT = STATUS_BODY_TYPE | STATUS_ASLEEP | STATUS_SLEEP_TIMER_VALID | STATUS_ASIDE
    | STATUS_DISABLED | STATUS_PROPELLED | STATUS_FLOATING | STATUS_SUNK | STATUS_STRAIN;

// World axes that a body cannot move along or turn about.
#define LockedAxes FLAGS
const LockedAxes LOCK_TRANSLATION_X = 1u;
const LockedAxes LOCK_TRANSLATION_Y = 2u;
const LockedAxes LOCK_TRANSLATION_Z = 4u;
const LockedAxes LOCK_ROTATION_X = 8u;
const LockedAxes LOCK_ROTATION_Y = 16u;
const LockedAxes LOCK_ROTATION_Z = 32u;
const LockedAxes LOCK_TRANSLATION = 7u;
const LockedAxes LOCK_ROTATION = 56u;

struct Pose {
    vec3 position;
    Status status;
    vec4 rotation;
};

// A body's velocity at its centre of mass, in world space.
struct Velocity {
    vec3 linear;
    float unused_0;
    vec3 angular;
    float unused_1;
};

// A body's mass properties, damping and locks.
struct Properties {
    vec3 local_center;
    float mass;
    // Principal moments, about the axes of `inertia_frame`.
    vec3 inertia;
    float gravity_scale;
    vec4 inertia_frame;
    float linear_damping;
    float angular_damping;
    LockedAxes locks;
    // The slot of the body's first joint plus one, or zero if it has none.
    uint first_joint;
};

struct Wrench {
    vec3 force;
    float unused_0;
    vec3 torque;
    float unused_1;
};

// Where a kinematic body is going.
struct Target {
    vec3 position;
    // The time that is left to get there. With less than a step, it arrives when the next one ends.
    float seconds;
    vec4 rotation;
};

// What was asked of a body for the next step.
struct Load {
    Wrench wrench;
    Target target;
};

struct Identity {
    uint user_data_low;
    uint user_data_high;
    uint generation;
    uint unused;
};

// A body's inverse mass and inertia. All zeros for a body that is not dynamic, or is asleep.
struct InverseMasses {
    // The inverse inertia tensor in world space: xx, yy, zz, and yz, zx, xy.
    vec3 diagonal;
    float inverse_mass;
    vec3 off_diagonal;
    LockedAxes locks;
};

BodyType body_type_of(Pose pose) { return pose.status & STATUS_BODY_TYPE; }

// Whether a body is kinematic or dynamic, and not asleep.
bool is_awake(Pose pose) { return (pose.status & (BODY_KINEMATIC | STATUS_ASLEEP)) == BODY_KINEMATIC; }

// Whether a body is dynamic and awake, so that forces and impulses move it.
bool is_awake_dynamic(Pose pose) { return (pose.status & (STATUS_BODY_TYPE | STATUS_ASLEEP)) == BODY_DYNAMIC; }

bool is_sleeping_dynamic(Pose pose) {
    return (pose.status & (STATUS_BODY_TYPE | STATUS_ASLEEP)) == (BODY_DYNAMIC | STATUS_ASLEEP);
}

// Whether the narrow phase must visit a body's pairs in this step.
bool is_awake_or_edited(Pose pose) { return is_awake(pose) || has_bits(pose.status, STATUS_FRESH | STATUS_TELEPORTED); }

// `status` with the body woken and its sleep timer due to restart, unless it is set aside.
Status disturbed(Status status) {
    return has_bits(status, STATUS_ASIDE) ? status : status & ~(STATUS_ASLEEP | STATUS_SLEEP_TIMER_VALID);
}

vec3 center_of_mass(Pose pose, Properties properties) {
    return pose.position + rotate(pose.rotation, properties.local_center);
}

// `v` with zeros on the axes named by the three lowest bits.
vec3 without_axes(vec3 v, uint axes) {
    return vec3(has_bits(axes, 1u) ? 0.0 : v.x, has_bits(axes, 2u) ? 0.0 : v.y, has_bits(axes, 4u) ? 0.0 : v.z);
}

// The change of linear velocity that an impulse causes.
vec3 linear_response(InverseMasses inverse_masses, vec3 impulse) {
    return without_axes(vec3(inverse_masses.inverse_mass), inverse_masses.locks) * impulse;
}

// The change of angular velocity that an angular impulse causes.
vec3 angular_response(InverseMasses inverse_masses, vec3 impulse) {
    return inverse_masses.diagonal * impulse + inverse_masses.off_diagonal.zxy * impulse.yzx
        + inverse_masses.off_diagonal.yzx * impulse.zxy;
}

// Changes the inverse inertia W so that no impulse rotates the body about the world axis e.
//
// The lock answers an angular impulse L with a reaction r e, such that e . W (L + r e) = 0. With the column c = W e,
// that gives r = -(c . L) / (c . e), so the body responds as if its inverse inertia were
//     W' = W - c c^T / (c . e).
// Merely zeroing e's row and column would be wrong unless e is a principal axis. In W' they are zero but for rounding,
// which the masks remove. Locks on several axes are applied one after another.
void lock_rotation_axis(inout InverseMasses inverse_masses, vec3 axis) {
    vec3 column = angular_response(inverse_masses, axis);
    vec3 ratio = column * reciprocal(dot3(column, axis));
    vec3 others = vec3(1.0) - axis;
    inverse_masses.diagonal = (inverse_masses.diagonal - column * ratio) * others;
    inverse_masses.off_diagonal = (inverse_masses.off_diagonal - column.yzx * ratio.zxy) * axis;
}

vec3 reciprocal3(vec3 v) { return vec3(reciprocal(v.x), reciprocal(v.y), reciprocal(v.z)); }

// No moment of inertia is taken to be below `least_moment`.
InverseMasses inverse_masses_of(Pose pose, Properties properties, float least_moment) {
    InverseMasses inverse_masses = InverseMasses(vec3(0.0), 0.0, vec3(0.0), 0u);
    if (is_awake_dynamic(pose)) {
        vec3 inverse = reciprocal3(exact_max3(properties.inertia, vec3(least_moment)));
        Axes axes = axes_of(compose(pose.rotation, properties.inertia_frame));
        // Taken relative to the first moment, so that equal moments give an exact diagonal.
        vec3 y = axes.y * (inverse.y - inverse.x);
        vec3 z = axes.z * (inverse.z - inverse.x);
        inverse_masses = InverseMasses(
            vec3(inverse.x) + y * axes.y + z * axes.z, reciprocal(properties.mass),
            y.yzx * axes.y.zxy + z.yzx * axes.z.zxy, properties.locks);
        if (has_bits(properties.locks, LOCK_ROTATION_X)) { lock_rotation_axis(inverse_masses, vec3(1.0, 0.0, 0.0)); }
        if (has_bits(properties.locks, LOCK_ROTATION_Y)) { lock_rotation_axis(inverse_masses, vec3(0.0, 1.0, 0.0)); }
        if (has_bits(properties.locks, LOCK_ROTATION_Z)) { lock_rotation_axis(inverse_masses, vec3(0.0, 0.0, 1.0)); }
    }
    return inverse_masses;
}

Velocity velocity_of(vec3 linear, vec3 angular) { return Velocity(linear, 0.0, angular, 0.0); }
Velocity no_velocity() { return velocity_of(vec3(0.0), vec3(0.0)); }

// A velocity, or a small movement, at the end of an arm from the centre of mass.
vec3 at_arm(Velocity motion, vec3 arm) { return motion.linear + cross3(motion.angular, arm); }

// A velocity as it may be stored: within the limits, and with tiny and NaN components flushed to zero.
Velocity sanitized_velocity(Velocity velocity) {
    return velocity_of(
        shortened(clamped3(flush_to_zero3(velocity.linear, TINY), MAX_LOAD), MAX_SPEED),
        shortened(clamped3(flush_to_zero3(velocity.angular, TINY), MAX_LOAD), MAX_SPIN));
}

// A body's kinetic energy, or zero unless it is dynamic.
float kinetic_energy(Pose pose, Velocity velocity, Properties properties) {
    vec3 local_angular = unrotate(compose(pose.rotation, properties.inertia_frame), velocity.angular);
    float twice = properties.mass * dot3(velocity.linear, velocity.linear)
        + dot3(properties.inertia, local_angular * local_angular);
    return body_type_of(pose) == BODY_DYNAMIC ? flush_to_zero(0.5 * twice, LEAST_DIVISOR) : 0.0;
}
