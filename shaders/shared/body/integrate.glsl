// Integration of bodies' velocities and positions over the substeps of a step.

#include "shared/body/body.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/step/step.glsl"

// All that a contact reads of a body, in one cache line.
struct SolverBody {
    Velocity velocity;
    InverseMasses inverse_masses;
};

// What gravity, loads and damping do to a body in each substep: velocity = velocity * decay + kick.
struct SubstepForces {
    vec3 linear_kick;
    float linear_decay;
    vec3 angular_kick;
    float angular_decay;
};

// A body's translation so far in this step, and its current rotation. Summing the translation apart from the position
// keeps its low bits.
struct BodyDelta {
    vec3 shift;
    // Not zero if the gyroscopic term applies: the principal moments differ, and no rotation is locked.
    uint gyroscopic;
    vec4 rotation;
};

// exp(-x) for x >= 0, close wherever it is not negligible.
float decay(float x) {
    float remaining = 1.0;
    if (x > 0.0) {
        remaining = reciprocal(1.0 + x * (1.0 + x * (0.5 + x * (1.0 / 6.0 + x * (1.0 / 24.0)))));
    }
    return remaining;
}

bool is_finite(vec3 v) {
    uvec3 exponents = floatBitsToUint(v) & 0x7F800000u;
    return exponents.x != 0x7F800000u && exponents.y != 0x7F800000u && exponents.z != 0x7F800000u;
}

// A force or torque from any source, made safe: a component that is not finite counts as zero, and others are clamped.
vec3 sanitized_load(vec3 v) {
    uvec3 exponents = floatBitsToUint(v) & 0x7F800000u;
    uint non_finite = (exponents.x == 0x7F800000u ? 1u : 0u) | (exponents.y == 0x7F800000u ? 2u : 0u)
        | (exponents.z == 0x7F800000u ? 4u : 0u);
    return clamped3(flush_to_zero3(without_axes(v, non_finite), TINY_IMPULSE), MAX_LOAD);
}

// Whether a wrench acts on a body: the body is dynamic, and the wrench is not zero.
bool is_pushed_by(Pose pose, Wrench wrench) {
    return body_type_of(pose) == BODY_DYNAMIC
        && max_component(abs(sanitized_load(wrench.force)) + abs(sanitized_load(wrench.torque))) > 0.0;
}

// The velocity with which a body enters a step. For a body with a target, that which reaches it in one step.
Velocity entry_velocity(Step tick, Pose pose, Velocity stored, Properties properties, Load load) {
    Velocity velocity = stored;
    if (has_bits(pose.status, STATUS_REACHED_TARGET)) {
        velocity = velocity_of(vec3(0.0), vec3(0.0));
    }
    if (has_bits(pose.status, STATUS_TARGETED) && is_awake(pose)) {
        vec3 shift = center_of_mass(load.target, properties) - center_of_mass(pose, properties);
        float inverse_dt = reciprocal(tick.dt);
        vec3 turn = rotation_vector_between(pose.rotation, load.target.rotation);
        velocity = sanitized_velocity(velocity_of(shift * inverse_dt, turn * inverse_dt));
    }
    return velocity;
}

// Gathers gravity, loads and damping for one body. `extra` is the wrench that the renderer's shaders wrote.
SubstepForces substep_forces_of(
    Step tick, Pose pose, Properties properties, InverseMasses inverse_masses, Load load, Wrench extra
) {
    SubstepForces forces = SubstepForces(vec3(0.0), 1.0, vec3(0.0), 1.0);
    if (is_awake_dynamic(pose)) {
        vec3 force = sanitized_load(extra.force);
        vec3 torque = sanitized_load(extra.torque);
        if (has_bits(pose.status, STATUS_LOADED)) {
            force += load.wrench.force;
            torque += load.wrench.torque;
        }
        vec3 gravity = without_axes(tick.gravity * properties.gravity_scale, properties.locks);
        forces = SubstepForces(
            clamped3((gravity + linear_response(inverse_masses, force)) * tick.substep, MAX_SPEED),
            decay(properties.linear_damping * tick.substep),
            clamped3(angular_response(inverse_masses, torque * tick.substep), MAX_SPIN),
            decay(properties.angular_damping * tick.substep));
    }
    return forces;
}

// A body's BodyDelta at the start of a step.
BodyDelta no_delta(Pose pose, Properties properties) {
    bool moments_differ = max_component(properties.inertia) > min_component(properties.inertia);
    bool can_rotate = is_awake_dynamic(pose) && (properties.locks & LOCK_ROTATION) == 0u;
    return BodyDelta(vec3(0.0), moments_differ && can_rotate ? 1u : 0u, pose.rotation);
}

// The angular velocity after one substep of the gyroscopic term, by the implicit midpoint rule. Implicit Euler would
// drain a tumbling body's angular momentum, and explicit Euler would feed its energy.
//
// In the principal frame, Euler's equations without torque are dw.x/dt = k.x w.y w.z with k.x = (I.y - I.z) / I.x, and
// so on cyclically. The rule takes the right side at the midpoint m = (w + w') / 2 of a step h:
//     m = w + (h / 2) k m.yzx m.zxy,    w' = 2 m - w.
// It conserves every quadratic invariant, so both the energy and the magnitude of the angular momentum. Four
// fixed-point iterations find m. No moment exceeds the sum of the other two, so |k| <= 1, and they converge while a
// step rotates by a radian or less.
vec3 integrate_gyroscopic(vec3 angular, vec4 rotation, Properties properties, float substep) {
    vec4 frame = compose(rotation, properties.inertia_frame);
    vec3 local = unrotate(frame, angular);
    float angle_squared = dot3(local, local) * substep * substep;
    // The step h: lengthened since the rule falls short of each angle, and cut back beyond a radian to converge.
    float h = substep * half_tangent_ratio(angle_squared) * exact_inverse_sqrt(exact_max(angle_squared, 1.0));
    vec3 moments = properties.inertia * reciprocal(max_component(properties.inertia));
    vec3 coupling = (moments.yzx - moments.zxy) * reciprocal3(moments) * (0.5 * h);
    vec3 midpoint = local;
    for (int i = 0; i < 4; i++) {
        midpoint = local + coupling * midpoint.yzx * midpoint.zxy;
    }
    vec3 next = midpoint + midpoint - local;
    // An iteration that has not converged must not add energy.
    float energy_before = dot3(moments, local * local);
    float energy_after = dot3(moments, next * next);
    if (energy_after > exact_max(energy_before * 1.000001, TINY)) {
        next *= exact_sqrt(energy_before * reciprocal(energy_after));
    }
    return angular + rotate(frame, next - local);
}

// The velocity after one substep of everything but constraints: the gyroscopic term, damping, gravity and loads.
Velocity unconstrained_velocity(
    Step tick, Velocity velocity, SubstepForces forces, BodyDelta delta, Properties properties
) {
    vec3 angular = velocity.angular;
    if (delta.gyroscopic != 0u) {
        angular = integrate_gyroscopic(clamped3(angular, MAX_SPIN), delta.rotation, properties, tick.substep);
    }
    return velocity_of(
        velocity.linear * forces.linear_decay + forces.linear_kick,
        angular * forces.angular_decay + forces.angular_kick);
}

// Starts any substep but the first. `unconstrained` is the velocity before constraints acted.
//
// Anchors and inertia are fixed for the step, so applying every contact's impulse again would change the velocity by
// just what contacts changed it in the last substep. Adding that difference is the warm start, with no pass over the
// contacts.
void integrate_velocity(
    Step tick, inout Velocity velocity, inout Velocity unconstrained, SubstepForces forces, BodyDelta delta,
    Properties properties
) {
    vec3 linear = velocity.linear - unconstrained.linear;
    vec3 angular = velocity.angular - unconstrained.angular;
    unconstrained = unconstrained_velocity(tick, velocity, forces, delta, properties);
    velocity = velocity_of(unconstrained.linear + linear, unconstrained.angular + angular);
}

// Moves a body by one substep. Returns its translation and rotation vector in that substep, from which contacts
// update their separation.
Velocity integrate_position(Step tick, Velocity velocity, inout BodyDelta delta) {
    Velocity travel = velocity_of(
        clamped3(velocity.linear, MAX_SPEED) * tick.substep, clamped3(velocity.angular, MAX_SPIN) * tick.substep);
    delta.shift += travel.linear;
    delta.rotation = turned(delta.rotation, travel.angular);
    return travel;
}

// Ends a body's step. One that has left the world, or whose numbers have overflowed, is set aside
// where the step found it.
void finish_body(inout Pose pose, inout Velocity velocity, Properties properties, Load load, BodyDelta delta) {
    // The body rotates about its centre of mass, which moves its origin.
    vec3 origin_shift = rotate(pose.rotation, properties.local_center)
        - rotate(delta.rotation, properties.local_center);
    vec3 position = pose.position + (delta.shift + origin_shift);
    bool is_valid = max_component(abs(position)) <= MAX_COORDINATE
        && is_finite(position + velocity.linear + velocity.angular + delta.rotation.xyz);
    Pose next = Pose(
        flush_to_zero3(position, TINY), pose.status & STATUS_PERSISTENT, flush_to_zero4(delta.rotation, TINY));
    velocity = sanitized_velocity(velocity);
    if (has_bits(pose.status, STATUS_TARGETED) && is_awake(pose)) {
        next = Pose(load.target.position, next.status | STATUS_REACHED_TARGET, load.target.rotation);
    } else if (!is_valid) {
        Status status = body_type_of(pose) | STATUS_ASLEEP | STATUS_ASIDE | STATUS_RAN_AWAY | STATUS_FRESH;
        next = Pose(pose.position, status, pose.rotation);
        velocity = velocity_of(vec3(0.0), vec3(0.0));
    }
    pose = next;
}
