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
Softness bias_softness(Step tick, float bounce_speed, InverseMasses a, InverseMasses b) {
    Softness softness = tick.against_immovable;
    if (exact_min(a.inverse_mass, b.inverse_mass) > 0.0) {
        softness = tick.between_dynamic;
    }
    // Restitution clears the overlap by itself; a bias as well would add energy.
    softness.bias_rate = bounce_speed > RESTITUTION_THRESHOLD ? 0.0 : softness.bias_rate;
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

// Updates the accumulated friction impulse, which Coulomb's law confines to a disc of radius `limit`.
void solve_friction(
    vec3 normal, vec3 arm_a, vec3 arm_b, float mass, float limit, inout vec3 impulse, inout SolverBody a,
    inout SolverBody b
) {
    vec3 slip = (b.velocity.linear - a.velocity.linear)
        + (cross3(b.velocity.angular, arm_b) - cross3(a.velocity.angular, arm_a));
    // The impulse is flushed to zero, since its square must not be a denormal.
    vec3 next = shortened(flush_to_zero3(impulse - flattened(slip, normal) * mass, TINY_IMPULSE), limit);
    apply_at(next - impulse, vec3(0.0), arm_a, arm_b, a, b);
    impulse = next;
}

// The normal velocity that restitution must give a point once it has hit, or zero. `a` and `b` have moved unconstrained
// for one substep, which makes up for velocities lagging positions by half a substep each way.
float restitution_velocity(Jacobian along, float restitution, Velocity a, Velocity b) {
    float approach_speed = -normal_velocity(along, a, b);
    return approach_speed > RESTITUTION_THRESHOLD ? restitution * approach_speed : 0.0;
}

// A collider after it has moved for some seconds. A contact with a time of impact is prepared as its colliders will
// stand then. Its separations are then taken back along its own Jacobians, so that the solver sees them close at that
// moment.
WorldCollider collider_after(WorldCollider start, Velocity velocity, float seconds) {
    WorldCollider collider = start;
    if (seconds > 0.0) {
        collider = advanced(start, velocity.linear * seconds, velocity.angular * seconds);
    }
    return collider;
}

// An impulse as it may be stored: within MAX_LOAD, and with nothing tiny.
float storable_impulse(float impulse) { return clamped(flush_to_zero(impulse, TINY_IMPULSE), -MAX_LOAD, MAX_LOAD); }
vec3 storable_impulse3(vec3 impulse) { return clamped3(flush_to_zero3(impulse, TINY_IMPULSE), MAX_LOAD); }
