// The solver's pass over a wheel: its suspension, its bump stop and its tyre.
//
// A vehicle's wheels are solved one after another on their chassis, before each substep's contacts. Wheels on one
// dynamic ground each act on a share of it, as the overflow colour does. The warm start is that of contacts: later
// substeps add back what the one before did to each body.

#include "shared/body/body.glsl"
#include "shared/body/integrate.glsl"
#include "shared/collision/contact.glsl"
#include "shared/constants.glsl"
#include "shared/controllers/controller.glsl"
#include "shared/controllers/wheel.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/solver/constraint.glsl"
#include "shared/step/step.glsl"

vec3 across_heading(WheelConstraint wheel) { return cross3(wheel.along, wheel.normal); }

float inverse_mass_along(WheelConstraint wheel, vec3 direction, InverseMasses ground, InverseMasses chassis) {
    Jacobian row = jacobian_at(direction, wheel.ground_arm, wheel.arm);
    return inverse_effective_mass(row, row, ground, chassis);
}

struct WheelChanges {
    Velocity ground;
    Velocity chassis;
};

// What the last step's impulses do to the two bodies' velocities.
WheelChanges warm_start_wheel(WheelConstraint wheel, InverseMasses of_ground, InverseMasses of_chassis) {
    Velocity still;
    SolverBody ground = SolverBody(still, of_ground);
    SolverBody chassis = SolverBody(still, of_chassis);
    WheelImpulses impulses = wheel.state.impulses;
    vec3 impulse = wheel.normal * (impulses.spring + impulses.bump_stop) + wheel.along * impulses.tyre.x
        + across_heading(wheel) * impulses.tyre.y;
    apply_at(impulse, vec3(0.0), wheel.ground_arm, wheel.arm, ground, chassis);
    return WheelChanges(share_of_change(still, ground.velocity, 1u), share_of_change(still, chassis.velocity, 1u));
}

// Moves the suspension by the bodies' travel in a substep, and rolls the wheel on.
void advance_wheel(Step tick, inout WheelConstraint wheel, Velocity ground_travel, Velocity chassis_travel) {
    vec3 travel = slip_at(wheel.ground_arm, wheel.arm, ground_travel, chassis_travel);
    wheel.state.extension += dot3(travel, wheel.normal) * wheel.leverage + wheel.falling * tick.substep;
    wheel.state.angle += wheel.state.spin * tick.substep;
    wheel.state.load += wheel.state.impulses.spring + wheel.state.impulses.bump_stop;
}

// Starts a substep. `ground` is this wheel's share of that, or zeros.
void begin_wheel(inout WheelConstraint wheel, SolverBody ground, InverseMasses chassis, bool is_first) {
    wheel.ground = ground;
    wheel.first_spin = wheel.state.spin;
    if (is_first) {
        wheel.inverse_masses = vec3(
            inverse_mass_along(wheel, wheel.normal, ground.inverse_masses, chassis),
            inverse_mass_along(wheel, wheel.along, ground.inverse_masses, chassis),
            inverse_mass_along(wheel, across_heading(wheel), ground.inverse_masses, chassis));
    }
}

float compression_of(WheelConstraint wheel) { return exact_max(wheel.travel - wheel.state.extension, 0.0); }

// The suspension's impulses along the normal. `velocity` is the chassis's along it, and `opposite` the compression at
// the other end of the anti-roll bar.
//
// With the leverage l, the suspension extends at e' = l v + falling. Its force is k x - (c + k h) e' at the end of the
// substep, which is implicit Euler, and the ground's is l times that.
WheelImpulses suspension_impulses(Step tick, WheelConstraint wheel, float velocity, float opposite) {
    WheelImpulses impulses = wheel.state.impulses;
    float k = wheel.inverse_masses.x;
    float compression = compression_of(wheel);
    float damping = wheel.damping + (wheel.stiffness + wheel.anti_roll) * tick.substep;
    float force = wheel.stiffness * compression + wheel.anti_roll * (compression - opposite)
        - damping * (velocity * wheel.leverage + wheel.falling);
    float gain = tick.substep * wheel.leverage;
    float change = (gain * force - impulses.spring) * reciprocal(1.0 + gain * damping * wheel.leverage * k);
    float spring = compression > 0.0 ? exact_max(impulses.spring + change, 0.0) : 0.0;
    velocity += (spring - impulses.spring) * k;

    // A kerb that is passed within the step must not throw the chassis as a ramp of its slope would.
    float extension = wheel.state.extension;
    float room = extension > 0.0
        ? extension * tick.inverse_substep
        : exact_max(extension * BUMP_STOP_RATE, -BUMP_STOP_SPEED);
    float closing = -(velocity + (exact_max(wheel.falling, 0.0) + room) * reciprocal(wheel.leverage));
    return WheelImpulses(spring, exact_max(impulses.bump_stop + closing * reciprocal(k), 0.0), impulses.tyre);
}

// The direction of f / (k + s), taken by components, for the s > 0 that makes it a unit vector. All are scaled to about one.
//
// With d = (f.x k.y, f.y k.x), its length is |d| / (k.x k.y). The reciprocal of that is nearly linear in s, so Newton's
// method needs only two steps (Christian Reinsch, "Smoothing by Spline Functions II", 1971). It starts from the least s
// that leaves no component above one.
vec3 sliding_direction(vec2 f, vec2 k) {
    k += vec2(exact_max(exact_max(abs(f.x) - k.x, abs(f.y) - k.y), 0.0));
    for (int iteration = 0; iteration < GRIP_ITERATIONS; iteration++) {
        vec2 d = flush_to_zero3(vec3(f * k.yx, 0.0), TINY).xy;
        vec2 squares = d * d;
        float squared = squares.x + squares.y;
        float per_length = squared * rough_reciprocal(squares.x * k.y + squares.y * k.x);
        k += vec2(exact_max(rough_sqrt(squared) - k.x * k.y, 0.0) * per_length);
    }
    return unit_or_zero(flush_to_zero3(vec3(f * k.yx, 0.0), TINY));
}

// The impulse P within the disc |P| <= limit that stops a slip, or else opposes what is left of it. Each component of
// the slip is `free` + k P, so on the rim P = -free / (k + s) for some s > 0.
vec2 gripping_impulse(vec2 free, vec2 k, float limit) {
    vec3 impulse = flush_to_zero3(vec3(-free * vec2(reciprocal(k.x), reciprocal(k.y)), 0.0), TINY_IMPULSE);
    if (limit <= TINY_IMPULSE) {
        impulse = vec3(0.0);
    } else if (squared_length(impulse) > limit * limit) {
        vec4 speeds = flush_to_zero4(vec4(-free, k * limit), TINY);
        speeds *= reciprocal_guess(sum_of(abs(speeds)) + TINY);
        impulse = flush_to_zero3(sliding_direction(speeds.xy, speeds.zw) * limit, TINY_IMPULSE);
    }
    return impulse.xy;
}

// Solves the tyre and the brake together, and returns the tyre's impulses. `velocity` is the chassis's over the ground,
// along and across the heading, and `load` the impulse along the normal.
//
// A rolling tyre yields: its force is its load, times its stiffness, times its slip over its speed. So wheels that
// point a little apart do not fight, while one at rest holds rigidly. The wheel is first taken to be locked. If that
// needs more than the brake has, it rolls against all of the brake.
vec2 tyre_impulses(Step tick, inout WheelConstraint wheel, vec2 velocity, float load) {
    float radius = wheel.radius;
    float inertia = reciprocal(wheel.inverse_inertia);
    float headroom = exact_max(wheel.top_spin - wheel.first_spin * sign_of(wheel.drive), 0.0) * inertia;
    float most_drive = headroom + exact_max(wheel.state.impulses.tyre.x * sign_of(wheel.drive), 0.0) * radius;
    float drive = abs(wheel.first_spin) < wheel.top_spin || wheel.first_spin * wheel.drive < 0.0
        ? clamped(wheel.drive * tick.substep, -most_drive, most_drive) : 0.0;
    float momentum = wheel.first_spin * inertia + drive;
    float brake = (wheel.brake + BEARING_DRAG * abs(wheel.first_spin) * (load > 0.0 ? 0.0 : inertia)) * tick.substep
        + wheel.rolling_resistance * load;

    vec2 free = velocity - wheel.state.impulses.tyre * wheel.inverse_masses.yz;
    vec2 k = wheel.inverse_masses.yz + vec2(abs(velocity.x) * reciprocal(TYRE_STIFFNESS * load));
    float limit = wheel.friction * load;
    vec2 impulse = vec2(0.0);
    // The ground helps to stop only a wheel that spins against its travel.
    bool may_lock = abs(momentum) <= brake + ((momentum < 0.0) != (free.x < 0.0) ? limit * radius : 0.0);
    if (may_lock) {
        impulse = gripping_impulse(free, k, limit);
    }
    float unbraked = momentum - impulse.x * radius;
    wheel.state.spin = 0.0;
    if (!may_lock || abs(unbraked) > brake) {
        momentum -= brake * sign_of(unbraked);
        float rim = radius * wheel.inverse_inertia;
        impulse = gripping_impulse(vec2(free.x - momentum * rim, free.y), vec2(k.x + radius * rim, k.y), limit);
        wheel.state.spin =
            clamped((momentum - impulse.x * radius) * wheel.inverse_inertia, -MAX_SUBSTEP_SPIN, MAX_SUBSTEP_SPIN);
    }
    wheel.state.slip = free + impulse * wheel.inverse_masses.yz - vec2(wheel.state.spin * radius, 0.0);
    return impulse;
}

// One iteration over a wheel. `opposite` is the compression at the other end of its anti-roll bar.
void solve_wheel(Step tick, inout WheelConstraint wheel, float opposite, inout SolverBody chassis) {
    WheelImpulses old = wheel.state.impulses;
    vec3 velocity = slip_at(wheel.ground_arm, wheel.arm, wheel.ground.velocity, chassis.velocity);
    WheelImpulses impulses = suspension_impulses(tick, wheel, dot3(velocity, wheel.normal), opposite);
    float load = impulses.spring + impulses.bump_stop;
    vec3 lift = wheel.normal * (load - (old.spring + old.bump_stop));
    apply_at(lift, vec3(0.0), wheel.ground_arm, wheel.arm, wheel.ground, chassis);

    velocity = slip_at(wheel.ground_arm, wheel.arm, wheel.ground.velocity, chassis.velocity);
    vec3 across = across_heading(wheel);
    impulses.tyre =
        tyre_impulses(tick, wheel, vec2(dot3(velocity, wheel.along), dot3(velocity, across)) - wheel.belt, load);
    vec2 change = impulses.tyre - old.tyre;
    apply_at(wheel.along * change.x + across * change.y, vec3(0.0), wheel.ground_arm, wheel.arm, wheel.ground, chassis);
    wheel.state.impulses = impulses;
}

// Whether a wheel has its vehicle take BUMP_STOP_ITERATIONS, since its chassis has come down on something rigid.
bool is_bottomed_out(WheelConstraint wheel) { return wheel.state.impulses.bump_stop > 0.0; }

// The state that the next step starts from, once `advance_wheel` has taken the last substep.
ControllerState stored_wheel(Step tick, WheelConstraint wheel, Ground ground, ControllerState old) {
    WheelState now = wheel.state;
    WheelImpulses then = old.wheel.impulses;
    float carry = ground.collider != 0u ? tick.impulse_carry : 0.0;
    vec3 tyre = storable_impulse3(vec3(now.impulses.tyre + then.tyre * carry, 0.0));
    float turns = clamped(now.angle * (1.0 / 6.2831853), -4e6, 4e6);
    float whole_turns = (turns + 12582912.0) - 12582912.0;
    vec3 slip = clamped3(flush_to_zero3(vec3(now.slip, 0.0), TINY), MAX_LOAD);
    ControllerState state;
    state.ground = ground;
    state.wheel = WheelState(
        WheelImpulses(
            storable_impulse(now.impulses.spring + then.spring * carry),
            storable_impulse(now.impulses.bump_stop + then.bump_stop * carry), tyre.xy),
        clamped(flush_to_zero(now.extension, TINY), -MAX_COORDINATE, MAX_COORDINATE), flush_to_zero(now.spin, TINY),
        clamped(flush_to_zero(now.angle - whole_turns * 6.2831853, TINY), -3.1415927, 3.1415927),
        storable_impulse(now.load * reciprocal(tick.dt)), ground.collider != 0u ? slip.xy : vec2(0.0), now.heading);
    return state;
}

// The status of a wheel's chassis after a step. A wheel that is driven, or is seen to turn, keeps it awake.
Status rolled_status(Status status, WheelConstraint wheel) {
    bool keeps_moving = abs(wheel.drive) > wheel.brake || abs(wheel.state.spin) * wheel.radius > SLEEP_SPEED;
    return driven_status(status, wheel.state.load > 0.0, keeps_moving);
}
