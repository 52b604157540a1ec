// What the solver's constraint types share. The solver is Erin Catto's soft step ("Solver2D", 2024): in each substep a
// soft, biased solve pushes overlaps apart, and after the bodies have moved a rigid relax pass takes back the bias's
// velocity.

#include "shared/body/body.glsl"
#include "shared/body/integrate.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/shape/collider.glsl"
#include "shared/step/step.glsl"

// One row of a constraint's Jacobian, J = (-direction, -lever_a, direction, lever_b), over the linear and angular
// velocities of bodies a and b. A lever is the angular impulse that goes with a unit impulse along `direction`.
struct Jacobian {
    vec3 direction;
    vec3 lever_a;
    vec3 lever_b;
};

// The row for a direction at a point. Each arm leads from a body's centre of mass to that point.
Jacobian jacobian_at(vec3 direction, vec3 arm_a, vec3 arm_b) {
    return Jacobian(direction, cross3(arm_a, direction), cross3(arm_b, direction));
}

// The relative velocity J v along a row. It is positive when b moves away from a.
float normal_velocity(Jacobian along, Velocity a, Velocity b) {
    return dot3(along.direction, b.linear - a.linear)
        + (dot3(along.lever_b, b.angular) - dot3(along.lever_a, a.angular));
}

// k = J1 M^-1 J2^T: the velocity along `first` that a unit impulse along `second` causes.
float inverse_effective_mass(Jacobian first, Jacobian second, InverseMasses a, InverseMasses b) {
    return dot3(first.direction, linear_response(a, second.direction) + linear_response(b, second.direction))
        + dot3(first.lever_a, angular_response(a, second.lever_a))
        + dot3(first.lever_b, angular_response(b, second.lever_b));
}

// The reciprocal of the inverse effective mass k. Zero where locked axes leave the bodies next to no way to move,
// since the impulse would be unbounded.
float effective_mass(float k, InverseMasses a, InverseMasses b) {
    return k > 1e-6 * (a.inverse_mass + b.inverse_mass) ? reciprocal(k) : 0.0;
}

// Friction's one effective mass, for every direction in the tangent plane. The 2x2 matrix would converge sooner, but
// would not leave sliding friction opposite to the slip.
//
// The plane's inverse effective mass is the symmetric matrix (k11, k12; k12, k22). The result is the reciprocal of its
// larger eigenvalue, the mass of the lightest direction, so that no impulse overshoots. With the trace t, that
// eigenvalue is
//
//   t (1/2 + sqrt(((k11 - k22) / 2t)^2 + (k12 / t)^2)).
//
// Dividing by t first keeps the squares in range for any mass.
float tangent_mass(vec3 normal, vec3 arm_a, vec3 arm_b, InverseMasses a, InverseMasses b) {
    vec3 tangent = perpendicular(normal);
    Jacobian first = jacobian_at(tangent, arm_a, arm_b);
    Jacobian second = jacobian_at(cross3(normal, tangent), arm_a, arm_b);
    float k11 = inverse_effective_mass(first, first, a, b);
    float k22 = inverse_effective_mass(second, second, a, b);
    float scale = effective_mass(k11 + k22, a, b);
    float spread = 0.5 * (k11 - k22) * scale;
    float coupling = inverse_effective_mass(first, second, a, b) * scale;
    return scale * reciprocal(0.5 + exact_sqrt(spread * spread + coupling * coupling));
}

// Applies an impulse along a row to both bodies.
void apply_along(Jacobian along, float impulse, inout SolverBody a, inout SolverBody b) {
    a.velocity.linear -= linear_response(a.inverse_masses, along.direction) * impulse;
    a.velocity.angular -= angular_response(a.inverse_masses, along.lever_a) * impulse;
    b.velocity.linear += linear_response(b.inverse_masses, along.direction) * impulse;
    b.velocity.angular += angular_response(b.inverse_masses, along.lever_b) * impulse;
}

// Gives b an impulse at a point and an angular impulse, and gives a their opposites.
void apply_at(vec3 impulse, vec3 torque, vec3 arm_a, vec3 arm_b, inout SolverBody a, inout SolverBody b) {
    a.velocity.linear -= linear_response(a.inverse_masses, impulse);
    a.velocity.angular -= angular_response(a.inverse_masses, cross3(arm_a, impulse) + torque);
    b.velocity.linear += linear_response(b.inverse_masses, impulse);
    b.velocity.angular += angular_response(b.inverse_masses, cross3(arm_b, impulse) + torque);
}

// A contact's softness in the biased solve.
Softness bias_softness(Step tick, InverseMasses a, InverseMasses b) {
    Softness softness = tick.against_immovable;
    if (exact_min(a.inverse_mass, b.inverse_mass) > 0.0) {
        softness = tick.between_dynamic;
    }
    return softness;
}

// The softness of the relax pass: no bias, and the full effective mass.
Softness rigid() { return Softness(0.0, 1.0, 0.0); }

// The unclamped change to the accumulated impulse of a one-sided constraint, and its gain: how much that change falls
// for each further unit of normal velocity.
//
// With a positive separation s the contact is speculative. It may close that gap in a substep h but no more, so v + s /
// h >= 0. That is a rigid constraint with the bias s / h, and the change is -m (v + s / h).
//
// An overlap is a soft constraint (see `spring_softness`), whose bias is limited to MAX_PUSH_SPEED.
vec2 normal_correction(Step tick, Softness softness, float mass, float separation, float velocity, float impulse) {
    bool is_speculative = separation > 0.0;
    float soft_bias = exact_max(softness.bias_rate * separation, -MAX_PUSH_SPEED);
    float speculative_bias = separation * tick.inverse_substep;
    float bias = is_speculative ? speculative_bias : soft_bias;
    float soft_mass = mass * softness.mass_scale;
    float gain = is_speculative ? mass : soft_mass;
    float decay_impulse = softness.impulse_scale * impulse;
    return vec2(-(gain * (velocity + bias) + (is_speculative ? 0.0 : decay_impulse)), gain);
}

// The velocity of b's point against a's.
vec3 slip_at(vec3 arm_a, vec3 arm_b, Velocity a, Velocity b) {
    return (b.linear - a.linear) + (cross3(b.angular, arm_b) - cross3(a.angular, arm_a));
}

// Updates the accumulated friction impulse, which Coulomb's law confines to a disc of radius `limit`.
void solve_friction(
    vec3 slip, vec3 normal, vec3 arm_a, vec3 arm_b, float mass, float limit, inout vec3 impulse, inout SolverBody a,
    inout SolverBody b
) {
    // The impulse is flushed to zero, since its square must not be a denormal.
    vec3 next = shortened(flush_to_zero3(impulse - flattened(slip, normal) * mass, TINY_IMPULSE), limit);
    apply_at(next - impulse, vec3(0.0), arm_a, arm_b, a, b);
    impulse = next;
}

// The speed that a point must close at to bounce. What rests closes by a substep's gravity, and must never bounce.
float bounce_threshold(Step tick, vec3 normal) {
    float pull = abs(dot3(normal, tick.gravity));
    return exact_max(tick.bounce_speed + tick.bounce_time * pull, 2.0 * tick.substep * pull);
}

// Whether a point of a bouncy contact is being crushed, and so must carry its load instead of bouncing: it is deep, and
// not just because it has arrived at this speed. `load` is its contact's impulse in the substep before.
bool is_crushed(Step tick, vec3 arm, float load, float speed, float separation) {
    float arrival = load > 0.0 ? 0.0 : 2.0 * speed * tick.substep;
    return separation < -(exact_min(MAX_BOUNCE_DEPTH, BOUNCE_DEPTH_SHARE * length3(arm)) + arrival);
}

// Whether such a point waits for the next substep's impacts. It then gives back what its contact's `impulse` has beyond
// its `load`, which has only kept the bodies apart, and would otherwise have taken the blow without a bounce.
bool waits(
    Step tick, vec3 normal, vec3 arm, float impulse, float load, float velocity, float separation, InverseMasses a,
    InverseMasses b
) {
    float speed = exact_max(impulse - load, 0.0) * (a.inverse_mass + b.inverse_mass) - velocity;
    return speed > bounce_threshold(tick, normal) && !is_crushed(tick, arm, load, speed, separation);
}

// What to add to b's arm, so that a rider a keeps its place on it. `between` leads from b's centre of mass to a's, as
// it was before b turned by `stale_angle` about the normal.
//
// A fixed arm moves the rider along a tangent, and so outward. The arm of the middle of the step moves it along the
// chord. One that `rides` is half a substep behind instead, since the warm start carries the rider's turn on by a whole
// one. About the normal the arm is turned by as much as a really goes round b, which is not at all for a crate that
// skids on a fast disc. Across the normal, by as much as both tilt together: a ship's deck, but no roller.
vec3 riding_lead(Step tick, vec3 normal, vec3 between, float stale_angle, SolverBody a, SolverBody b) {
    vec3 spin = b.velocity.angular;
    vec3 around = cross3(normal, between);
    vec3 lead = around * stale_angle;
    if (squared_length(spin) * (tick.dt * tick.dt) > MIN_RIDING_TURN * MIN_RIDING_TURN) {
        vec3 carried = around * dot3(spin, normal);
        float orbiting = dot3(carried, a.velocity.linear - b.velocity.linear) * reciprocal(squared_length(carried));
        vec3 tilt = b.inverse_masses.inverse_mass > 0.0 ? vec3(0.0) : flattened(spin, normal);
        float tilting = dot3(tilt, a.velocity.angular) * reciprocal(squared_length(tilt));
        lead += (carried * clamped(orbiting, 0.0, 1.0) + cross3(tilt, between) * clamped(tilting, 0.0, 1.0))
            * (0.5 * (b.inverse_masses.inverse_mass > 0.0 ? tick.dt : -tick.substep));
    }
    return lead;
}

// Whether b is immovable and turns, so that its arm follows a's travel in each substep. Friction would otherwise have
// to turn the rider's velocity for a whole step at once, and would slip well below its limit.
bool rides(Velocity travel_b, InverseMasses b) {
    return b.inverse_mass == 0.0 && squared_length(travel_b.angular) > TINY;
}

// A collider after it has moved for some seconds. A contact with a time of impact is prepared as its colliders will
// stand then. Its separations are then taken back along its own Jacobians, so that the solver sees them close at that
// moment.
WorldCollider collider_after(WorldCollider start, Velocity velocity, float seconds) {
    WorldCollider collider = start;
    if (seconds > 0.0) {
        collider = advanced(start, velocity.linear * seconds, visible_spin(start, velocity.angular) * seconds);
    }
    return collider;
}
