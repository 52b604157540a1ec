// A particle's continuous collision with colliders. Each collider is tested in its own frame, as it moves from its pose
// at the start of the step to that at the end.

#include "shared/collision/convexes.glsl"
#include "shared/collision/separation.glsl"
#include "shared/collision/spheres.glsl"
#include "shared/collision/triangle_edges.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/particles/particle.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/convex.glsl"
#include "shared/shape/mesh.glsl"
#include "shared/step/step.glsl"

struct Impact {
    // The particle's position at the impact, clear of the surface.
    vec3 position;
    // The time of impact, as a share of the step; HUGE if the particle hits nothing.
    float time;
    vec3 normal;
    uint collider;
    vec3 surface_velocity;
    float unused;
};

// The straight path from where a particle is at `time`, a share of the step, to where it would end the step.
struct Leg {
    vec3 start;
    float time;
    vec3 end;
    float radius;
    // Metres that the particle may sink in without an impact.
    float slop;
    float inverse_dt;
    float unused_0;
    float unused_1;
};

Leg leg_of(Step tick, ParticleSystem system, Particle particle, float time, int impacts) {
    float radius = contact_radius(system, particle.radius);
    // After an impact the particle slides along the surface, and rounding must not make that another impact.
    float slop = impacts == 0 ? 0.0 : exact_min(0.25 * radius, PARTICLE_SLOP);
    vec3 end = particle.position + particle.velocity * span_after(tick.dt, time);
    return Leg(particle.position, time, end, radius, slop, reciprocal(tick.dt), 0.0, 0.0);
}

SweptAabb leg_aabb(Leg leg) { return swept_aabb(leg.start, vec3(leg.radius), leg.end - leg.start); }

Impact no_impact() { return Impact(vec3(0.0), HUGE, vec3(0.0), NONE, vec3(0.0), 0.0); }

vec3 into_frame(WorldCollider collider, vec3 point) { return unrotate(collider.rotation, point - collider.position); }
vec3 out_of_frame(WorldCollider collider, vec3 point) { return collider.position + rotate(collider.rotation, point); }

// In the collider's frame: the direction from a point into a shape, or into one triangle of a mesh, by the shortest
// way, and in `w` the signed distance. A hull's edges are taken to stay sharp around a particle.
vec4 nearest_part(WorldCollider collider, uint triangle, vec3 point) {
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
    vec3 toward = from_axes(around, triangle_barycentrics(around));
    bool is_over_face = lies_over(corners, front, point) || squared_length(toward) < TINY;
    return is_over_face ? vec4(front * -sign_of(height), abs(height)) : vec4(unit_or_zero(toward), length3(toward));
}

// Finds the time of impact with one convex part, on the path from `from` to `goal` in the collider's frame. `best`
// keeps the earliest impact, and among equals that with the lowest slot.
//
// This is conservative advancement: the particle moves on to the plane that touches the shape at its nearest point,
// which never steps through a convex shape.
void try_part(
    inout Impact best, Leg leg, uint slot, uint triangle, WorldCollider start, WorldCollider end, vec3 from, vec3 goal
) {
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
    time = exact_min(flush_to_zero(time, TINY), 1.0);
    if (time < best.time || (time == best.time && slot < best.collider)) {
        point += nearest.xyz * nearest.w;
        vec3 first = out_of_frame(start, point);
        vec3 travel = out_of_frame(end, point) - first;
        vec3 normal = rotate(start.rotation, nearest.xyz);
        normal += (rotate(end.rotation, nearest.xyz) - normal) * time;
        vec3 outward = normal * -exact_inverse_sqrt(dot3(normal, normal));
        best = Impact(first + travel * time, time, outward, slot, travel * leg.inverse_dt, 0.0);
    }
}

// A leg's start, in the frame of a collider that moves from `start` to `end`.
vec3 start_in_frame(Leg leg, WorldCollider start, WorldCollider end) {
    vec3 from = into_frame(start, leg.start);
    return from + (into_frame(end, leg.start) - from) * leg.time;
}

// Tests a leg against a collider that moves from `start` to `end`: its one shape, or its mesh's triangles on the way.
void try_impact(inout Impact best, Leg leg, uint slot, WorldCollider start, WorldCollider end) {
    vec3 from = start_in_frame(leg, start, end);
    vec3 goal = into_frame(end, leg.end);
    bool is_mesh = shape_of(start.shape) == SHAPE_MESH;
    SweptAabb swept = is_mesh ? swept_aabb(from, vec3(leg.radius), goal - from) : SweptAabb(from, from, from);
    uint count = is_mesh ? triangle_count(start.shape) : 1u;
    uint budget = PARTICLE_MESH_NODES;
    for (uint part = 0u; is_mesh ? find_triangle(swept, start.shape, part, count, budget) : part < count; part++) {
        try_part(best, leg, slot, part, start, end, from, goal);
    }
}

// Moves a particle to its impact, and applies restitution and Coulomb friction. `earlier_velocity` is that with which
// it entered the step, or left its last impact.
void resolve_impact(
    Impact impact, ParticleSystem system, Collider collider, inout Particle particle, vec3 earlier_velocity
) {
    vec3 relative = particle.velocity - impact.surface_velocity;
    float approach_speed = -dot3(relative, impact.normal);
    if (approach_speed > 0.0) {
        float restitution = exact_max(system.restitution, collider.restitution);
        float earlier_speed = dot3(impact.surface_velocity - earlier_velocity, impact.normal);
        float change = approach_speed + restitution * bouncing_speed(approach_speed, earlier_speed);
        vec3 slip = flattened(relative, impact.normal);
        vec3 friction_change = shortened(slip, exact_sqrt(system.friction * collider.friction) * change);
        particle.velocity = shortened(particle.velocity + impact.normal * change - friction_change, MAX_SPEED);
    }
    particle.position = flush_to_zero3(impact.position, TINY);
    particle.life = has_bits(system.flags, PARTICLES_DIE_ON_IMPACT) ? 0.0 : particle.life;
    lay_flat(particle, impact.normal);
}
