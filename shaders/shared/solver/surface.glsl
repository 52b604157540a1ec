// Conveyors and rolling resistance. A contact that has either gets a SurfaceConstraint beside its own, so the others
// carry nothing for them. It takes over the contact's friction, by its tangent mass, and is solved right after it.

#include "shared/body/body.glsl"
#include "shared/body/integrate.glsl"
#include "shared/collision/contact.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/material.glsl"
#include "shared/solver/constraint.glsl"
#include "shared/solver/manifold_constraint.glsl"
#include "shared/solver/point_constraint.glsl"
#include "shared/step/step.glsl"

// All zeros for a contact that needs none.
struct SurfaceConstraint {
    // The velocity of b's surface against a's, beyond that of their bodies.
    vec3 drift;
    float tangent_mass;
    // The accumulated angular impulse on b, and its limit for a unit of normal impulse.
    vec3 torque;
    float rolling_resistance;
    // What a short step leaves out of its warm start, and adds back when it stores the torque.
    vec3 carried_torque;
    float unused;
};

// What friction needs of a contact of either type.
struct FrictionState {
    ManifoldFrame frame;
    vec3 impulse;
    float normal_impulse;
};

ManifoldFrame point_frame(PointAxis axis, PointArms arms) {
    return ManifoldFrame(
        axis.normal, axis.body_a, arms.a, axis.body_b, arms.b, axis.friction, arms.tangent_mass, 0.0, arms.restitution,
        1u);
}

FrictionState point_friction(PointConstraint constraint) {
    return FrictionState(
        point_frame(constraint.axis, constraint.arms), constraint.friction.impulse, constraint.normal.load);
}

FrictionState manifold_friction(ManifoldFrame frame, ManifoldSolverState state) {
    return FrictionState(frame, state.impulses.friction, state.load);
}

bool has_surface(SurfaceConstraint surface) { return surface.tangent_mass > 0.0; }

// A pile creeps unless its torques are warm started, but a contact has no room for one. So each component of the
// torque is stored, as a share of its limit, in the lowest bits of that component of the friction impulse. Both keep
// three digits or more, and bits that are all zero mean no torque.
const uint TORQUE_BITS = 0x3FFu;
const uint TORQUE_SIGN = 0x200u;
const float TORQUE_UNITS = 511.0;

float with_share(float friction, float share) {
    uint code = uint(clamped(share, -1.0, 1.0) * TORQUE_UNITS + (TORQUE_UNITS + 1.5)) ^ TORQUE_SIGN;
    // It must stay storable, whatever its lowest bits are.
    float carrier = clamped(friction, -0.5 * MAX_LOAD, 0.5 * MAX_LOAD);
    carrier = abs(carrier) >= 2.0 * TINY_IMPULSE ? carrier : code != 0u ? 2.0 * TINY_IMPULSE : 0.0;
    return uintBitsToFloat((floatBitsToUint(carrier) & ~TORQUE_BITS) | code);
}

float share_in(float friction) {
    uint code = floatBitsToUint(friction) & TORQUE_BITS;
    return (float(code ^ TORQUE_SIGN) - (TORQUE_UNITS + 1.0)) * (1.0 / TORQUE_UNITS);
}

// The friction impulse to store for a contact with a surface, given the one that it would store without, and the sum
// of its stored normal impulses.
vec3 stored_with_torque(vec3 friction, float normal_impulse, SurfaceConstraint surface) {
    vec3 stored = friction;
    if (surface.rolling_resistance > 0.0) {
        float limit = surface.rolling_resistance * normal_impulse;
        vec3 torque = surface.torque + surface.carried_torque;
        vec3 shares = limit > TINY_IMPULSE ? clamped3(torque, limit) * reciprocal(limit) : vec3(0.0);
        stored = vec3(
            with_share(friction.x, shares.x), with_share(friction.y, shares.y), with_share(friction.z, shares.z));
    }
    return stored;
}

// Builds a contact's SurfaceConstraint, and takes the tangent mass from `contact` if it needs one. `stored` is its
// friction impulse as the last step left it.
SurfaceConstraint prepare_surface(
    Step tick, inout FrictionState contact, vec3 stored, vec4 rotation_a, ColliderMaterial a, vec4 rotation_b,
    ColliderMaterial b
) {
    ManifoldFrame frame = contact.frame;
    vec3 drift = rotate(rotation_b, b.surface_velocity) - rotate(rotation_a, a.surface_velocity);
    drift = flush_to_zero3(flattened(drift, frame.normal), TINY);
    float resistance = exact_max(a.rolling_resistance, b.rolling_resistance);
    SurfaceConstraint surface;
    if (frame.tangent_mass > 0.0 && resistance + max_component(abs(drift)) > 0.0) {
        vec3 shares = vec3(share_in(stored.x), share_in(stored.y), share_in(stored.z));
        vec3 torque = storable_impulse3(shares * flush_to_zero(resistance * contact.normal_impulse, TINY_IMPULSE));
        vec3 carried = storable_impulse3(torque * (tick.impulse_carry * reciprocal(tick.warm_start_scale)));
        surface = SurfaceConstraint(drift, frame.tangent_mass, torque, resistance, carried, 0.0);
        contact.frame.tangent_mass = 0.0;
    }
    return surface;
}

void apply_torque(vec3 torque, inout SolverBody a, inout SolverBody b) {
    a.velocity.angular -= angular_response(a.inverse_masses, torque);
    b.velocity.angular += angular_response(b.inverse_masses, torque);
}

void warm_start_surface(SurfaceConstraint surface, inout SolverBody a, inout SolverBody b) {
    apply_torque(surface.torque, a, b);
}

// One effective inertia for every axis, so that no impulse overshoots. No eigenvalue of the inverse inertias' sum
// exceeds its largest absolute row sum (Gershgorin).
float rolling_mass(InverseMasses a, InverseMasses b) {
    vec3 across = abs(a.off_diagonal + b.off_diagonal);
    return reciprocal(max_component(a.diagonal + b.diagonal + across.yzx + across.zxy));
}

// Follows the contact's relaxing pass. Friction undoes most of what a torque does to a ball's spin, so the two take
// several turns.
void solve_surface(
    inout FrictionState contact, inout SurfaceConstraint surface, inout SolverBody a, inout SolverBody b
) {
    ManifoldFrame frame = contact.frame;
    float mass = rolling_mass(a.inverse_masses, b.inverse_masses);
    for (int i = 0; i < ROLLING_ITERATIONS; i++) {
        if (surface.rolling_resistance > 0.0) {
            vec3 wanted = surface.torque - (b.velocity.angular - a.velocity.angular) * mass;
            vec3 torque = shortened(storable_impulse3(wanted), surface.rolling_resistance * contact.normal_impulse);
            apply_torque(torque - surface.torque, a, b);
            surface.torque = torque;
        }
        if (surface.rolling_resistance > 0.0 || (i == 0 && has_surface(surface))) {
            solve_friction(
                slip_at(frame.arm_a, frame.arm_b, a.velocity, b.velocity) + surface.drift, frame.normal, frame.arm_a,
                frame.arm_b, surface.tangent_mass, frame.friction * contact.normal_impulse, contact.impulse, a, b);
        }
    }
}
