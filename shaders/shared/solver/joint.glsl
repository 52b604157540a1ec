// A joint's persistent state. It has a frame on each of its bodies, whose X axis is the joint's axis.

#include "shared/body/body.glsl"
#include "shared/collision/contact.glsl"
#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"

// What a joint leaves free.
#define JointType ENUM
const JointType JOINT_NONE = 0u;
const JointType JOINT_BALL = 1u;
const JointType JOINT_HINGE = 2u;
const JointType JOINT_SLIDER = 3u;
const JointType JOINT_FIXED = 4u;
const JointType JOINT_DISTANCE = 5u;
// From here on, a joint locks the axes that its flags name. Its other rows are those of `fitting.glsl`.
const JointType JOINT_SIX_AXIS = 6u;
const JointType JOINT_GEAR = 7u;
const JointType JOINT_RACK = 8u;
const JointType JOINT_PULLEY = 9u;

// Which of a joint's settings are in use.
#define JointFlags FLAGS
const JointFlags JOINT_LIMITED = 1u;
const JointFlags JOINT_MOTORED = 2u;
const JointFlags JOINT_SPRUNG = 4u;
const JointFlags JOINT_CONED = 8u;
const JointFlags JOINT_COLLIDES = 16u;
// It has records in the tables of fittings: a drive toward a rotation, an axis that is driven at some speed, or others.
const JointFlags JOINT_FITTED = 32u;
const JointFlags JOINT_DRIVEN = 64u;
const JointFlags JOINT_RESTLESS = 128u;
// The LockedAxes of the joint's frame on a, this many bits up.
const JointFlags JOINT_LOCKS = 16128u;
const uint LOCKS_SHIFT = 8u;
// The three axes about which a six-axis joint turns with no range, this many bits up.
const JointFlags JOINT_SPINS = 114688u;
const uint SPINS_SHIFT = 14u;

// The colour of a joint that is not solved in this step, and loses its impulses.
const uint COLOUR_IDLE = 32u;
// The colour of a joint that is not solved because its bodies are asleep. It keeps its state.
const uint COLOUR_DORMANT = 33u;

// A joint's two frames, each relative to its body.
struct JointFrames {
    vec3 anchor_a;
    uint body_a;
    vec4 rotation_a;
    vec3 anchor_b;
    uint body_b;
    vec4 rotation_b;
};

// A joint's limits, motor and spring act on its one free coordinate: a hinge's angle, a ball's twist, a slider's travel
// or a distance joint's length. All zeros is an empty slot.
struct JointSettings {
    JointType kind;
    JointFlags flags;
    float lower;
    float upper;
    // The motor's target velocity, and the greatest force or torque that it may use.
    float speed;
    float max_effort;
    // The spring's frequency, its damping ratio, and the coordinate that it pulls toward.
    float hertz;
    float damping_ratio;
    float rest;
    // Radians. The greatest swing between the two frames' X axes.
    float cone;
    float break_force;
    float break_torque;
    // The next joint of each body: a slot plus one, or zero.
    uint next_of_a;
    uint next_of_b;
    uint generation;
    uint unused;
};

// A substep's accumulated impulses on b. `linear` and `angular` are along the axes of a's frame.
struct JointImpulses {
    vec3 linear;
    float cone;
    vec3 angular;
    float motor;
    float spring;
    float lower;
    float upper;
    // No impulse: the last angle about the axis, which says on which side of half a turn a limit was met.
    float angle;
};

struct JointState {
    // The mean force and torque on b over the last step, in world space and about b's anchor.
    vec3 force;
    uint colour;
    vec3 torque;
    uint broken;
    JointImpulses impulses;
    // The inverse of the mass that its spring's stiffness goes by, or zero if it has none yet.
    float spring_inverse_mass;
    float unused_0;
    float unused_1;
    float unused_2;
};

JointState new_joint_state() {
    JointState state;
    state.colour = COLOUR_IDLE;
    return state;
}

// The colour with which a joint enters a step: COLOUR_IDLE, its last one, or OVERFLOW_COLOUR if it needs a new one.
uint entry_colour(JointSettings settings, JointState state, Pose a, Pose b) {
    bool can_push = (body_type_of(a) == BODY_DYNAMIC || body_type_of(b) == BODY_DYNAMIC)
        && !has_bits(a.status | b.status, STATUS_ASIDE);
    bool keeps_colour = state.colour != COLOUR_IDLE && !has_bits(a.status | b.status, STATUS_FRESH);
    bool is_idle = settings.kind == JOINT_NONE || state.broken != 0u || !can_push;
    return is_idle ? COLOUR_IDLE : keeps_colour ? state.colour : OVERFLOW_COLOUR;
}

// Whether a joint that has just been solved will change its bodies' motion, however still they are.
bool keeps_awake(JointSettings settings, JointState state) {
    return state.broken != 0u || has_bits(settings.flags, JOINT_RESTLESS)
        || (has_bits(settings.flags, JOINT_MOTORED) && settings.speed != 0.0 && settings.max_effort > 0.0);
}

// A joint in the form that graph colouring takes.
Contact joint_as_contact(uint slot, JointFrames frames, uint colour) {
    return Contact(slot, NONE, frames.body_a, frames.body_b, 0.0, 0u, colour, 0.0);
}

// The joint after this one in a body's list: a slot plus one, or zero.
uint next_joint(JointFrames frames, JointSettings settings, uint body) {
    return frames.body_a == body ? settings.next_of_a : settings.next_of_b;
}

// Whether this joint of one body keeps that body from colliding with `other`.
bool keeps_apart(JointFrames frames, JointSettings settings, JointState state, uint other) {
    return (frames.body_a == other || frames.body_b == other) && !has_bits(settings.flags, JOINT_COLLIDES)
        && state.broken == 0u;
}

// The twist about X in the swing-twist decomposition of `relative`, in radians within half a turn of `middle`.
float twist_of(vec4 relative, float middle) {
    vec4 twist = vec4(relative.x, 0.0, 0.0, relative.w);
    float angle = rotation_vector_between(no_rotation(), twist * exact_inverse_sqrt(dot4(twist, twist))).x;
    return abs(angle - middle) > 3.1415927 ? angle - sign_of(angle - middle) * 6.2831853 : angle;
}
