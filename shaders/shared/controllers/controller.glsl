// Characters and wheels. Each is a controller: it finds its own ground inside the step, and drives one dynamic body.
// All zeros is an empty slot.

#include "shared/body/body.glsl"
#include "shared/declare.glsl"

#define ControllerType ENUM
const ControllerType CONTROLLER_NONE = 0u;
const ControllerType CONTROLLER_CHARACTER = 1u;
const ControllerType CONTROLLER_WHEEL = 2u;

struct CharacterSettings {
    uint collider;
    float step_height;
    // Of the steepest slope that it can stand on.
    float slope_cosine;
    // Newtons with which it pushes bodies, and resists them.
    float strength;
};

#define WheelFlags FLAGS
const WheelFlags WHEEL_STEERS = 1u;
const WheelFlags WHEEL_DRIVEN = 2u;
const WheelFlags WHEEL_HANDBRAKED = 4u;

struct WheelSettings {
    // Its centre when the suspension is fully compressed, in the chassis's frame.
    vec3 anchor;
    float radius;
    float half_width;
    // Metres from there to full extension.
    float travel;
    float hertz;
    float damping_ratio;
    float friction;
    // Zero for a share of the mass that it carries.
    float mass;
    float rolling_resistance;
    // Metres a second at the rim, above which it is not driven.
    float top_speed;
    // The wheel at the other end of its anti-roll bar, as a slot plus one, and the bar's stiffness over the springs'.
    uint partner;
    float anti_roll;
    // The collision groups that it is in, and that it drives on.
    uint memberships;
    uint partners;
    // Its distance ahead of the axle that does not steer, and to the right of the middle, over the wheelbase.
    vec2 ackermann;
    WheelFlags flags;
    // Its place in its vehicle, from zero.
    uint index;
};

struct Controller {
    ControllerType kind;
    uint body;
    // The slot and generation of the character, or of the vehicle's first wheel.
    uint first;
    uint generation;
    // The vehicle's next wheel: a slot plus one, or zero.
    uint next;
    uint unused_0;
    uint unused_1;
    uint unused_2;
    CharacterSettings character;
    WheelSettings wheel;
};

struct CharacterInput {
    vec3 walk;
    // That of the capsule's shaft, as soon as there is room for it.
    float half_height;
    float jump_speed;
    // Counts the jumps asked for.
    uint jumps;
    uint unused_0;
    uint unused_1;
};

// Newton metres, and radians to the left.
struct WheelInput {
    float drive;
    float brake;
    float handbrake;
    float steer;
};

// What the user asks of a controller, until it is changed.
struct ControllerInput {
    CharacterInput character;
    WheelInput wheel;
};

// What a controller stands on, in world space.
struct Ground {
    vec3 point;
    // A slot plus one, or zero for nothing.
    uint collider;
    vec3 normal;
    uint generation;
    // The user's number for a mesh's triangle, or NONE.
    uint triangle;
    uint unused_0;
    uint unused_1;
    uint unused_2;
};

// How a character is held up.
#define Footing ENUM
const Footing FOOTING_AIRBORNE = 0u;
// Between surfaces that are each too steep to stand on.
const Footing FOOTING_WEDGED = 1u;
// On the edge of a step, which meets the capsule too steeply to hold it.
const Footing FOOTING_PERCHED = 2u;
// It has just come down, and its ground may not have taken the blow yet.
const Footing FOOTING_LANDED = 3u;
const Footing FOOTING_STANDING = 4u;

struct CharacterState {
    // As the last step left its body, by which the next one tells what edits have done to it.
    vec3 position;
    Footing footing;
    vec3 velocity;
    float half_height;
    // Its level velocity beyond its walk and its ground's: that of the platform that it has left, or of a knock.
    vec3 drift;
    // The jumps that it has answered.
    uint jumps;
};

// A substep's impulses on the chassis.
struct WheelImpulses {
    // Along the ground's normal.
    float spring;
    float bump_stop;
    // Along and across the wheel's heading.
    vec2 tyre;
};

struct WheelState {
    WheelImpulses impulses;
    // Metres below the anchor. Just above its ground, a wheel may have more than its travel.
    float extension;
    // Radians a second and radians, forward.
    float spin;
    float angle;
    // The mean normal force over the last step.
    float load;
    // The velocity of its tread over the ground, along and across its heading.
    vec2 slip;
    // The cosine and sine of its own steering angle. Zeros until its first step, which it begins at its chassis's
    // speed.
    vec2 heading;
};

struct ControllerState {
    Ground ground;
    CharacterState character;
    WheelState wheel;
};

// Whether the step drives a controller's body, which has this pose.
bool is_driven(Controller controller, Pose pose) {
    return controller.kind != CONTROLLER_NONE && is_awake_dynamic(pose);
}

// The status of a body that its controller has just driven. One that `keeps_moving` does not fall asleep.
Status driven_status(Status status, bool has_ground, bool keeps_moving) {
    return (keeps_moving ? disturbed(status) : status) | (has_ground ? STATUS_GROUNDED : 0u);
}
