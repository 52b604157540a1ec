// The tables in which controllers work on the device.

#include "shared/controllers/controller.glsl"
#include "shared/controllers/walking.glsl"
#include "shared/controllers/wheel.glsl"
#include "shared/declare.glsl"

// A controller's part in one step. A character has the first two, and a wheel the next two.
struct ControllerStep {
    CharacterMotion motion;
    ControllerState footing;
    WheelCast found;
    WheelConstraint wheel;
    // The bodies whose velocity sums it merges, or NONE.
    uvec2 merged;
    // Its type, if the step drives its body.
    ControllerType driven;
    uint unused;
};

// Zeros between steps.
struct ControlledBody {
    // Not zero once a controller has taken on the merging of its sums.
    uint is_claimed;
    // The wheels that are on it.
    uint wheels;
};

TABLE(ControllerStep, controller_steps, PER_CONTROLLER, SCRATCH)
// Only a world with controllers has room for these.
TABLE(ControlledBody, controlled_bodies, PER_CONTROLLED_BODY, ZEROED)
