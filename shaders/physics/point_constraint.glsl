// The solver's form of a one-point contact, in parts, so that a pass moves only what it needs.

struct PointAxis {
    vec3 normal;
    float normal_mass;
    uint body_a;
    uint body_b;
    float friction;
    uint unused;
};

struct PointArms {
    vec3 a;
    float tangent_mass;
    vec3 b;
    float rebound;
};

struct PointPush {
    float impulse;
    float separation;
    float total_impulse;
    float unused;
};

struct PointGrip {
    vec3 impulse;
    float unused;
};

struct PointRow {
    PointAxis axis;
    PointArms arms;
    PointPush push;
    PointGrip grip;
};

Jacobian point_jacobian(PointRow row) { return jacobian_at(row.axis.normal, row.arms.a, row.arms.b); }

// The bodies' velocities are the coasting ones, and matter only to a contact with restitution.
PointRow prepare_point(
    Step tick, Contact contact, PointManifold manifold, Placed start_a, Placed start_b, SolverBody a, SolverBody b
) {
    float wait = arrival_of(contact) * tick.dt;
    Placed placed_a = after_waiting(start_a, a.velocity, wait);
    Placed placed_b = after_waiting(start_b, b.velocity, wait);
    vec3 normal = manifold.normal;
    vec3 offset = sphere_contact_offset(placed_a, manifold);
    vec3 arm_a = placed_a.arm + offset;
    vec3 arm_b = placed_b.arm + ((placed_a.position - placed_b.position) + offset);
    Jacobian along = jacobian_at(normal, arm_a, arm_b);
    float mass = effective_mass(compliance(along, along, a.mobility, b.mobility), a.mobility, b.mobility);
    float separation = manifold.separation;
    if (wait > 0.0) {
        separation -= parting_speed(along, a.velocity, b.velocity) * wait;
    }
    float kept = mass > 0.0 ? tick.warm_start_scale : 0.0;
    return PointRow(
        PointAxis(normal, mass, contact.body_a, contact.body_b, contact.friction, 0u),
        PointArms(
            arm_a, tangent_mass(normal, arm_a, arm_b, a.mobility, b.mobility), arm_b,
            rebound_speed(along, restitution_of(contact), a.velocity, b.velocity)),
        PointPush(manifold.normal_impulse * kept, separation, 0.0, 0.0),
        PointGrip(flattened(manifold.friction_impulse, normal) * kept, 0.0));
}

void warm_start_point(PointRow row, inout SolverBody a, inout SolverBody b) {
    apply_at(row.axis.normal * row.push.impulse + row.grip.impulse, vec3(0.0), row.arms.a, row.arms.b, a, b);
}

void solve_normal(Step tick, Softness softness, inout PointRow row, inout SolverBody a, inout SolverBody b) {
    Jacobian along = point_jacobian(row);
    float speed = parting_speed(along, a.velocity, b.velocity);
    vec2 correction = normal_correction(tick, softness, row.axis.normal_mass, row.push.separation, speed, row.push.impulse);
    float change = greater(correction.x, -row.push.impulse);
    apply_along(along, change, a, b);
    row.push.impulse += change;
}

void push_point(Step tick, inout PointRow row, inout SolverBody a, inout SolverBody b) {
    solve_normal(tick, push_softness(tick, row.arms.rebound, a.mobility, b.mobility), row, a, b);
}

void relax_point(
    Step tick, inout PointRow row, inout SolverBody a, inout SolverBody b, Velocity travel_a, Velocity travel_b
) {
    row.push.separation += parting_speed(point_jacobian(row), travel_a, travel_b);
    solve_normal(tick, rigid(), row, a, b);
    row.push.total_impulse += row.push.impulse;
    solve_friction(
        row.axis.normal, row.arms.a, row.arms.b, row.arms.tangent_mass, row.axis.friction * row.push.impulse,
        row.grip.impulse, a, b);
}

void bounce_point(inout PointRow row, inout SolverBody a, inout SolverBody b) {
    Jacobian along = point_jacobian(row);
    float wanted = row.axis.normal_mass * (row.arms.rebound - parting_speed(along, a.velocity, b.velocity));
    float impulse = row.arms.rebound > 0.0 && row.push.total_impulse > TINY_IMPULSE ? greater(wanted, 0.0) : 0.0;
    apply_along(along, impulse, a, b);
    row.push.total_impulse += impulse;
}

// The manifold that the next step starts from.
PointManifold remember_point(PointRow row) {
    return PointManifold(
        row.axis.normal, snapped(row.push.separation, TINY), storable_impulse3(row.grip.impulse),
        storable_impulse(row.push.impulse));
}
