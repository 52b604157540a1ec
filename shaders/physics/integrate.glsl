// Moving bodies through the substeps of a step.

// All that a contact reads of a body, in one cache line.
struct SolverBody {
    Velocity velocity;
    Mobility mobility;
};

// What gravity, loads and damping do to a body in each substep.
struct Drive {
    vec3 linear_kick;
    float linear_decay;
    vec3 angular_kick;
    float angular_decay;
};

// How far a body has come in this step. Summing the shift apart keeps its low bits.
struct Progress {
    vec3 shift;
    // Not zero if its spin changes by itself: its moments differ, and it is free to turn.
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

// A wrench from anywhere, made safe: a component that is not finite counts as zero.
vec3 finite_load(vec3 v) {
    uvec3 exponents = floatBitsToUint(v) & 0x7F800000u;
    uint broken = (exponents.x == 0x7F800000u ? 1u : 0u) | (exponents.y == 0x7F800000u ? 2u : 0u)
        | (exponents.z == 0x7F800000u ? 4u : 0u);
    return clamped3(snapped3(without_axes(v, broken), TINY_IMPULSE), MAX_LOAD);
}

bool feels(Pose pose, Wrench wrench) {
    return kind_of(pose) == KIND_DYNAMIC && greatest_of(abs(finite_load(wrench.force)) + abs(finite_load(wrench.torque))) > 0.0;
}

// The velocity with which a body enters a step.
Velocity entry_velocity(Step tick, Pose pose, Velocity stored, Properties properties, Load load) {
    Velocity velocity = stored;
    if (has_bits(pose.status, STATUS_ARRIVED)) {
        velocity = velocity_of(vec3(0.0), vec3(0.0));
    }
    if (has_bits(pose.status, STATUS_TARGETED) && is_awake(pose)) {
        vec3 shift = center_of_mass(load.target, properties) - center_of_mass(pose, properties);
        float rate = reciprocal(tick.dt);
        velocity = storable(velocity_of(shift * rate, turn_between(pose.rotation, load.target.rotation) * rate));
    }
    return velocity;
}

// `extra` is the wrench that the renderer's shaders wrote.
Drive drive_of(Step tick, Pose pose, Properties properties, Mobility mobility, Load load, Wrench extra) {
    Drive drive = Drive(vec3(0.0), 1.0, vec3(0.0), 1.0);
    if (is_free(pose)) {
        vec3 force = finite_load(extra.force);
        vec3 torque = finite_load(extra.torque);
        if (has_bits(pose.status, STATUS_LOADED)) {
            force += load.wrench.force;
            torque += load.wrench.torque;
        }
        vec3 falling = without_axes(tick.gravity * properties.gravity_scale, properties.locks);
        drive = Drive(
            clamped3((falling + linear_response(mobility, force)) * tick.substep, MAX_SPEED),
            decay(properties.linear_damping * tick.substep),
            clamped3(angular_response(mobility, torque * tick.substep), MAX_SPIN),
            decay(properties.angular_damping * tick.substep));
    }
    return drive;
}

Progress no_progress(Pose pose, Properties properties) {
    bool uneven = greatest_of(properties.inertia) > least_of(properties.inertia);
    bool free_to_turn = is_free(pose) && (properties.locks & LOCK_ROTATION) == 0u;
    return Progress(vec3(0.0), uneven && free_to_turn ? 1u : 0u, pose.rotation);
}

// Euler's equations over one substep, by the implicit midpoint rule. Implicit Euler would drain a
// tumbling body's angular momentum, and explicit Euler would feed its energy.
vec3 precessed(vec3 angular, vec4 rotation, Properties properties, float substep) {
    vec4 frame = compose(rotation, properties.inertia_frame);
    vec3 spin = unrotate(frame, angular);
    float angle_squared = dot3(spin, spin) * substep * substep;
    // No coupling exceeds 1, so the iteration converges while a substep turns a radian or less.
    float span = substep * turn_stretch(angle_squared) * inverse_root(greater(angle_squared, 1.0));
    vec3 moments = properties.inertia * reciprocal(greatest_of(properties.inertia));
    vec3 coupling = (moments.yzx - moments.zxy) * reciprocal3(moments) * (0.5 * span);
    vec3 middle = spin;
    for (int i = 0; i < 4; i++) {
        middle = spin + coupling * middle.yzx * middle.zxy;
    }
    vec3 next = middle + middle - spin;
    float before = dot3(moments, spin * spin);
    float after = dot3(moments, next * next);
    if (after > greater(before * 1.000001, TINY)) {
        next *= root(before * reciprocal(after));
    }
    return angular + rotate(frame, next - spin);
}

// One substep of everything but contacts.
Velocity coasted(Step tick, Velocity velocity, Drive drive, Progress progress, Properties properties) {
    vec3 angular = velocity.angular;
    if (progress.gyroscopic != 0u) {
        angular = precessed(clamped3(angular, MAX_SPIN), progress.rotation, properties, tick.substep);
    }
    return velocity_of(
        velocity.linear * drive.linear_decay + drive.linear_kick,
        angular * drive.angular_decay + drive.angular_kick);
}

// Starts any substep but the first. `coasting` is the velocity before contacts acted.
//
// Arms and inertia are fixed for the step, so applying every contact's impulse again would change
// the velocity by just what contacts changed it in the last substep. Adding that difference is
// the warm start, with no pass over the contacts.
void integrate_velocity(
    Step tick, inout Velocity velocity, inout Velocity coasting, Drive drive, Progress progress,
    Properties properties
) {
    vec3 linear = velocity.linear - coasting.linear;
    vec3 angular = velocity.angular - coasting.angular;
    coasting = coasted(tick, velocity, drive, progress, properties);
    velocity = velocity_of(coasting.linear + linear, coasting.angular + angular);
}

// Returns this substep's travel, from which contacts update their separation.
Velocity integrate_position(Step tick, Velocity velocity, inout Progress progress) {
    Velocity travel = velocity_of(
        clamped3(velocity.linear, MAX_SPEED) * tick.substep, clamped3(velocity.angular, MAX_SPIN) * tick.substep);
    progress.shift += travel.linear;
    progress.rotation = turned(progress.rotation, travel.angular);
    return travel;
}

// Ends a body's step. One that has left the world, or whose numbers have overflowed, is set aside
// where the step found it.
void finish_body(inout Pose pose, inout Velocity velocity, Properties properties, Load load, Progress progress) {
    vec3 swing = rotate(pose.rotation, properties.local_center) - rotate(progress.rotation, properties.local_center);
    vec3 position = pose.position + (progress.shift + swing);
    bool is_sound = greatest_of(abs(position)) <= MAX_COORDINATE && is_finite(position + velocity.linear + velocity.angular + progress.rotation.xyz);
    Pose next = Pose(snapped3(position, TINY), pose.status & STATUS_LASTING, snapped4(progress.rotation, TINY));
    velocity = storable(velocity);
    if (has_bits(pose.status, STATUS_TARGETED) && is_awake(pose)) {
        next = Pose(load.target.position, next.status | STATUS_ARRIVED, load.target.rotation);
    } else if (!is_sound) {
        next = Pose(pose.position, kind_of(pose) | STATUS_ASLEEP | STATUS_ASIDE | STATUS_RAN_AWAY | STATUS_FRESH, pose.rotation);
        velocity = velocity_of(vec3(0.0), vec3(0.0));
    }
    pose = next;
}
