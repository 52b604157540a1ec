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

// Up to three directions that are held at once, with the LDL factors of their compliance. One that is not in use
// is zero, and one that cannot yield has no mass.
struct Block {
    Jacobian along[3];
    vec3 error;
    vec3 masses;
    // Of xy, xz and yz.
    vec3 couplings;
};

// The directions in which a joint acts, as its bodies stand. Each comes with the reactions that it calls up in
// the blocks before it, and so disturbs none of them. Otherwise a small body far from its anchor would only spin
// on the spot when a limit or a motor turned it.
struct JointAxes {
    Block linear;
    Block angular;
    Jacobian free;
    float free_mass;
    float measure;
    Jacobian cone;
    float cone_mass;
    float swing;
};

Jacobian about(vec3 axis) { return Jacobian(vec3(0.0), axis, axis); }
bool holds_angles(uint kind) { return kind != JOINT_BALL && kind != JOINT_DISTANCE; }

// The least yielding along a direction that is more than rounding, where axes are locked.
float least_yielding(bool turns, Mobility a, Mobility b) {
    return 1e-6 * (turns ? greatest_of(a.diagonal + b.diagonal) : a.inverse_mass + b.inverse_mass);
}

float mass_above(float yielding, float least) { return yielding > least ? reciprocal(yielding) : 0.0; }

void factor(inout Block block, bool turns, Mobility a, Mobility b) {
    Jacobian x = block.along[0];
    Jacobian y = block.along[1];
    Jacobian z = block.along[2];
    vec3 diagonal = vec3(compliance(x, x, a, b), compliance(y, y, a, b), compliance(z, z, a, b));
    float least = greater(1e-6 * greatest_of(diagonal), least_yielding(turns, a, b));
    float xy = compliance(y, x, a, b);
    float xz = compliance(z, x, a, b);
    float first = mass_above(diagonal.x, least);
    float second = mass_above(diagonal.y - xy * first * xy, least);
    float yz = compliance(z, y, a, b) - xy * first * xz;
    block.masses = vec3(first, second, mass_above(diagonal.z - xz * first * xz - yz * second * yz, least));
    block.couplings = vec3(xy, xz, yz);
}

// The impulses that give a block's directions these speeds.
vec3 impulses_for(Block block, vec3 speeds) {
    vec3 masses = block.masses;
    vec3 couplings = block.couplings;
    speeds.y -= couplings.x * masses.x * speeds.x;
    speeds.z -= couplings.y * masses.x * speeds.x + couplings.z * masses.y * speeds.y;
    vec3 impulses = vec3(0.0, 0.0, speeds.z * masses.z);
    impulses.y = (speeds.y - couplings.z * impulses.z) * masses.y;
    impulses.x = (speeds.x - couplings.x * impulses.y - couplings.y * impulses.z) * masses.x;
    return impulses;
}

// Adds a block's reactions to a direction, and returns what they make of its errors.
float add_reactions(Block block, inout Jacobian along, Mobility a, Mobility b) {
    vec3 shares = snapped3(
        impulses_for(block, vec3(compliance(block.along[0], along, a, b), compliance(block.along[1], along, a, b), compliance(block.along[2], along, a, b))),
        TINY);
    for (int i = 0; i < 3; i++) {
        along.direction -= block.along[i].direction * shares[i];
        along.lever_a -= block.along[i].lever_a * shares[i];
        along.lever_b -= block.along[i].lever_b * shares[i];
    }
    return -dot3(shares, block.error);
}

JointAxes axes_of_joint(JointRow row, Mobility a, Mobility b) {
    uint kind = row.settings.kind;
    Axes frame = axes_of(row.rotation_a);
    Axes frame_b = axes_of(row.rotation_b);
    vec3 arm_a = from_axes(frame, row.arm_a);
    vec3 arm_b = from_axes(frame_b, row.arm_b);
    vec3 gap = row.between + (arm_b - arm_a);
    vec4 relative = compose(conjugate(row.rotation_a), row.rotation_b);

    JointAxes axes;
    if (kind == JOINT_DISTANCE) {
        axes.measure = length3(gap);
        axes.free = jacobian_at(axes.measure > TINY ? unit_or_zero(gap) : frame.x, arm_a, arm_b);
    } else {
        // A slider holds b's anchor wherever it has got to.
        arm_a += kind == JOINT_SLIDER ? gap : vec3(0.0);
        axes.linear.along[0] = jacobian_at(frame.x, arm_a, arm_b);
        axes.linear.along[1] = jacobian_at(frame.y, arm_a, arm_b);
        axes.linear.along[2] = jacobian_at(frame.z, arm_a, arm_b);
        axes.linear.error = onto_axes(frame, gap);
        if (kind == JOINT_SLIDER) {
            axes.free = axes.linear.along[0];
            axes.measure = axes.linear.error.x;
            axes.linear.along[0] = about(vec3(0.0));
        }
        factor(axes.linear, false, a, b);
    }

    vec3 bend = cross3(frame.x, frame_b.x);
    if (holds_angles(kind)) {
        axes.angular.along[0] = about(kind == JOINT_HINGE ? vec3(0.0) : frame.x);
        axes.angular.along[1] = about(frame.y);
        axes.angular.along[2] = about(frame.z);
        axes.angular.error = kind == JOINT_HINGE ? onto_axes(frame, bend) : relative.xyz * (2.0 * sign_of(relative.w));
        for (int i = 0; i < 3; i++) {
            axes.angular.error[i] += add_reactions(axes.linear, axes.angular.along[i], a, b);
        }
        factor(axes.angular, true, a, b);
    }
    if (has_bits(row.settings.traits, JOINT_LIMITED | JOINT_MOTORED | JOINT_SPRUNG)) {
        if (kind <= JOINT_HINGE) {
            axes.free = about((frame.x + frame_b.x) * reciprocal(greater(1.0 + dot3(frame.x, frame_b.x), 0.2)));
            axes.measure = twist_of(relative, 0.5 * (row.settings.lower + row.settings.upper));
        }
        if (kind != JOINT_DISTANCE) {
            add_reactions(axes.linear, axes.free, a, b);
        }
        if (holds_angles(kind)) {
            add_reactions(axes.angular, axes.free, a, b);
        }
        axes.free_mass = mass_above(compliance(axes.free, axes.free, a, b), least_yielding(kind <= JOINT_HINGE, a, b));
    }
    if (has_bits(row.settings.traits, JOINT_CONED)) {
        vec4 swing = vec4(root(relative.y * relative.y + relative.z * relative.z), 0.0, 0.0, root(relative.x * relative.x + relative.w * relative.w));
        axes.swing = turn_between(vec4(0.0, 0.0, 0.0, 1.0), swing).x;
        axes.cone = about(unit_or_zero(bend));
        add_reactions(axes.linear, axes.cone, a, b);
        axes.cone_mass = mass_above(compliance(axes.cone, axes.cone, a, b), least_yielding(true, a, b));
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
        add_along(exchange, axes.linear.along[i], impulses.linear[i]);
        add_along(exchange, axes.angular.along[i], impulses.angular[i]);
    }
    add_along(exchange, axes.free, (impulses.motor + impulses.spring) + (impulses.lower - impulses.upper));
    add_along(exchange, axes.cone, -impulses.cone);
    return exchange;
}

void apply_exchange(Exchange exchange, inout SolverBody a, inout SolverBody b) {
    apply_along(Jacobian(exchange.linear, exchange.turning_a, exchange.turning_b), 1.0, a, b);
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
    row.given = exchange_of(axes_of_joint(row, mobility_of(a, of_a), mobility_of(b, of_b)), row.impulses);
    return row;
}

void warm_start_joint(JointRow row, inout SolverBody a, inout SolverBody b) { apply_exchange(row.given, a, b); }

void hold(Block block, Softness softness, inout vec3 impulses, inout Exchange given, inout SolverBody a, inout SolverBody b) {
    vec3 speeds = vec3(0.0);
    for (int i = 0; i < 3; i++) {
        speeds[i] = parting_speed(block.along[i], a.velocity, b.velocity);
    }
    vec3 wanted = (speeds + clamped3(block.error * softness.bias_rate, MAX_JOINT_CORRECTION)) * -softness.mass_scale;
    vec3 change = impulses_for(block, wanted) - impulses * softness.impulse_scale;

    Exchange exchange;
    for (int i = 0; i < 3; i++) {
        add_along(exchange, block.along[i], change[i]);
    }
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
    float mass = axes.free_mass;
    float yielding = reciprocal(mass);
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
        float change = -solve_limit(tick, softness, axes.cone_mass, row.settings.cone - axes.swing, -parting_speed(axes.cone, a.velocity, b.velocity), row.impulses.cone);
        apply_along(axes.cone, change, a, b);
        add_along(row.given, axes.cone, change);
    }
    if (holds_angles(kind)) {
        hold(axes.angular, softness, row.impulses.angular, row.given, a, b);
    }
    if (kind != JOINT_DISTANCE) {
        hold(axes.linear, softness, row.impulses.linear, row.given, a, b);
    }
}

void push_joint(Step tick, inout JointRow row, inout SolverBody a, inout SolverBody b) {
    JointAxes axes = axes_of_joint(row, a.mobility, b.mobility);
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
    solve_joint(tick, rigid(), axes_of_joint(row, a.mobility, b.mobility), row, a, b);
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
