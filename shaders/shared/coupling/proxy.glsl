// How matter and rigid bodies act on each other.
//
// Matter takes several fine steps in a substep, between the bodies' warm start and their solve. It meets each awake
// body as a proxy, which takes up its impulses after every fine step, through the order-free velocity sums. Their total
// is then an outside kick to the body, which no warm start repeats.
//
// A proxy starts a substep at the velocity with which its body last moved. What gravity, loads and the warm start have
// added since comes to it in equal parts. So a body that rests on the floor under a load of matter stays at rest as a
// proxy too, although a proxy has no contacts.
//
// But that reaction is a substep old. A proxy far lighter than the matter at its surface would hand it straight on, and
// the two would shake each other ever harder. So while constraints hold such a body it takes on inertia, in all that
// acts on it. Forces still balance as they should. A body that nothing holds has its own mass, so momentum is exact.

#include "shared/body/body.glsl"
#include "shared/body/integrate.glsl"
#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/solver/impact.glsl"
#include "shared/solver/refinement.glsl"
#include "shared/step/step.glsl"

struct BodyProxy {
    // After the fine steps so far; and the translation and rotation vector in them.
    Velocity velocity;
    Velocity moved;
    // What each fine step adds to the body's velocity but for matter, and what it is owed for those so far.
    Velocity gain;
    Velocity kick;
    // The body's translation and rotation vector in the step's earlier substeps.
    Velocity travelled;
    InverseMasses inverse_masses;
    // The centre of mass at the substep's start.
    vec3 center;
    // How many things may push the body in this substep. Each has that share of its mass.
    uint touches;
    // The bits of the greatest ratio of such a thing's mass to the body's effective mass there.
    uint most_give;
    // Not zero if any constraint acts on the body.
    uint is_held;
    // How many of the touches are by soft bodies that are calm, and so let the body fall asleep.
    uint calm_touches;
    uint unused;
};

// Valid for the bodies that are awake.
TABLE(BodyProxy, proxies, PER_PROXY, SCRATCH)

float fine_share_of(Step tick) { return reciprocal(float(tick.fine_steps)); }
float fine_span_of(Step tick) { return tick.substep * fine_share_of(tick); }

// The proxy of a body that entered the substep at the velocity `before`. `unconstrained` lacks the warm start.
BodyProxy proxy_of(
    Step tick, Pose pose, Properties properties, SolverBody body, Velocity unconstrained, Velocity before,
    Velocity travelled
) {
    Velocity start = before;
    if (!is_awake_dynamic(pose)) {
        start = body.velocity;
    }
    Velocity gain = scaled_velocity(change_between(start, body.velocity), fine_share_of(tick));
    Velocity reaction = change_between(unconstrained, body.velocity);
    bool is_held = max_component(abs(reaction.linear) + abs(reaction.angular)) > LEAST_HOLD;
    return BodyProxy(
        sanitized_velocity(start), no_velocity(), sanitized_velocity(gain), no_velocity(), travelled,
        body.inverse_masses, center_of_mass(pose, properties) + travelled.linear, 0u, 0u, is_held ? 1u : 0u, 0u, 0u);
}

// The velocity with which a body made its `travel` in a substep.
Velocity velocity_of_travel(Step tick, Velocity travel) { return scaled_velocity(travel, tick.inverse_substep); }

float touches_of(BodyProxy proxy) { return float(min_word(proxy.touches, 1u << 24u)); }

// The body's mass over the proxy's, once all its touches are counted.
float mass_share_of(BodyProxy proxy) {
    float burden = uintBitsToFloat(proxy.most_give) * touches_of(proxy);
    float mass_share = 1.0;
    if (proxy.is_held != 0u && burden > MAX_HELD_BURDEN) {
        mass_share = MAX_HELD_BURDEN * reciprocal(burden);
    }
    return mass_share;
}

// The proxy's velocity in the coming fine step, unless matter changes it.
Velocity coming_velocity(BodyProxy proxy) {
    return changed_by(proxy.velocity, scaled_velocity(proxy.gain, mass_share_of(proxy)));
}

// Takes a proxy through a fine step, in which matter would have changed its body's velocity by this much.
void move_proxy(inout BodyProxy proxy, Step tick, Velocity change) {
    float mass_share = mass_share_of(proxy);
    Velocity own_change = scaled_velocity(change, mass_share);
    Velocity owed = changed_by(own_change, scaled_velocity(proxy.gain, mass_share - 1.0));
    proxy.kick = sanitized_velocity(changed_by(proxy.kick, owed));
    proxy.velocity = sanitized_velocity(changed_by(coming_velocity(proxy), own_change));
    proxy.moved = changed_by(proxy.moved, scaled_velocity(proxy.velocity, fine_span_of(tick)));
}

// The status of a dynamic body that has been touched in a substep.
Status touched_status(Status status, BodyProxy proxy) {
    return proxy.calm_touches == proxy.touches ? status | STATUS_CUSHIONED : disturbed(status);
}

// The change of speed along a unit direction that a unit impulse along it gives a point.
float response_along(InverseMasses inverse_masses, vec3 arm, vec3 direction) {
    vec3 moment = cross3(arm, direction);
    return dot3(direction, linear_response(inverse_masses, direction))
        + dot3(moment, angular_response(inverse_masses, moment));
}

// The change of a body's velocity by an impulse at the end of an arm from its centre of mass.
Velocity proxy_response(uint body, vec3 arm, vec3 impulse) {
    InverseMasses inverse_masses = proxies[body].inverse_masses;
    vec3 moment = cross3(arm, impulse);
    return velocity_of(
        clamped3(linear_response(inverse_masses, impulse), MAX_SPEED),
        clamped3(angular_response(inverse_masses, moment), MAX_SPIN));
}
