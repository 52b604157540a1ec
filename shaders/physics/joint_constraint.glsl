// The solver's form of a joint. Unlike a contact's, its directions follow the bodies in every substep,
// without which a taut chain of light links would shake itself apart.

// An impulse on b, and the angular impulses about each body's centre that go with it.
struct Exchange {
    vec3 linear;
    float unused_0;
    vec3 turning_a;
    float unused_1;
    vec3 turning_b;
    float unused_2;
};

struct JointRow {
    // Each frame in world space, and the way to it from its body's centre, in its own axes.
    vec4 rotation_a;
    vec4 rotation_b;
    vec3 arm_a;
    uint body_a;
    vec3 arm_b;
    uint body_b;
    // From a's centre to b's.
    vec3 between;
    float unused;
    // All that the joint has given the bodies in this substep, and so what the next starts by giving.
    Exchange given;
    JointSettings settings;
    JointImpulses impulses;
};

// The directions in which a joint acts, as its bodies stand. One that is not in use is zero.
struct JointAxes {
    Jacobian linear[3];
    vec3 linear_error;
    Jacobian angular[3];
    vec3 angular_error;
    Jacobian free;
    float measure;
    Jacobian cone;
    float swing;
    // From b's centre to its anchor.
    vec3 arm_b;
};

Jacobian about(vec3 axis) { return Jacobian(vec3(0.0), axis, axis); }

JointAxes axes_of_joint(JointRow row) {
    uint kind = row.settings.kind;
    Axes frame = axes_of(row.rotation_a);
    Axes frame_b = axes_of(row.rotation_b);
    vec3 arm_a = from_axes(frame, row.arm_a);
    JointAxes axes;
    axes.arm_b = from_axes(frame_b, row.arm_b);
    vec3 gap = row.between + (axes.arm_b - arm_a);
    vec4 relative = compose(conjugate(row.rotation_a), row.rotation_b);

    if (kind == JOINT_DISTANCE) {
        axes.measure = length3(gap);
        axes.free = jacobian_at(axes.measure > TINY ? unit_or_zero(gap) : frame.x, arm_a, axes.arm_b);
    } else {
        // A slider holds b's anchor wherever it has got to.
        arm_a += kind == JOINT_SLIDER ? gap : vec3(0.0);
        axes.linear[0] = jacobian_at(frame.x, arm_a, axes.arm_b);
        axes.linear[1] = jacobian_at(frame.y, arm_a, axes.arm_b);
        axes.linear[2] = jacobian_at(frame.z, arm_a, axes.arm_b);
        axes.linear_error = onto_axes(frame, gap);
    }
    if (kind == JOINT_SLIDER) {
        axes.free = axes.linear[0];
        axes.measure = axes.linear_error.x;
        axes.linear[0] = about(vec3(0.0));
    }

    vec3 bend = cross3(frame.x, frame_b.x);
    if (kind == JOINT_HINGE || kind == JOINT_SLIDER || kind == JOINT_FIXED) {
        axes.angular[0] = about(kind == JOINT_HINGE ? vec3(0.0) : frame.x);
        axes.angular[1] = about(frame.y);
        axes.angular[2] = about(frame.z);
        axes.angular_error = kind == JOINT_HINGE ? onto_axes(frame, bend) : relative.xyz * (2.0 * sign_of(relative.w));
    }
    if (kind <= JOINT_HINGE && has_bits(row.settings.traits, JOINT_LIMITED | JOINT_MOTORED | JOINT_SPRUNG)) {
        float cosine = dot3(frame.x, frame_b.x);
        axes.free = about((frame.x + frame_b.x) * reciprocal(greater(1.0 + cosine, 0.2)));
        axes.measure = twist_of(relative, 0.5 * (row.settings.lower + row.settings.upper));
    }
    if (has_bits(row.settings.traits, JOINT_CONED)) {
        vec4 swing = vec4(root(relative.y * relative.y + relative.z * relative.z), 0.0, 0.0, root(relative.x * relative.x + relative.w * relative.w));
        axes.swing = turn_between(vec4(0.0, 0.0, 0.0, 1.0), swing).x;
        axes.cone = about(unit_or_zero(bend));
    }
    return axes;
}

void add_along(inout Exchange exchange, Jacobian along, float impulse) {
    exchange.linear += along.direction * impulse;
    exchange.turning_a += along.lever_a * impulse;
    exchange.turning_b += along.lever_b * impulse;
}

Exchange exchange_of(JointAxes axes, JointImpulses impulses) {
    Exchange exchange;
    for (int i = 0; i < 3; i++) {
        add_along(exchange, axes.linear[i], impulses.linear[i]);
        add_along(exchange, axes.angular[i], impulses.angular[i]);
    }
    add_along(exchange, axes.free, (impulses.motor + impulses.spring) + (impulses.lower - impulses.upper));
    add_along(exchange, axes.cone, -impulses.cone);
    return exchange;
}

void apply_exchange(Exchange exchange, inout SolverBody a, inout SolverBody b) {
    apply_along(Jacobian(exchange.linear, exchange.turning_a, exchange.turning_b), 1.0, a, b);
}

// How many times harder it is to move along the free axis while the other directions are held, as a door
// is harder to turn about its edge than about its middle. A hinge is taken as two bodies pinned in its plane.
float held_inertia_ratio(uint kind, JointAxes axes, Mobility a, Mobility b) {
    Mobility still;
    Jacobian sliding = Jacobian(axes.free.direction, vec3(0.0), vec3(0.0));
    float ratio = compliance(axes.free, axes.free, a, b) * reciprocal(compliance(sliding, sliding, a, b));
    if (kind == JOINT_HINGE) {
        float mass = reciprocal(a.inverse_mass + b.inverse_mass);
        float of_a = lesser(compliance(axes.free, axes.free, a, still) * mass, 1e8);
        float of_b = lesser(compliance(axes.free, axes.free, still, b) * mass, 1e8);
        vec3 axis = axes.free.lever_a;
        vec3 arm_a = clamped3(vec3(dot3(axes.linear[1].lever_a, axis), dot3(axes.linear[2].lever_a, axis), 0.0), 1e3);
        vec3 arm_b = clamped3(vec3(dot3(axes.linear[1].lever_b, axis), dot3(axes.linear[2].lever_b, axis), 0.0), 1e3);
        float both = of_a * of_b;
        float held = 1.0 + of_a * squared_length(arm_a) + of_b * squared_length(arm_b) + both * squared_length(cross3(arm_a, arm_b));
        ratio = held * reciprocal(1.0 + both * reciprocal(of_a + of_b) * squared_length(arm_a - arm_b));
    }
    return clamped(ratio, 1.0, MAX_HELD_INERTIA_RATIO);
}

JointRow prepare_joint(
    Step tick, JointFrames frames, JointSettings settings, JointState state, Pose a, Properties of_a, Pose b, Properties of_b
) {
    JointRow row;
    row.rotation_a = compose(a.rotation, frames.rotation_a);
    row.rotation_b = compose(b.rotation, frames.rotation_b);
    row.arm_a = unrotate(frames.rotation_a, frames.anchor_a - of_a.local_center);
    row.arm_b = unrotate(frames.rotation_b, frames.anchor_b - of_b.local_center);
    row.body_a = frames.body_a;
    row.body_b = frames.body_b;
    row.between = (b.position - a.position) + (rotate(b.rotation, of_b.local_center) - rotate(a.rotation, of_a.local_center));
    row.settings = settings;

    float scale = has_bits(a.status | b.status, STATUS_TELEPORTED) ? 0.0 : tick.warm_start_scale;
    JointImpulses old = state.impulses;
    float limits = has_bits(settings.traits, JOINT_LIMITED) ? scale : 0.0;
    row.impulses = JointImpulses(
        old.linear * scale, has_bits(settings.traits, JOINT_CONED) ? old.cone * scale : 0.0, old.angular * scale,
        has_bits(settings.traits, JOINT_MOTORED) ? old.motor * scale : 0.0,
        has_bits(settings.traits, JOINT_SPRUNG) ? old.spring * scale : 0.0, old.lower * limits, old.upper * limits, 0.0);
    JointAxes axes = axes_of_joint(row);
    row.given = exchange_of(axes, row.impulses);
    if (has_bits(settings.traits, JOINT_SPRUNG) && settings.kind != JOINT_DISTANCE) {
        // The spring is solved as if nothing else held the bodies.
        float stiffening = root(held_inertia_ratio(settings.kind, axes, mobility_of(a, of_a), mobility_of(b, of_b)));
        row.settings.hertz *= stiffening;
        row.settings.damping_ratio *= stiffening;
    }
    return row;
}

void warm_start_joint(JointRow row, inout SolverBody a, inout SolverBody b) { apply_exchange(row.given, a, b); }

// The least yielding along a direction that is more than rounding, where axes are locked.
float least_yielding(Jacobian along, Mobility a, Mobility b) {
    bool turns = squared_length(along.direction) == 0.0;
    return 1e-6 * (turns ? greatest_of(a.diagonal + b.diagonal) : a.inverse_mass + b.inverse_mass);
}

// Holds up to three directions at once, by an LDL factorisation that skips any which cannot yield.
void hold(
    Jacobian x, Jacobian y, Jacobian z, vec3 error, Softness softness, inout vec3 impulses, inout Exchange given,
    inout SolverBody a, inout SolverBody b
) {
    vec3 diagonal = vec3(compliance(x, x, a.mobility, b.mobility), compliance(y, y, a.mobility, b.mobility), compliance(z, z, a.mobility, b.mobility));
    float least = greater(1e-6 * greatest_of(diagonal), least_yielding(y, a.mobility, b.mobility));
    float xy = compliance(y, x, a.mobility, b.mobility);
    float xz = compliance(z, x, a.mobility, b.mobility);
    vec3 masses = vec3(diagonal.x > least ? reciprocal(diagonal.x) : 0.0, 0.0, 0.0);
    float pivot = diagonal.y - xy * masses.x * xy;
    masses.y = pivot > least ? reciprocal(pivot) : 0.0;
    float yz = compliance(z, y, a.mobility, b.mobility) - xy * masses.x * xz;
    pivot = diagonal.z - xz * masses.x * xz - yz * masses.y * yz;
    masses.z = pivot > least ? reciprocal(pivot) : 0.0;

    vec3 speeds = vec3(parting_speed(x, a.velocity, b.velocity), parting_speed(y, a.velocity, b.velocity), parting_speed(z, a.velocity, b.velocity));
    vec3 wanted = (speeds + clamped3(error * softness.bias_rate, MAX_JOINT_CORRECTION)) * -softness.mass_scale;
    wanted.y -= xy * masses.x * wanted.x;
    wanted.z -= xz * masses.x * wanted.x + yz * masses.y * wanted.y;
    vec3 change = vec3(0.0, 0.0, wanted.z * masses.z);
    change.y = (wanted.y - yz * change.z) * masses.y;
    change.x = (wanted.x - xy * change.y - xz * change.z) * masses.x;
    change -= impulses * softness.impulse_scale;

    Exchange exchange;
    add_along(exchange, x, change.x);
    add_along(exchange, y, change.y);
    add_along(exchange, z, change.z);
    apply_exchange(exchange, a, b);
    add_along(given, Jacobian(exchange.linear, exchange.turning_a, exchange.turning_b), 1.0);
    impulses += change;
}

// Keeps `room` from falling below zero, and returns the change of its impulse.
float solve_limit(Step tick, Softness softness, float mass, float room, float speed, inout float impulse) {
    float change = greater(normal_correction(tick, softness, mass, room, speed, impulse).x, -impulse);
    impulse += change;
    return change;
}

// The spring, the motor and then the limits, which thereby get the last word.
void solve_free_axis(Step tick, Softness softness, JointAxes axes, inout JointRow row, inout SolverBody a, inout SolverBody b) {
    JointSettings settings = row.settings;
    float yielding = compliance(axes.free, axes.free, a.mobility, b.mobility);
    float mass = yielding > least_yielding(axes.free, a.mobility, b.mobility) ? reciprocal(yielding) : 0.0;
    float speed = parting_speed(axes.free, a.velocity, b.velocity);
    float change = 0.0;
    if (has_bits(settings.traits, JOINT_SPRUNG)) {
        Softness spring = spring_softness(settings.hertz, settings.damping_ratio, tick.substep);
        change = -mass * spring.mass_scale * (speed + spring.bias_rate * (axes.measure - settings.rest)) - spring.impulse_scale * row.impulses.spring;
        row.impulses.spring += change;
    }
    if (has_bits(settings.traits, JOINT_MOTORED)) {
        float most = settings.max_effort * tick.substep;
        float next = clamped(row.impulses.motor + mass * (settings.speed - (speed + change * yielding)), -most, most);
        change += next - row.impulses.motor;
        row.impulses.motor = next;
    }
    if (has_bits(settings.traits, JOINT_LIMITED)) {
        change += solve_limit(tick, softness, mass, axes.measure - settings.lower, speed + change * yielding, row.impulses.lower);
        change -= solve_limit(tick, softness, mass, settings.upper - axes.measure, -(speed + change * yielding), row.impulses.upper);
    }
    apply_along(axes.free, change, a, b);
    add_along(row.given, axes.free, change);
}

void solve_joint(Step tick, Softness softness, JointAxes axes, inout JointRow row, inout SolverBody a, inout SolverBody b) {
    uint kind = row.settings.kind;
    if (has_bits(row.settings.traits, JOINT_LIMITED | JOINT_MOTORED | JOINT_SPRUNG)) {
        solve_free_axis(tick, softness, axes, row, a, b);
    }
    if (has_bits(row.settings.traits, JOINT_CONED)) {
        float yielding = compliance(axes.cone, axes.cone, a.mobility, b.mobility);
        float mass = yielding > least_yielding(axes.cone, a.mobility, b.mobility) ? reciprocal(yielding) : 0.0;
        float change = -solve_limit(tick, softness, mass, row.settings.cone - axes.swing, -parting_speed(axes.cone, a.velocity, b.velocity), row.impulses.cone);
        apply_along(axes.cone, change, a, b);
        add_along(row.given, axes.cone, change);
    }
    if (kind != JOINT_BALL && kind != JOINT_DISTANCE) {
        hold(axes.angular[0], axes.angular[1], axes.angular[2], axes.angular_error, softness, row.impulses.angular, row.given, a, b);
    }
    if (kind != JOINT_DISTANCE) {
        hold(axes.linear[0], axes.linear[1], axes.linear[2], axes.linear_error, softness, row.impulses.linear, row.given, a, b);
    }
}

void push_joint(Step tick, inout JointRow row, inout SolverBody a, inout SolverBody b) {
    JointAxes axes = axes_of_joint(row);
    // The substep began by giving again what the last one gave, along directions that have since turned.
    Exchange due = exchange_of(axes, row.impulses);
    apply_along(Jacobian(due.linear - row.given.linear, due.turning_a - row.given.turning_a, due.turning_b - row.given.turning_b), 1.0, a, b);
    row.given = due;
    solve_joint(tick, spring_softness(JOINT_CYCLES_PER_SUBSTEP * tick.inverse_substep, JOINT_DAMPING_RATIO, tick.substep), axes, row, a, b);
}

void relax_joint(Step tick, inout JointRow row, inout SolverBody a, inout SolverBody b, Velocity travel_a, Velocity travel_b) {
    row.rotation_a = turned(row.rotation_a, travel_a.angular);
    row.rotation_b = turned(row.rotation_b, travel_b.angular);
    row.between += travel_b.linear - travel_a.linear;
    solve_joint(tick, rigid(), axes_of_joint(row), row, a, b);
}

JointState remember_joint(Step tick, JointRow row, uint colour) {
    vec3 torque = row.given.turning_b - cross3(rotate(row.rotation_b, row.arm_b), row.given.linear);
    JointImpulses impulses = row.impulses;
    JointState state = JointState(
        storable_impulse3(row.given.linear * tick.inverse_substep), colour, storable_impulse3(torque * tick.inverse_substep), 0u,
        JointImpulses(
            storable_impulse3(impulses.linear), storable_impulse(impulses.cone), storable_impulse3(impulses.angular),
            storable_impulse(impulses.motor), storable_impulse(impulses.spring), storable_impulse(impulses.lower),
            storable_impulse(impulses.upper), 0.0));
    state.broken = length3(state.force) > row.settings.break_force || length3(state.torque) > row.settings.break_torque ? 1u : 0u;
    return state;
}

// What a step leaves of a joint that it did not solve.
JointState idle_joint(JointState old) {
    JointState state = new_joint_state();
    state.broken = old.broken;
    return state;
}
