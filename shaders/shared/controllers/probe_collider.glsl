// Which colliders a probe feels, what it finds of each, and which hit comes first.

#include "shared/constants.glsl"
#include "shared/controllers/probe.glsl"
#include "shared/controllers/probe_mesh.glsl"
#include "shared/controllers/probe_part.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/convex.glsl"
#include "shared/shape/mesh.glsl"
#include "shared/step/pairs.glsl"
#include "shared/tables/scene.glsl"
#include "shared/tables/step.glsl"

LocalProbe local_probe(Probe probe, WorldCollider target) {
    Axes frame = axes_of(target.rotation);
    Axes own = axes_of(compose(conjugate(target.rotation), probe.rotation));
    return LocalProbe(
        Convex(vec3(0.0), own, probe.half_extents, probe.radius, probe.shape), onto_axes(frame, probe.direction),
        onto_axes(frame, probe.up), onto_axes(frame, probe.center - target.position));
}

// A hit in a collider's axes, in the world's.
ProbeHit placed_hit(ProbeHit local_hit, WorldCollider target, uint slot) {
    ProbeHit hit = local_hit;
    if (hit.rank < HUGE) {
        Axes frame = axes_of(target.rotation);
        hit.point = from_axes(frame, hit.point);
        hit.normal = from_axes(frame, hit.normal);
        hit.collider = slot;
    }
    return hit;
}

// What a probe finds of one collider, which stands at `target`.
ProbeHit probe_collider(Probe probe, WorldCollider target, uint slot) {
    LocalProbe local = local_probe(probe, target);
    ProbeHit best = no_probe_hit();
    bool is_mesh = shape_of(target.shape) == SHAPE_MESH;
    MeshSearch search;
    Convex part = convex_part(probe, local, target);
    vec3 extents = target.half_extents + vec3(target.radius);
    bool has_part = !is_mesh && is_near_path(probe_path(probe, local, HUGE), MeshNode(-extents, extents));
    if (is_mesh) {
        search = MeshSearch(0u, triangle_count(target.shape), PROBE_MESH_NODES);
    }
    if (is_cast(probe) && is_mesh) {
        cast_at_faces(probe, local, target.shape, search, best);
    } else if (is_cast(probe) && target.shape == SHAPE_CUBOID && has_part) {
        has_part = !cast_at_box_face(probe, local, part, best);
    }
    while (has_part || search.index < search.end) {
        vec3 front = vec3(0.0);
        float start = 0.0;
        if (is_mesh && find_near_triangle(probe_path(probe, local, best.rank), target.shape, search)) {
            part.axes = corners_from(local, target.shape, search.index, front);
            has_part = needs_full_test(probe, local, best, part.axes, front, start);
            search.index += 1u;
        } else {
            search.end = 0u;
        }
        if (has_part) {
            probe_part(probe, local, part, front, start, search.index, best);
        }
        has_part = false;
    }
    return placed_hit(best, target, slot);
}

// A collider after this share of the step, if it coasts.
WorldCollider collider_ahead(uint slot, float share) {
    Trajectory trajectory = trajectories[slot];
    WorldCollider collider = world_colliders[slot];
    if (squared_length(trajectory.travel) + squared_length(trajectory.turn) > 0.0) {
        collider = collider_at(collider, trajectory, share);
    }
    return collider;
}

// Whether a probe feels a collider. Only a probe for ground feels one that is one-way; the solver stops the rest.
bool feels(Probe probe, uint slot, bool has_joints) {
    ColliderFilter filtering = collider_filters[slot];
    uint body = colliders[slot].body;
    ColliderFlags unfelt = COLLIDER_SENSOR | (is_cast(probe) ? 0u : COLLIDER_ONE_WAY);
    return body != probe.body && !has_bits(filtering.flags, unfelt)
        && groups_collide(filtering, ColliderFilter(probe.memberships, probe.partners, 0u, 0.0))
        && !(has_joints && are_kept_apart(uvec2(probe.body, body)));
}

// Whether one hit comes before another, each of its own collider.
bool outranks_hit(float rank, uint collider, float other_rank, uint other_collider) {
    return rank < other_rank || (rank == other_rank && collider < other_collider);
}

// Takes what a probe has found of a collider for `best`, if it comes first.
void take_hit(Probe probe, WorldCollider target, uint slot, ProbeHit hit, inout ProbeHit best) {
    bool holds = true;
    if (has_bits(collider_filters[slot].flags, COLLIDER_ONE_WAY)) {
        vec3 side = rotate(target.rotation, collider_materials[slot].one_way_normal);
        holds = dot3(hit.normal, side) >= ONE_WAY_CONE && hit.distance >= probe.one_way_from;
    }
    if (holds && outranks_hit(hit.rank, hit.collider, best.rank, best.collider)) {
        best = hit;
    }
}

void try_probe(Probe probe, WorldCollider target, uint slot, inout ProbeHit best) {
    take_hit(probe, target, slot, probe_collider(probe, target, slot), best);
}
