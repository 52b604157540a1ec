// The solver's form of a patch: a normal impulse at each point, and one friction and one twist
// impulse at their centre. A missing point has no mass, and so no effect.

struct PatchFrame {
    vec3 normal;
    uint body_a;
    // From each body's centre of mass to the patch's centre.
    vec3 arm_a;
    uint body_b;
    vec3 arm_b;
    float friction;
    float tangent_mass;
    float twist_mass;
    // The fastest of the points' rebounds.
    float rebound;
    uint count;
};

struct PatchSpoke {
    // The point's offset from the centre, crossed with the normal.
    vec3 lever;
    float normal_mass;
};

struct PatchSpokes {
    PatchSpoke at[4];
};

// The speed that a unit impulse at one point causes at another.
struct PatchCouplings {
    // The first point with each of the others.
    vec3 with_first;
    float unused_0;
    // Third with fourth, second with fourth, second with third.
    vec3 among_others;
    float unused_1;
};

struct PatchExtras {
    vec4 radii;
    vec4 rebounds;
};

struct PatchState {
    PatchImpulses impulses;
    vec4 separations;
    float total_impulse;
    float unused_0;
    float unused_1;
    float unused_2;
};

struct PatchRow {
    PatchFrame frame;
    PatchSpokes spokes;
    PatchCouplings couplings;
    PatchExtras extras;
    PatchState state;
};

Jacobian spoke_jacobian(PatchFrame frame, PatchSpoke spoke) {
    return Jacobian(
        frame.normal, cross3(frame.arm_a, frame.normal) + spoke.lever, cross3(frame.arm_b, frame.normal) + spoke.lever);
}

// The bodies' velocities are the coasting ones, and matter only to a contact with restitution.
PatchRow prepare_patch(
    Step tick, Contact contact, PatchManifold manifold, Placed start_a, Placed start_b, SolverBody a, SolverBody b
) {
    float wait = arrival_of(contact) * tick.dt;
    Placed placed_a = after_waiting(start_a, a.velocity, wait);
    Placed placed_b = after_waiting(start_b, b.velocity, wait);
    uint count = point_count(manifold.origin);
    Axes axes = axes_of(manifold.origin.frame);
    vec3 normal = from_axes(axes, manifold.origin.normal);
    vec4 separations = patch_separations(manifold.origin, manifold.points, relative_pose(placed_a, placed_b));
    vec3 local_center = patch_center(manifold, separations);
    vec3 center = from_axes(axes, local_center);
    vec3 arm_a = placed_a.arm + center;
    vec3 arm_b = placed_b.arm + (from_axes(axes, manifold.origin.position) + center);
    float twisting = dot3(normal, angular_response(a.mobility, normal) + angular_response(b.mobility, normal));

    PatchRow row;
    row.frame = PatchFrame(
        normal, contact.body_a, arm_a, contact.body_b, arm_b, contact.friction,
        tangent_mass(normal, arm_a, arm_b, a.mobility, b.mobility), reciprocal(twisting), 0.0, count);
    row.state = PatchState(
        PatchImpulses(
            vec4(0.0), flattened(manifold.impulses.friction, normal) * tick.warm_start_scale,
            manifold.impulses.twist * tick.warm_start_scale),
        separations, 0.0, 0.0, 0.0, 0.0);
    Jacobian alongs[4];
    for (int i = 0; i < 4; i++) {
        PatchSpoke spoke = PatchSpoke(cross3(from_axes(axes, manifold.points.at[i].position - local_center), normal), 0.0);
        Jacobian along = spoke_jacobian(row.frame, spoke);
        alongs[i] = along;
        float mass = effective_mass(compliance(along, along, a.mobility, b.mobility), a.mobility, b.mobility);
        spoke.normal_mass = uint(i) < count ? mass : 0.0;
        bool acts = spoke.normal_mass > 0.0;
        row.spokes.at[i] = spoke;
        if (wait > 0.0) {
            row.state.separations[i] -= parting_speed(along, a.velocity, b.velocity) * wait;
        }
        row.extras.radii[i] = length3(spoke.lever);
        row.extras.rebounds[i] = acts ? rebound_speed(along, restitution_of(contact), a.velocity, b.velocity) : 0.0;
        row.frame.rebound = greater(row.frame.rebound, row.extras.rebounds[i]);
        row.state.impulses.normal[i] = acts ? manifold.impulses.normal[i] * tick.warm_start_scale : 0.0;
    }
    for (int i = 0; i < 3; i++) {
        row.couplings.with_first[i] = compliance(alongs[i + 1], alongs[0], a.mobility, b.mobility);
    }
    row.couplings.among_others = vec3(
        compliance(alongs[2], alongs[3], a.mobility, b.mobility),
        compliance(alongs[1], alongs[3], a.mobility, b.mobility),
        compliance(alongs[1], alongs[2], a.mobility, b.mobility));
    return row;
}

vec3 spoke_torque(PatchSpokes spokes, vec4 impulses) {
    return (spokes.at[0].lever * impulses.x + spokes.at[1].lever * impulses.y)
        + (spokes.at[2].lever * impulses.z + spokes.at[3].lever * impulses.w);
}

// Applies an impulse along the normal at each point.
void apply_spokes(PatchRow row, vec4 impulses, inout SolverBody a, inout SolverBody b) {
    vec3 impulse = row.frame.normal * sum_of(impulses);
    apply_at(impulse, spoke_torque(row.spokes, impulses), row.frame.arm_a, row.frame.arm_b, a, b);
}

void warm_start_patch(PatchRow row, inout SolverBody a, inout SolverBody b) {
    PatchImpulses impulses = row.state.impulses;
    vec3 impulse = row.frame.normal * sum_of(impulses.normal) + impulses.friction;
    vec3 torque = spoke_torque(row.spokes, impulses.normal) + row.frame.normal * impulses.twist;
    apply_at(impulse, torque, row.frame.arm_a, row.frame.arm_b, a, b);
}

// How fast b leaves a at each point.
vec4 parting_speeds(PatchRow row, Velocity a, Velocity b) {
    vec3 spin = b.angular - a.angular;
    PatchSpoke spokes[4] = row.spokes.at;
    return vec4(parting_speed(jacobian_at(row.frame.normal, row.frame.arm_a, row.frame.arm_b), a, b)) + vec4(
        dot3(spokes[0].lever, spin), dot3(spokes[1].lever, spin), dot3(spokes[2].lever, spin),
        dot3(spokes[3].lever, spin));
}

// Gauss-Seidel among the four points alone, which costs far less than going through the bodies
// for each. `wanted` is each change as if it were the only one, and `least` bounds it.
vec4 settled_changes(PatchCouplings couplings, vec4 wanted, vec4 gains, vec4 least, int sweeps) {
    vec3 first = couplings.with_first;
    vec3 others = couplings.among_others;
    vec4 changes = vec4(0.0);
    for (int sweep = 0; sweep < sweeps; sweep++) {
        changes.x = greater(wanted.x - gains.x * dot3(first, changes.yzw), least.x);
        changes.y = greater(wanted.y - gains.y * dot3(vec3(others.zy, first.x), changes.zwx), least.y);
        changes.z = greater(wanted.z - gains.z * dot3(vec3(others.x, first.y, others.z), changes.wxy), least.z);
        changes.w = greater(wanted.w - gains.w * dot3(vec3(first.z, others.yx), changes.xyz), least.w);
    }
    return changes;
}

void solve_spokes(Step tick, Softness softness, inout PatchRow row, inout SolverBody a, inout SolverBody b) {
    vec4 speeds = parting_speeds(row, a.velocity, b.velocity);
    vec4 impulses = row.state.impulses.normal;
    vec4 wanted = vec4(0.0);
    vec4 gains = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        vec2 correction = normal_correction(
            tick, softness, row.spokes.at[i].normal_mass, row.state.separations[i], speeds[i], impulses[i]);
        wanted[i] = correction.x;
        gains[i] = correction.y;
    }
    vec4 changes = settled_changes(row.couplings, wanted, gains, -impulses, PATCH_SWEEPS);
    apply_spokes(row, changes, a, b);
    row.state.impulses.normal = impulses + changes;
}

void push_patch(Step tick, inout PatchRow row, inout SolverBody a, inout SolverBody b) {
    solve_spokes(tick, push_softness(tick, row.frame.rebound, a.mobility, b.mobility), row, a, b);
}

void solve_twist(inout PatchRow row, inout SolverBody a, inout SolverBody b) {
    vec3 normal = row.frame.normal;
    float limit = row.frame.friction * dot4(row.state.impulses.normal, row.extras.radii);
    float spin = dot3(normal, b.velocity.angular - a.velocity.angular);
    float next = clamped(row.state.impulses.twist - row.frame.twist_mass * spin, -limit, limit);
    vec3 torque = normal * (next - row.state.impulses.twist);
    a.velocity.angular -= angular_response(a.mobility, torque);
    b.velocity.angular += angular_response(b.mobility, torque);
    row.state.impulses.twist = next;
}

void relax_patch(
    Step tick, inout PatchRow row, inout SolverBody a, inout SolverBody b, Velocity travel_a, Velocity travel_b
) {
    row.state.separations += parting_speeds(row, travel_a, travel_b);
    solve_spokes(tick, rigid(), row, a, b);
    float pressing = sum_of(row.state.impulses.normal);
    row.state.total_impulse += pressing;
    solve_twist(row, a, b);
    solve_friction(
        row.frame.normal, row.frame.arm_a, row.frame.arm_b, row.frame.tangent_mass, row.frame.friction * pressing,
        row.state.impulses.friction, a, b);
}

void bounce_patch(inout PatchRow row, inout SolverBody a, inout SolverBody b) {
    if (row.frame.rebound > 0.0 && row.state.total_impulse > TINY_IMPULSE) {
        vec4 gains = vec4(0.0);
        for (int i = 0; i < 4; i++) {
            // A point that has not come down yet has nothing to bounce off.
            bool bounces = row.extras.rebounds[i] > 0.0 && row.state.separations[i] < 0.1 * CONTACT_MARGIN;
            gains[i] = bounces ? row.spokes.at[i].normal_mass : 0.0;
        }
        vec4 wanted = gains * (row.extras.rebounds - parting_speeds(row, a.velocity, b.velocity));
        vec4 impulses = settled_changes(row.couplings, wanted, gains, vec4(0.0), BOUNCE_SWEEPS);
        apply_spokes(row, impulses, a, b);
        row.state.total_impulse += sum_of(impulses);
    }
}

// The impulses that the next step starts from.
PatchImpulses remember_patch(PatchState state) {
    PatchImpulses impulses = state.impulses;
    return PatchImpulses(
        vec4(storable_impulse3(impulses.normal.xyz), storable_impulse(impulses.normal.w)),
        storable_impulse3(impulses.friction), storable_impulse(impulses.twist));
}

float least_separation(PatchState state, uint count) {
    float least = HUGE;
    for (int i = 0; i < 4; i++) {
        least = uint(i) < count ? lesser(least, state.separations[i]) : least;
    }
    return snapped(least, TINY);
}
