// A particle's flight among colliders. Each collider is met in its own frame, as it moves from where
// the step found it to where the step left it.

struct Impact {
    // Where the particle is then, clear of the surface.
    vec3 position;
    // As a share of the step; HUGE if it hits nothing.
    float time;
    vec3 normal;
    uint collider;
    vec3 surface_velocity;
    float unused;
};

// The part of a flight that is still to come.
struct Leg {
    vec3 start;
    float time;
    vec3 end;
    float radius;
    // How far it may sink in unnoticed.
    float slop;
    float inverse_dt;
    float unused_0;
    float unused_1;
};

Leg leg_of(Step tick, ParticleSystem system, Particle particle, float time, int impacts) {
    float radius = contact_radius(system, particle.radius);
    // After an impact it slides along the surface, and rounding must not make that another.
    float slop = impacts == 0 ? 0.0 : lesser(0.25 * radius, PARTICLE_SLOP);
    vec3 end = particle.position + particle.velocity * span_after(tick.dt, time);
    return Leg(particle.position, time, end, radius, slop, reciprocal(tick.dt), 0.0, 0.0);
}

Sweep sweep_of(Leg leg) { return sweep_along(leg.start, vec3(leg.radius), leg.end - leg.start); }

Impact no_impact() { return Impact(vec3(0.0), HUGE, vec3(0.0), NONE, vec3(0.0), 0.0); }

vec3 into_frame(Placed placed, vec3 point) { return unrotate(placed.rotation, point - placed.position); }
vec3 out_of_frame(Placed placed, vec3 point) { return placed.position + rotate(placed.rotation, point); }

// As `nearest_surface`, for any shape. A hull's edges are taken to stay sharp around a particle.
vec4 nearest_part(Placed collider, uint triangle, vec3 point) {
    if (shape_of(collider.shape) == SHAPE_HULL) {
        vec4 plane = geometry_vector(hull_face(collider.shape, point, 1.0));
        return vec4(-plane.xyz, dot3(plane.xyz, point) - plane.w);
    } else if (shape_of(collider.shape) != SHAPE_MESH) {
        return nearest_surface(collider, point);
    }
    Axes corners = triangle_of(collider.shape, triangle).corners;
    vec3 front = triangle_normal(corners);
    float height = dot3(front, point - corners.x);
    Axes around = Axes(corners.x - point, corners.y - point, corners.z - point);
    vec3 toward = from_axes(around, triangle_weights(around));
    bool over = lies_over(corners, front, point) || squared_length(toward) < TINY;
    return over ? vec4(front * -sign_of(height), abs(height)) : vec4(unit_or_zero(toward), length3(toward));
}

// Keeps the earliest impact, and among equals that with the lowest slot. The path is advanced to the
// plane that touches the shape at its nearest point, which never steps through a convex shape.
void try_part(inout Impact best, Leg leg, uint slot, uint triangle, Placed start, Placed end, vec3 from, vec3 goal) {
    vec3 point = from;
    float time = leg.time;
    vec4 nearest = vec4(0.0);
    for (int advance = 0; advance < PARTICLE_ADVANCES; advance++) {
        nearest = nearest_part(start, triangle, point);
        nearest.w -= leg.radius;
        float closing = dot3(nearest.xyz, goal - point);
        if (nearest.w - closing >= -leg.slop - TINY && nearest.w >= -PARTICLE_SLOP) {
            return;
        }
        if (nearest.w <= 0.01 * leg.radius || advance == PARTICLE_ADVANCES - 1) {
            break;
        }
        float share = nearest.w * reciprocal(closing);
        point += (goal - point) * share;
        time += (1.0 - time) * share;
    }
    time = lesser(snapped(time, TINY), 1.0);
    if (time < best.time || (time == best.time && slot < best.collider)) {
        point += nearest.xyz * nearest.w;
        vec3 first = out_of_frame(start, point);
        vec3 travel = out_of_frame(end, point) - first;
        vec3 normal = rotate(start.rotation, nearest.xyz);
        normal += (rotate(end.rotation, nearest.xyz) - normal) * time;
        best = Impact(first + travel * time, time, normal * -inverse_root(dot3(normal, normal)), slot, travel * leg.inverse_dt, 0.0);
    }
}

void try_impact(inout Impact best, Leg leg, uint slot, Placed start, Placed end) {
    vec3 from = into_frame(start, leg.start);
    from += (into_frame(end, leg.start) - from) * leg.time;
    vec3 goal = into_frame(end, leg.end);
    bool is_mesh = shape_of(start.shape) == SHAPE_MESH;
    Sweep sweep = is_mesh ? sweep_along(from, vec3(leg.radius), goal - from) : Sweep(from, from, from);
    uint count = is_mesh ? triangle_count(start.shape) : 1u;
    uint budget = PARTICLE_MESH_NODES;
    for (uint part = 0u; is_mesh ? find_triangle(sweep, start.shape, part, count, budget) : part < count; part++) {
        try_part(best, leg, slot, part, start, end, from, goal);
    }
}

// `earlier` is the velocity with which it entered the step, or left its last impact.
void rebound_from(Impact impact, ParticleSystem system, Collider collider, inout Particle particle, vec3 earlier) {
    vec3 relative = particle.velocity - impact.surface_velocity;
    float approach = -dot3(relative, impact.normal);
    if (approach > 0.0) {
        float restitution = greater(system.restitution, collider.restitution);
        float change = approach + restitution * rebounding(approach, dot3(impact.surface_velocity - earlier, impact.normal));
        vec3 braking = shortened(flattened(relative, impact.normal), root(system.friction * collider.friction) * change);
        particle.velocity = shortened(particle.velocity + impact.normal * change - braking, MAX_SPEED);
    }
    particle.position = snapped3(impact.position, TINY);
    particle.life = has_bits(system.traits, TRAIT_DIES_ON_IMPACT) ? 0.0 : particle.life;
    lay_flat(particle, impact.normal);
}
