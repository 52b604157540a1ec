// What few joints have beyond their settings: a drive toward a rotation, the ranges and drives of six axes, or a
// coupling's ratio. The tables of these reach only as far as the last joint that has any. All zeros is none.

#include "shared/declare.glsl"

struct JointDrive {
    // The rotation that leads b from where the joint's frames agree to where it should be, in a's own axes.
    vec4 target;
    float hertz;
    float damping_ratio;
    float max_torque;
    float unused;
};

struct JointCoupling {
    // A pulley's two wheels, in world space.
    vec3 pulley_a;
    float ratio;
    vec3 pulley_b;
    float unused;
};

struct JointFitting {
    JointDrive drive;
    JointCoupling coupling;
};

#define AxisFlags FLAGS
const AxisFlags AXIS_DRIVEN = 1u;
const AxisFlags AXIS_SOFT = 2u;
// That spring gives an acceleration, and not a force.
const AxisFlags AXIS_RANGE_PER_MASS = 4u;
const AxisFlags AXIS_DRIVE_PER_MASS = 8u;

// One axis of a six-axis joint. A spring is a stiffness and a damping.
struct AxisSettings {
    float lower;
    float upper;
    vec2 range_spring;
    float position;
    float speed;
    vec2 drive_spring;
    float max_effort;
    AxisFlags flags;
    // The LockedAxes whose travel or turn the range bounds, of which this is the first; or none.
    uint range_axes;
    uint unused;
};

// Along X, Y and Z, and then about them.
struct SixAxes {
    AxisSettings at[6];
};

// A substep's accumulated impulses.
struct AxisImpulses {
    float drive;
    float lower;
    float upper;
    float unused;
};

struct FittingImpulses {
    // A drive's, about the axes of a's frame. A coupling has only the first.
    vec3 own;
    // No impulse: how far a gear or a rack has slipped.
    float slip;
};

struct FittingState {
    FittingImpulses impulses;
    AxisImpulses axes[6];
};
