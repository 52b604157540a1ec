// Integration of bodies' velocities and positions over the substeps of a step.

#include "shared/body/body.glsl"
#include "shared/body/gyration.glsl"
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

// A body's translation so far in this step, and its current rotation in the solver's frame. Summing the translation
// apart from the position keeps its low bits.
struct BodyDelta {
    vec3 shift;
    Gyration gyration;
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

bool is_targeted(Pose pose) { return has_bits(pose.status, STATUS_TARGETED) && is_awake(pose); }

// Whether a target is for a later step than this one.
bool is_far_off(Step tick, Target target) { return target.seconds > LAST_MOVE_STEPS * tick.time_left; }

// A target's time after this stretch.
float seconds_left(Step tick, Target target) { return flush_to_zero(exact_max(target.seconds - tick.dt, 0.0), TINY); }

// The velocity with which a body enters a step. For a body with a target, that which reaches it on time.
Velocity entry_velocity(Step tick, Pose pose, Velocity stored, Properties properties, Load load) {
    Velocity velocity = stored;
    if (has_bits(pose.status, STATUS_REACHED_TARGET | STATUS_DISABLED)) {
        velocity = no_velocity();
    }
    if (is_targeted(pose)) {
        Pose goal = Pose(load.target.position, 0u, load.target.rotation);
        float rate = reciprocal(is_far_off(tick, load.target) ? load.target.seconds : tick.time_left);
        velocity.angular = rotation_vector_between(pose.rotation, goal.rotation) * rate;
        if (is_far_off(tick, load.target)) {
            // The origin keeps to a straight line, as a door's hinge must, and the centre of mass swings about it.
            vec3 arm = rotate(pose.rotation, properties.local_center);
            vec3 swing = rotate(rotation_by(flush_to_zero3(velocity.angular * tick.dt, TINY)), arm) - arm;
            velocity.linear = (goal.position - pose.position) * rate + swing * reciprocal(tick.dt);
        } else {
            velocity.linear = (center_of_mass(goal, properties) - center_of_mass(pose, properties)) * rate;
        }
        velocity = sanitized_velocity(velocity);
    }
    return velocity;
}

// The velocity that a body has after a step which gave it `solved`. One that is disabled keeps what it had.
Velocity exit_velocity(Pose pose, Velocity stored, Velocity solved) {
    Velocity velocity = solved;
    if (has_bits(pose.status, STATUS_DISABLED)) {
        velocity = stored;
    }
    return velocity;
}

// Gathers gravity, loads and damping for one body. `constant` is its entry in `constant_loads` if that applies, and
// `extra` is the wrench that the renderer's shaders wrote.
SubstepForces substep_forces_of(
    Step tick, Pose pose, Properties properties, InverseMasses inverse_masses, Load load, Wrench constant, Wrench extra
) {
    SubstepForces forces = SubstepForces(vec3(0.0), 1.0, vec3(0.0), 1.0);
    if (is_awake_dynamic(pose)) {
        vec3 force = sanitized_load(extra.force);
        vec3 torque = sanitized_load(extra.torque);
        if (has_bits(pose.status, STATUS_LOADED)) {
            force += load.wrench.force;
            torque += load.wrench.torque;
        }
        if (has_bits(pose.status, STATUS_PROPELLED)) {
            force += constant.force;
            torque += constant.torque;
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
    return BodyDelta(vec3(0.0), gyration_of(pose, properties), pose.rotation);
}

// The velocity after one substep of everything but constraints: the gyroscopic term, damping, gravity and loads.
Velocity unconstrained_velocity(
    Step tick, Velocity velocity, SubstepForces forces, BodyDelta delta, Properties properties
) {
    vec3 angular = velocity.angular;
    if (delta.gyration != GYRATION_NONE) {
        angular = limited_spin(angular, vec3(0.0), MAX_SUBSTEP_SPIN);
        angular = integrate_gyroscopic(angular, delta.rotation, delta.gyration, properties, tick.substep);
    }
    return velocity_of(
        velocity.linear * forces.linear_decay + forces.linear_kick,
        angular * forces.angular_decay + forces.angular_kick);
}

// Whether a body's angular kick is kept in world axes, as the torque is, while its frame swings. That is right for a
// compact body. A slender one's is mostly a twist, and must stay with its length.
bool has_world_kick(SubstepForces forces, BodyDelta delta, Properties properties) {
    return delta.gyration == GYRATION_SWINGING && max_component(abs(forces.angular_kick)) > 0.0
        && min_component(properties.inertia) > SLENDER_MOMENT_RATIO * max_component(properties.inertia);
}

// Starts any substep but the first. `unconstrained` is the velocity before constraints acted.
//
// Anchors and inertia are fixed in the solver's frame, so applying every contact's impulse again would change the
// velocity by just what contacts changed it in the last substep. Adding that difference is the warm start, with no pass
// over the contacts.
void integrate_velocity(
    Step tick, inout Velocity velocity, inout Velocity unconstrained, SubstepForces forces, BodyDelta delta,
    Properties properties, vec4 swing
) {
    SubstepForces in_frame = forces;
    if (rarely(has_world_kick(forces, delta, properties))) {
        in_frame.angular_kick = unrotate(swing, forces.angular_kick);
    }
    vec3 linear = velocity.linear - unconstrained.linear;
    vec3 angular = velocity.angular - unconstrained.angular;
    unconstrained = unconstrained_velocity(tick, velocity, in_frame, delta, properties);
    velocity = velocity_of(unconstrained.linear + linear, unconstrained.angular + angular);
}

// Lets what constraints have added to a top's spin in this substep nutate for half of it, since they have acted all
// through it. Otherwise a gyroscope would sink as it precesses.
void nutate_reactions(
    Step tick, inout Velocity velocity, inout Velocity unconstrained, BodyDelta delta, SolverFrame frame
) {
    if (delta.gyration == GYRATION_SWINGING) {
        float twist = clamped(dot3(velocity.angular, frame.axis), -MAX_SUBSTEP_SPIN, MAX_SUBSTEP_SPIN);
        vec3 change =
            half_nutation(
                velocity.angular - unconstrained.angular, frame.axis, twist, frame.moment_ratio, tick.substep);
        velocity.angular += change;
        unconstrained.angular += change;
    }
}

// Moves a body by one substep. Returns its translation and rotation vector in that substep, from which contacts
// update their separation. `frame` matters only to a body with GYRATION_SWINGING.
Velocity integrate_position(Step tick, Velocity velocity, inout BodyDelta delta, inout SolverFrame frame) {
    float max_spin = delta.gyration == GYRATION_SWINGING ? MAX_SUBSTEP_SPIN : MAX_SPIN;
    Velocity travel = velocity_of(
        clamped3(velocity.linear, MAX_SPEED) * tick.substep, clamped3(velocity.angular, max_spin) * tick.substep);
    delta.shift += travel.linear;
    turn_in_frame(frame.swing, delta.rotation, delta.gyration, frame.axis, travel.angular);
    return travel;
}

// Ends a body's step. One that has left the world, or whose numbers have overflowed, is set aside
// where the step found it.
void finish_body(
    Step tick, inout Pose pose, inout Velocity velocity, Properties properties, Load load, BodyDelta delta,
    SolverFrame frame
) {
    vec4 rotation = delta.rotation;
    if (delta.gyration == GYRATION_SWINGING) {
        rotation = compose(frame.swing, rotation);
        rotation *= 1.5 - 0.5 * dot4(rotation, rotation);
        velocity.angular = rotate(frame.swing, limited_spin(velocity.angular, frame.axis, MAX_SPIN));
    }
    // The body rotates about its centre of mass, which moves its origin.
    vec3 origin_shift = rotate(pose.rotation, properties.local_center) - rotate(rotation, properties.local_center);
    vec3 position = pose.position + (delta.shift + origin_shift);
    bool is_valid = max_component(abs(position)) <= MAX_COORDINATE
        && is_finite(position + velocity.linear + velocity.angular + rotation.xyz);
    Pose next = Pose(
        flush_to_zero3(position, TINY), pose.status & STATUS_PERSISTENT, flush_to_zero4(rotation, TINY));
    velocity = sanitized_velocity(velocity);
    bool goes_on = has_bits(tick.flags, STEP_GOES_ON) && is_awake(pose);
    next.status |= goes_on ? STATUS_MID_STEP | (pose.status & (STATUS_LOADED | STATUS_TARGETED)) : 0u;
    if (is_awake(pose)) {
        next.status &= ~(STATUS_FLOATING | STATUS_SUNK);
        next.status |= has_bits(pose.status, STATUS_BUOYED) ? STATUS_FLOATING : 0u;
        next.status |= has_bits(pose.status, STATUS_SINKS) ? STATUS_SUNK : 0u;
        next.status |= has_bits(pose.status, STATUS_CUSHIONED) ? STATUS_GROUNDED : 0u;
    }
    bool is_on_the_way = is_targeted(pose) && is_far_off(tick, load.target);
    next.status |= is_on_the_way ? STATUS_TARGETED | STATUS_REACHED_TARGET : 0u;
    if (is_targeted(pose) && !goes_on && !is_on_the_way) {
        next = Pose(load.target.position, next.status | STATUS_REACHED_TARGET, load.target.rotation);
    } else if (!is_valid) {
        Status status = (pose.status & (STATUS_BODY_TYPE | STATUS_PROPELLED | STATUS_DISABLED)) | STATUS_ASLEEP
            | STATUS_ASIDE | STATUS_RAN_AWAY | STATUS_FRESH;
        next = Pose(pose.position, status, pose.rotation);
        velocity = no_velocity();
    }
    pose = next;
}

// Whether a body that went from `start` to `end` has taken the first stretch of a long step.
bool has_begun_long_step(Pose start, Pose end) { return has_bits(end.status & ~start.status, STATUS_MID_STEP); }
