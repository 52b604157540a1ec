// The pieces of the contact solver, which is Erin Catto's soft step: in each substep a soft, biased
// pass pushes overlaps apart, and after the bodies have moved a rigid pass takes that speed back.

// One direction of impulse at one point, with its turning effect on each body.
struct Jacobian {
    vec3 direction;
    vec3 lever_a;
    vec3 lever_b;
};

Jacobian jacobian_at(vec3 direction, vec3 arm_a, vec3 arm_b) {
    return Jacobian(direction, cross3(arm_a, direction), cross3(arm_b, direction));
}

// How fast b leaves a along the Jacobian.
float parting_speed(Jacobian along, Velocity a, Velocity b) {
    return dot3(along.direction, b.linear - a.linear) + (dot3(along.lever_b, b.angular) - dot3(along.lever_a, a.angular));
}

// The speed along `first` that a unit impulse along `second` causes.
float compliance(Jacobian first, Jacobian second, Mobility a, Mobility b) {
    return dot3(first.direction, linear_response(a, second.direction) + linear_response(b, second.direction))
        + dot3(first.lever_a, angular_response(a, second.lever_a))
        + dot3(first.lever_b, angular_response(b, second.lever_b));
}

// Zero where locked axes leave the bodies next to no way of yielding: the impulse would be unbounded.
float effective_mass(float yielding, Mobility a, Mobility b) {
    return yielding > 1e-6 * (a.inverse_mass + b.inverse_mass) ? reciprocal(yielding) : 0.0;
}

// One mass for every direction across the normal, that of the lightest. A matrix would settle
// sooner, but would not leave sliding friction opposite to the slip.
float tangent_mass(vec3 normal, vec3 arm_a, vec3 arm_b, Mobility a, Mobility b) {
    vec3 tangent = perpendicular(normal);
    Jacobian first = jacobian_at(tangent, arm_a, arm_b);
    Jacobian second = jacobian_at(cross3(normal, tangent), arm_a, arm_b);
    float along_first = compliance(first, first, a, b);
    float along_second = compliance(second, second, a, b);
    float scale = effective_mass(along_first + along_second, a, b);
    float spread = 0.5 * (along_first - along_second) * scale;
    float coupling = compliance(first, second, a, b) * scale;
    return scale * reciprocal(0.5 + root(spread * spread + coupling * coupling));
}

void apply_along(Jacobian along, float impulse, inout SolverBody a, inout SolverBody b) {
    a.velocity.linear -= linear_response(a.mobility, along.direction) * impulse;
    a.velocity.angular -= angular_response(a.mobility, along.lever_a) * impulse;
    b.velocity.linear += linear_response(b.mobility, along.direction) * impulse;
    b.velocity.angular += angular_response(b.mobility, along.lever_b) * impulse;
}

// Gives b an impulse at a point and a torque impulse, and a their opposites.
void apply_at(vec3 impulse, vec3 torque, vec3 arm_a, vec3 arm_b, inout SolverBody a, inout SolverBody b) {
    a.velocity.linear -= linear_response(a.mobility, impulse);
    a.velocity.angular -= angular_response(a.mobility, cross3(arm_a, impulse) + torque);
    b.velocity.linear += linear_response(b.mobility, impulse);
    b.velocity.angular += angular_response(b.mobility, cross3(arm_b, impulse) + torque);
}

Softness push_softness(Step tick, float rebound, Mobility a, Mobility b) {
    Softness softness = tick.against_immovable;
    if (lesser(a.inverse_mass, b.inverse_mass) > 0.0) {
        softness = tick.between_dynamic;
    }
    // A bounce clears the overlap by itself; pushing as well would add energy.
    softness.bias_rate = rebound > MIN_BOUNCE_SPEED ? 0.0 : softness.bias_rate;
    return softness;
}

Softness rigid() { return Softness(0.0, 1.0, 0.0); }

// The change to a point's impulse that keeps it from closing further than its separation allows,
// and by how much that change falls for each further unit of parting speed.
vec2 normal_correction(Step tick, Softness softness, float mass, float separation, float speed, float impulse) {
    bool apart = separation > 0.0;
    float pushing = greater(softness.bias_rate * separation, -MAX_PUSH_SPEED);
    float closing = separation * tick.inverse_substep;
    float bias = apart ? closing : pushing;
    float softened = mass * softness.mass_scale;
    float gain = apart ? mass : softened;
    float shed = softness.impulse_scale * impulse;
    return vec2(-(gain * (speed + bias) + (apart ? 0.0 : shed)), gain);
}

// Updates the friction impulse, which Coulomb's law bounds by `limit`.
void solve_friction(
    vec3 normal, vec3 arm_a, vec3 arm_b, float mass, float limit, inout vec3 impulse, inout SolverBody a,
    inout SolverBody b
) {
    vec3 slip = (b.velocity.linear - a.velocity.linear)
        + (cross3(b.velocity.angular, arm_b) - cross3(a.velocity.angular, arm_a));
    // Snapped, since its square must not be a denormal.
    vec3 next = shortened(snapped3(impulse - flattened(slip, normal) * mass, TINY_IMPULSE), limit);
    apply_at(next - impulse, vec3(0.0), arm_a, arm_b, a, b);
    impulse = next;
}

// The speed at which a point must part once it has hit, or zero. `a` and `b` have coasted for one
// substep, which makes up for velocities lagging positions by half a substep each way.
float rebound_speed(Jacobian along, float restitution, Velocity a, Velocity b) {
    float approach = -parting_speed(along, a, b);
    return approach > MIN_BOUNCE_SPEED ? restitution * approach : 0.0;
}

// A contact that a sweep found is prepared as its colliders will stand when they meet. Its separations
// are then taken back along its own Jacobians, so that the solver sees them close at that moment.
Placed after_waiting(Placed start, Velocity velocity, float wait) {
    Placed placed = start;
    if (wait > 0.0) {
        placed = advanced(start, velocity.linear * wait, velocity.angular * wait);
    }
    return placed;
}

float storable_impulse(float impulse) { return clamped(snapped(impulse, TINY_IMPULSE), -MAX_LOAD, MAX_LOAD); }
vec3 storable_impulse3(vec3 impulse) { return clamped3(snapped3(impulse, TINY_IMPULSE), MAX_LOAD); }
