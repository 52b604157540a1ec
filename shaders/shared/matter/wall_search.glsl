// The walls of a particle of a liquid, or of a grain: colliders, and the sides of its system's bounds.

#include "shared/coupling/wall_search.glsl"
#include "shared/matter/matter.glsl"
#include "shared/matter/wall.glsl"
#include "shared/particles/particle.glsl"

WallProbe wall_probe_of(MatterPoint point, Substance own, float span) {
    float reach = is_grain(point) ? GRAIN_WALL_REACH : LIQUID_WALL_REACH;
    float threat = is_grain(point) ? GRAIN_WALL_THREAT : LIQUID_WALL_THREAT;
    return WallProbe(
        point.position, own.spacing, point.velocity, span, reach * own.spacing, threat * own.spacing, 0.0, 0.0);
}

// Offers a collider, where its body's proxy has it. Sensors stop nothing.
void try_collider_wall(inout WallSearch search, WallProbe probe, uint slot) {
    if (has_bits(collider_filters[slot].flags, COLLIDER_SENSOR)) {
        return;
    }
    ProxyCollider found = proxy_collider(slot, probe, vec3(0.0));
    try_parts(search, probe, found.collider, slot, found.body, found.velocity);
}

// `corner` is one of the side's.
void try_side(inout WallSearch search, WallProbe probe, uint side, vec3 normal, vec3 corner, vec3 travel) {
    float distance = dot3(probe.position - corner, normal);
    vec3 point = probe.position * (vec3(1.0) - abs(normal)) + corner * abs(normal);
    offer_wall(search, probe, WallCandidate(point, distance, normal, 1.0, NONE, side, NONE, 0u), travel);
}

// Offers the sides of a system's bounds.
void try_bounds(inout WallSearch search, WallProbe probe, ParticleSystem system) {
    vec3 travel = probe_travel(probe, probe.velocity);
    vec3 reach = vec3(probe.reach) + abs(travel);
    vec3 below = probe.position - system.low;
    vec3 above = system.high - probe.position;
    for (int axis = 0; axis < 3; axis++) {
        vec3 normal = vec3(0.0);
        normal[axis] = 1.0;
        if (below[axis] < reach[axis]) {
            try_side(search, probe, 2u * uint(axis), normal, system.low, travel);
        }
        if (above[axis] < reach[axis]) {
            try_side(search, probe, 2u * uint(axis) + 1u, vec3(0.0) - normal, system.high, travel);
        }
    }
}

// Ends a round that `has_found_wall`, and returns that wall.
MatterWall take_found_wall(inout WallSearch search, float mass, float friction) {
    WallCandidate found = search.best;
    keep_wall(search, found.distance);
    float response = 0.0;
    if (found.body != NONE) {
        InverseMasses inverse_masses = proxies[found.body].inverse_masses;
        vec3 arm = found.point - proxies[found.body].center;
        vec3 across = perpendicular(found.normal);
        response = max_component(vec3(
            response_along(inverse_masses, arm, found.normal), response_along(inverse_masses, arm, across),
            response_along(inverse_masses, arm, cross3(found.normal, across))));
    }
    float mixed = found.collider == NONE ? 0.0 : exact_sqrt(friction * colliders[found.collider].friction);
    return MatterWall(
        found.point, found.weight, found.normal, clamped(flush_to_zero(mass * response, TINY * TINY), 0.0, 1e12),
        found.body, mixed, hash(found.collider) + found.part, 0u);
}

// A collider's body, if it is dynamic and asleep, and the particle may touch it in the probe's time. Otherwise NONE.
uint sleeper_touched_by(WallProbe probe, uint slot) {
    WorldCollider collider = world_colliders[slot];
    if (!is_sleeping_dynamic(poses[collider.body]) || has_bits(collider_filters[slot].flags, COLLIDER_SENSOR)) {
        return NONE;
    }
    WallSearch search = begin_wall_search();
    try_parts(search, probe, collider, slot, NONE, vec3(0.0));
    return has_found_wall(search) ? collider.body : NONE;
}
