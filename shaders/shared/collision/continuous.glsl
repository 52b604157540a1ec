// Continuous collision detection (CCD), in two parts. Before the solver, a fast pair gets a time of impact, and a
// speculative contact from its poses at that time. That cannot foresee what the solver then does, so afterwards a ray
// is cast along the path of each fast collider's centre, and a body that would still tunnel into something that stands
// still is stopped short of it.

#include "shared/body/body.glsl"
#include "shared/collision/contact.glsl"
#include "shared/collision/time_of_impact.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/mesh.glsl"
#include "shared/shape/ray.glsl"

// A pair's time of impact in TOI_UNITS. NO_TOI leaves the pair to the discrete narrow phase, and NEAR_MISS keeps it
// from having any contact. `axis` is the pair's field of that name.
uint toi_between(WorldCollider a, Trajectory trajectory_a, WorldCollider b, Trajectory trajectory_b, uint axis) {
    if (is_whole_mesh(b, axis)
        || !is_fast_motion(
            trajectory_a.travel - trajectory_b.travel, trajectory_a.swing + trajectory_b.swing,
            trajectory_a.core_radius)) {
        return NO_TOI;
    }
    uint triangle = shape_of(b.shape) == SHAPE_MESH ? axis : 0u;
    float depth = exact_min(GRAZE_DEPTH, 0.25 * trajectory_a.core_radius);
    TimeOfImpact impact = time_of_impact(a, trajectory_a, b, trajectory_b, triangle, depth);
    if (impact.outcome == TOI_HIT) {
        return min_word(uint(impact.time * TOI_UNITS), NEAR_MISS - 1u);
    }
    return impact.outcome == TOI_MISSED ? NEAR_MISS : NO_TOI;
}

// A collider's centre in world space.
vec3 center_of(Collider collider, Pose pose) { return pose.position + rotate(pose.rotation, collider.offset); }

// Whether a collider's centre has moved fast on its way to `end`.
bool has_moved_fast(WorldCollider start, vec3 end, float core_radius) {
    return is_fast_motion(end - start.position, 0.0, core_radius);
}

// Whether a collider needs the ray cast against tunnelling, once its body's step is known.
bool may_tunnel(WorldCollider start, vec3 end, ColliderFilter filtering, Pose pose) {
    return is_awake_dynamic(pose) && start.shape != SHAPE_NONE && !has_bits(filtering.flags, COLLIDER_SENSOR)
        && has_moved_fast(start, end, filtering.core_radius);
}

// The ray along the path of a collider's centre.
Ray path_of(WorldCollider start, vec3 end, ColliderFilter filtering) {
    vec3 travel = end - start.position;
    return Ray(
        start.position, length3(travel), unit_or_zero(travel), start.body,
        filtering.memberships, filtering.partners, 0u, 0u);
}

// Whether a collider is neither a solid one of a dynamic body nor moves in this step.
bool stands_still(Aabb aabb, Trajectory trajectory) {
    return aabb.kind != BODY_DYNAMIC && max_component(abs(trajectory.travel) + abs(trajectory.turn)) == 0.0;
}

// The fractions of its translation and of its rotation that a body may keep, for the collider's centre to stay a core
// radius clear of what the path hit. Rotation does not move a collider that is at the body's centre of mass.
vec2 stopping_fractions(WorldCollider start, Ray path, RayHit hit, float core_radius) {
    float cosine = exact_max(-dot3(hit.normal, path.direction), 1e-3);
    float setback = exact_min(core_radius * reciprocal(cosine), hit.distance);
    float time = hit.collider == NONE
        ? 1.0
        : exact_min(abs(flush_to_zero((hit.distance - setback) * reciprocal(path.reach), TINY)), 1.0);
    return vec2(time, squared_length(start.arm) > 0.25 * core_radius * core_radius ? time : 1.0);
}

// Moves a body back to the fractions of its step that `stopping_fractions` gave. It keeps its linear velocity, for the
// next step's contact to deal with. A rotation that is cut short loses half its angular velocity, or it could be cut
// short for ever.
void stop_body(Pose start, inout Pose end, inout Velocity velocity, Properties properties, vec2 fractions) {
    vec3 center = center_of_mass(start, properties);
    center += (center_of_mass(end, properties) - center) * fractions.x;
    if (fractions.y < 1.0) {
        vec4 nearer_end = end.rotation * sign_of(dot4(start.rotation, end.rotation));
        vec4 rotation = start.rotation + (nearer_end - start.rotation) * fractions.y;
        end.rotation = flush_to_zero4(rotation * exact_inverse_sqrt(dot4(rotation, rotation)), TINY);
        velocity.angular = flush_to_zero3(0.5 * velocity.angular, TINY);
    }
    vec3 position = center - rotate(end.rotation, properties.local_center);
    end.position = clamped3(flush_to_zero3(position, TINY), MAX_COORDINATE);
}
