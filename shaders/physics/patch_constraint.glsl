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
    PatchExtras extras;
    PatchState state;
};

Jacobian spoke_jacobian(PatchFrame frame, PatchSpoke spoke) {
    return Jacobian(
        frame.normal, cross3(frame.arm_a, frame.normal) + spoke.lever, cross3(frame.arm_b, frame.normal) + spoke.lever);
}

// The bodies' velocities are the coasting ones, and matter only to a contact with restitution.
PatchRow prepare_patch(
    Step tick, Contact contact, PatchManifold manifold, Placed placed_a, Placed placed_b, SolverBody a, SolverBody b
) {
    uint count = manifold.origin.count;
    vec3 normal = rotate(placed_b.rotation, manifold.origin.normal);
    vec4 separations = patch_separations(manifold.origin, manifold.points, relative_pose(placed_a, placed_b));
    vec3 local_center = patch_center(manifold, separations);
    Axes axes = axes_of(placed_a.rotation);
    vec3 center = from_axes(axes, local_center);
    vec3 arm_a = placed_a.arm + center;
    vec3 arm_b = placed_b.arm + ((placed_a.position - placed_b.position) + center);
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
    for (int i = 0; i < 4; i++) {
        PatchSpoke spoke = PatchSpoke(cross3(from_axes(axes, manifold.points.at[i].position - local_center), normal), 0.0);
        Jacobian along = spoke_jacobian(row.frame, spoke);
        float mass = effective_mass(compliance(along, along, a.mobility, b.mobility), a.mobility, b.mobility);
        spoke.normal_mass = uint(i) < count ? mass : 0.0;
        bool acts = spoke.normal_mass > 0.0;
        row.spokes.at[i] = spoke;
        row.extras.radii[i] = length3(spoke.lever);
        row.extras.rebounds[i] = acts ? rebound_speed(along, contact.restitution, a.velocity, b.velocity) : 0.0;
        row.frame.rebound = greater(row.frame.rebound, row.extras.rebounds[i]);
        row.state.impulses.normal[i] = acts ? manifold.impulses.normal[i] * tick.warm_start_scale : 0.0;
    }
    return row;
}

void warm_start_patch(PatchRow row, inout SolverBody a, inout SolverBody b) {
    PatchImpulses impulses = row.state.impulses;
    vec3 torque = row.frame.normal * impulses.twist;
    for (int i = 0; i < 4; i++) {
        torque += row.spokes.at[i].lever * impulses.normal[i];
    }
    vec3 impulse = row.frame.normal * dot4(impulses.normal, vec4(1.0)) + impulses.friction;
    apply_at(impulse, torque, row.frame.arm_a, row.frame.arm_b, a, b);
}

void solve_spokes(Step tick, Softness softness, inout PatchRow row, inout SolverBody a, inout SolverBody b) {
    for (int i = 0; i < 4; i++) {
        PatchSpoke spoke = row.spokes.at[i];
        solve_normal(
            tick, softness, spoke_jacobian(row.frame, spoke), spoke.normal_mass, row.state.separations[i],
            row.state.impulses.normal[i], a, b);
    }
}

void push_patch(Step tick, inout PatchRow row, inout SolverBody a, inout SolverBody b) {
    Softness softness = softness_between(tick, a.mobility, b.mobility);
    // A bounce clears the overlap by itself; pushing as well would add energy.
    softness.bias_rate = row.frame.rebound > MIN_BOUNCE_SPEED ? 0.0 : softness.bias_rate;
    solve_spokes(tick, softness, row, a, b);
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
    float opened = parting_speed(jacobian_at(row.frame.normal, row.frame.arm_a, row.frame.arm_b), travel_a, travel_b);
    for (int i = 0; i < 4; i++) {
        row.state.separations[i] += opened + dot3(row.spokes.at[i].lever, travel_b.angular - travel_a.angular);
    }
    solve_spokes(tick, rigid(), row, a, b);
    float pressing = dot4(row.state.impulses.normal, vec4(1.0));
    row.state.total_impulse += pressing;
    solve_twist(row, a, b);
    solve_friction(
        row.frame.normal, row.frame.arm_a, row.frame.arm_b, row.frame.tangent_mass, row.frame.friction * pressing,
        row.state.impulses.friction, a, b);
}

// Several sweeps, since one would send a box that lands flat away spinning.
void bounce_patch(inout PatchRow row, inout SolverBody a, inout SolverBody b) {
    if (row.frame.rebound > 0.0 && row.state.total_impulse > TINY_IMPULSE) {
        vec4 impulses = vec4(0.0);
        for (int sweep = 0; sweep < 8; sweep++) {
            for (int i = 0; i < 4; i++) {
                PatchSpoke spoke = row.spokes.at[i];
                // A point that has not come down yet has nothing to bounce off.
                float rebound = row.state.separations[i] < 0.1 * CONTACT_MARGIN ? row.extras.rebounds[i] : 0.0;
                solve_bounce(spoke_jacobian(row.frame, spoke), spoke.normal_mass, rebound, impulses[i], a, b);
            }
        }
        row.state.total_impulse += dot4(impulses, vec4(1.0));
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
