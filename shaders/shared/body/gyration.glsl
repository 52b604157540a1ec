// The rotation of a body whose principal moments differ, and the frame in which the solver sees it.
//
// The solver keeps a body's inertia and its contacts' levers fixed for a step. In world axes that is wrong for a
// slender body: its small moment stays with an axis that it has left, so an impulse that seems to spin it cheaply
// about its length in fact swings it, at thousands of times the energy.
//
// So the solver works in a frame that swings with the body, and is the world's at the start of the step. The body's
// inertia is truly constant there, and an impulse does just the work that the solver reckons. The frame leaves out any
// twist about an axis of symmetry, which changes no inertia: the levers of a wheel must not go round with it. A body
// that is alike about every axis therefore needs no frame at all.
//
// With the frame's swing S and the body's rotation Q within it, the true rotation is S Q, and the true angular velocity
// is S times the solver's.

#include "shared/body/body.glsl"
#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"

// What a body's rotation needs beyond a constant angular velocity.
#define Gyration ENUM
// Its moments are equal, a rotation is locked, or it is not dynamic.
const Gyration GYRATION_NONE = 0u;
// Its moments differ by less than SAME_MOMENT: the gyroscopic term, in world axes.
const Gyration GYRATION_SLIGHT = 1u;
// The gyroscopic term, and a SolverFrame.
const Gyration GYRATION_SWINGING = 2u;

struct SolverFrame {
    // From the frame's axes to the world's.
    vec4 swing;
    // The body's axis of symmetry, which stands still in the frame; zero if it has none.
    vec3 axis;
    float moment_ratio;
};

Gyration gyration_of(Pose pose, Properties properties) {
    float most = max_component(properties.inertia);
    float spread = most - min_component(properties.inertia);
    Gyration gyration = spread > SAME_MOMENT * most ? GYRATION_SWINGING : GYRATION_SLIGHT;
    return spread > 0.0 && is_awake_dynamic(pose) && (properties.locks & LOCK_ROTATION) == 0u
        ? gyration : GYRATION_NONE;
}

// The principal axis about which the other two moments are most alike, if they are the same to SAME_MOMENT, or zero.
vec3 symmetry_axis(vec3 moments) {
    vec3 differences = abs(moments.yzx - moments.zxy);
    float least = min_component(differences);
    vec3 axis = differences.y > least ? vec3(0.0, 0.0, 1.0) : vec3(0.0, 1.0, 0.0);
    axis = differences.x > least ? axis : vec3(1.0, 0.0, 0.0);
    return least > SAME_MOMENT * max_component(moments * (vec3(1.0) - axis)) ? vec3(0.0) : axis;
}

// The moment about an axis over the mean of the other two. No real body's is above 2, which is a flat one's.
float moment_ratio(vec3 moments, vec3 axis) {
    return exact_min(2.0 * dot3(moments, axis) * reciprocal(dot3(moments, vec3(1.0) - axis)), 2.0);
}

// A body's frame at the start of a step.
SolverFrame solver_frame_of(Pose pose, Properties properties) {
    vec3 axis = symmetry_axis(properties.inertia);
    vec3 in_world = rotate(compose(pose.rotation, properties.inertia_frame), axis);
    return SolverFrame(no_rotation(), flush_to_zero3(in_world, TINY), moment_ratio(properties.inertia, axis));
}

// What nutation adds, by the middle of a substep h, to the part of `vector` that is across a top's axis u.
//
// The angular momentum is fixed in the world, and the frame turns at the part of w across u. So in the frame the twist
// t = w . u is constant, and the rest of w circles u at the rate r t, where r is the moment ratio. That is slow for a
// slender body however fast it twists. The implicit midpoint rule gives the middle m of a part w: m = w + x u X m, with
// x = h r t / 2. It keeps the energy for any x.
vec3 half_nutation(vec3 vector, vec3 axis, float twist, float ratio, float substep) {
    float x = 0.5 * substep * ratio * twist;
    return (cross3(axis, vector) - flattened(vector, axis) * x) * (x * reciprocal(1.0 + x * x));
}

// Turns a body by a rotation vector. If it has a frame, that takes over all but the twist.
void turn_in_frame(inout vec4 swing, inout vec4 rotation, Gyration gyration, vec3 axis, vec3 turn) {
    vec3 own = turn;
    if (gyration == GYRATION_SWINGING) {
        own = axis * dot3(axis, turn);
        swing = conjugate(turned(conjugate(swing), own - turn));
    }
    rotation = turned(rotation, own);
}

// The change of principal angular velocity in a substep h, by the implicit midpoint rule for dw/dt = k w.yzx w.zxy:
//     m = w + (h / 2) k m.yzx m.zxy,    w' = 2 m - w.
// Implicit Euler would drain a tumbling body's angular momentum, and explicit Euler would feed its energy, but this
// rule conserves every quadratic invariant. Four fixed-point iterations find m. They converge while |k| <= 1 and a step
// tumbles by a radian or less, so h is cut back beyond that. It is lengthened since the rule falls short of each angle.
vec3 tumbled(vec3 angular, vec3 couplings, float tumble_squared, float substep) {
    float angle_squared = tumble_squared * substep * substep;
    float h = substep * half_tangent_ratio(angle_squared) * exact_inverse_sqrt(exact_max(angle_squared, 1.0));
    vec3 midpoint = angular;
    for (int i = 0; i < 4; i++) {
        midpoint = angular + couplings * (0.5 * h) * midpoint.yzx * midpoint.zxy;
    }
    return midpoint + midpoint - angular;
}

// The angular velocity after one substep of the gyroscopic term. It and `rotation` are in the solver's frame.
//
// Euler's equations have k.x = (I.y - I.z) / I.x, and so on cyclically. A body with an axis of symmetry nutates, which
// accounts for all of k but what its slight asymmetry adds. That still matters: it is why a plank flips.
//
// No real body has |k| > 1. Given moments may, as when one is made huge to steady an axis, and their k is held to that.
vec3 integrate_gyroscopic(vec3 angular, vec4 rotation, Gyration gyration, Properties properties, float substep) {
    vec4 frame = compose(rotation, properties.inertia_frame);
    vec3 local = unrotate(frame, angular);
    vec3 moments = exact_max3(properties.inertia * reciprocal(max_component(properties.inertia)), vec3(TINY));
    vec3 axis = gyration == GYRATION_SWINGING ? symmetry_axis(properties.inertia) : vec3(0.0);
    float ratio = moment_ratio(moments, axis);
    vec3 next = local + 2.0 * half_nutation(local, axis, dot3(local, axis), ratio, substep);
    if (min_component(abs(moments.yzx - moments.zxy)) > 0.0 || gyration != GYRATION_SWINGING) {
        vec3 couplings = clamped3((moments.yzx - moments.zxy) * reciprocal3(moments), 1.0);
        couplings += (axis.yzx - axis.zxy) * (1.0 - ratio);
        next = tumbled(next, couplings, squared_length(flattened(next, axis)), substep);
        // Restores the energy, as it will be once the body has twisted within its frame.
        vec3 twisted = unrotate(turned(no_rotation(), axis * (dot3(axis, next) * substep)), next);
        float energy_before = dot3(moments, local * local);
        float energy_after = dot3(moments, twisted * twisted);
        if (abs(energy_after - energy_before) > exact_max(1e-6 * energy_before, TINY)) {
            next *= exact_sqrt(energy_before * reciprocal(energy_after));
        }
    }
    return angular + rotate(frame, next - local);
}

// `angular` within a limit. A twist about `axis` gives way first, since a needle that rolls soon passes any limit.
vec3 limited_spin(vec3 angular, vec3 axis, float limit) {
    if (!(squared_length(clamped3(angular, MAX_LOAD)) <= limit * limit)) {
        angular = clamped3(angular, MAX_LOAD);
        vec3 across = shortened(flattened(angular, axis), limit);
        float room = exact_sqrt(limit * limit - squared_length(across));
        angular = across + axis * clamped(dot3(angular, axis), -room, room);
    }
    return angular;
}
