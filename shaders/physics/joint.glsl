// What is kept of a joint. Each has a frame on either body, whose X axis is the joint's.

const uint JOINT_NONE = 0u;
const uint JOINT_BALL = 1u;
const uint JOINT_HINGE = 2u;
const uint JOINT_SLIDER = 3u;
const uint JOINT_FIXED = 4u;
const uint JOINT_DISTANCE = 5u;

const uint JOINT_LIMITED = 1u;
const uint JOINT_MOTORED = 2u;
const uint JOINT_SPRUNG = 4u;
const uint JOINT_CONED = 8u;
const uint JOINT_COLLIDES = 16u;

// As a joint's colour: it is not solved in this step.
const uint IDLE = 32u;
// Nor is it then, but it keeps its state, since its bodies are asleep.
const uint DORMANT = 33u;

struct JointFrames {
    vec3 anchor_a;
    uint body_a;
    vec4 rotation_a;
    vec3 anchor_b;
    uint body_b;
    vec4 rotation_b;
};

// Limits, motor and spring act on its one free measure: a hinge's angle, a ball's twist, a slider's
// travel or a distance joint's length. All zeros is an empty slot.
struct JointSettings {
    uint kind;
    uint traits;
    float lower;
    float upper;
    float speed;
    float max_effort;
    float hertz;
    float damping_ratio;
    float rest;
    float cone;
    float break_force;
    float break_torque;
    // The next joint of each body: a slot plus one, or zero.
    uint next_of_a;
    uint next_of_b;
    uint generation;
    uint unused;
};

// A substep's impulses on b. The first two are along the axes of a's frame.
struct JointImpulses {
    vec3 linear;
    float cone;
    vec3 angular;
    float motor;
    float spring;
    float lower;
    float upper;
    float unused;
};

struct JointState {
    // On b in the last step, in world space and about its anchor.
    vec3 force;
    uint colour;
    vec3 torque;
    uint broken;
    JointImpulses impulses;
};

JointState new_joint_state() {
    JointState state;
    state.colour = IDLE;
    return state;
}

// The colour with which a joint enters a step.
uint entry_colour(JointSettings settings, JointState state, Pose a, Pose b) {
    bool can_push = (kind_of(a) == KIND_DYNAMIC || kind_of(b) == KIND_DYNAMIC) && !has_bits(a.status | b.status, STATUS_ASIDE);
    bool keeps = state.colour != IDLE && !has_bits(a.status | b.status, STATUS_FRESH);
    return settings.kind == JOINT_NONE || state.broken != 0u || !can_push ? IDLE : keeps ? state.colour : CROWDED;
}

// Whether a joint that has just been solved will change its bodies' motion, however still they are.
bool keeps_awake(JointSettings settings, JointState state) {
    return state.broken != 0u || (has_bits(settings.traits, JOINT_MOTORED) && settings.speed != 0.0 && settings.max_effort > 0.0);
}

// A joint as colouring sees it.
Contact joint_as_contact(uint slot, JointFrames frames, uint colour) {
    return Contact(slot, NONE, frames.body_a, frames.body_b, 0.0, 0u, colour, 0.0);
}

uint next_joint(JointFrames frames, JointSettings settings, uint body) {
    return frames.body_a == body ? settings.next_of_a : settings.next_of_b;
}

// Whether this joint of one body keeps it from colliding with `other`.
bool keeps_apart(JointFrames frames, JointSettings settings, JointState state, uint other) {
    return (frames.body_a == other || frames.body_b == other) && !has_bits(settings.traits, JOINT_COLLIDES) && state.broken == 0u;
}

// The angle by which `relative` turns about X, within half a turn of `middle`.
float twist_of(vec4 relative, float middle) {
    vec4 twist = vec4(relative.x, 0.0, 0.0, relative.w);
    float angle = turn_between(vec4(0.0, 0.0, 0.0, 1.0), twist * inverse_root(dot4(twist, twist))).x;
    return abs(angle - middle) > 3.1415927 ? angle - sign_of(angle - middle) * 6.2831853 : angle;
}
