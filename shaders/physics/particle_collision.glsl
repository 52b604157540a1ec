// A particle's flight among colliders. Each collider is met in its own frame, as it moves from where
// the step found it to where the step left it.

// A ball's path, made ready for tests against boxes.
struct Sweep {
    vec3 origin;
    float radius;
    vec3 rate;
    float unused;
};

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

Sweep sweep_of(Leg leg) {
    vec3 path = leg.end - leg.start;
    return Sweep(leg.start, leg.radius, vec3(signed_reciprocal(path.x), signed_reciprocal(path.y), signed_reciprocal(path.z)), 0.0);
}

// Rounding cannot make it miss a box that holds one that it meets, so any tree finds the same leaves.
bool sweep_meets(Sweep sweep, vec3 low, vec3 high) {
    vec3 at_low = (low - (sweep.origin + vec3(sweep.radius))) * sweep.rate;
    vec3 at_high = (high - (sweep.origin - vec3(sweep.radius))) * sweep.rate;
    float first = 0.0;
    float last = 1.0;
    for (int axis = 0; axis < 3; axis++) {
        first = greater(first, sweep.rate[axis] > 0.0 ? at_low[axis] : at_high[axis]);
        last = lesser(last, sweep.rate[axis] > 0.0 ? at_high[axis] : at_low[axis]);
    }
    return first <= last;
}

Impact no_impact() { return Impact(vec3(0.0), HUGE, vec3(0.0), NONE, vec3(0.0), 0.0); }

vec3 into_frame(Placed placed, vec3 point) { return unrotate(placed.rotation, point - placed.position); }
vec3 out_of_frame(Placed placed, vec3 point) { return placed.position + rotate(placed.rotation, point); }

// Keeps the earliest impact, and among equals that with the lowest slot. The path is advanced to the
// plane that touches the shape at its nearest point, which never steps through a convex shape.
void try_impact(inout Impact best, Leg leg, uint slot, Placed start, Placed end) {
    vec3 point = into_frame(start, leg.start);
    point += (into_frame(end, leg.start) - point) * leg.time;
    vec3 goal = into_frame(end, leg.end);
    float time = leg.time;
    vec4 nearest = vec4(0.0);
    for (int advance = 0; advance < PARTICLE_ADVANCES; advance++) {
        nearest = nearest_surface(start, point);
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
