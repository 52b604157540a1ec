// Choosing the contacts of a soft body's nodes and faces for a substep, as walls; see
// `shared/coupling/wall_search.glsl`.
//
// A plane for each node leaves corners and edges of colliders free to pass between them. So a face searches too: first
// its inside, for a corner, and then, if anything is near that is not flat, each side that is its own. A sphere has one
// nearest point on the whole face, and needs no more.

#include "shared/collision/gjk.glsl"
#include "shared/constants.glsl"
#include "shared/coupling/wall_search.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/triangle.glsl"
#include "shared/soft/contact.glsl"
#include "shared/soft/soft_body.glsl"

const uint FACE_INSIDE = 3u;

// A node or a face that looks for colliders. Its positions are counted from its body's origin.
struct SoftProbe {
    // For a face, its centroid.
    WallProbe middle;
    // From there.
    Axes corners;
    // How far the farthest is.
    float extent;
    // For a face, the side that searches, from that corner to the next; or FACE_INSIDE.
    uint side;
};

// The bodies that a node or a face passes through, or NONE.
struct Exemptions {
    uvec3 attached;
    // Those that a rope hangs from, if it is inside them.
    uvec2 holders;
};

SoftProbe node_probe(SoftMotion motion, float radius, float span) {
    float reach = radius + SOFT_CONTACT_MARGIN;
    SoftProbe probe;
    probe.middle = WallProbe(motion.place.xyz, SOFT_PROBE_SPACING, motion.velocity, span, reach, reach, 0.0, 0.0);
    return probe;
}

float longest_axis(Axes axes) {
    return 1.01 * rough_sqrt(
        max_component(vec3(squared_length(axes.x), squared_length(axes.y), squared_length(axes.z))));
}

SoftProbe face_probe(SoftMotion a, SoftMotion b, SoftMotion c, float radius, float span) {
    SoftMotion middle = a;
    middle.place += ((b.place - a.place) + (c.place - a.place)) * (1.0 / 3.0);
    middle.velocity = (a.velocity + b.velocity + c.velocity) * (1.0 / 3.0);
    Axes corners = Axes((a.place - middle.place).xyz, (b.place - middle.place).xyz, (c.place - middle.place).xyz);
    Axes spread = Axes(a.velocity - middle.velocity, b.velocity - middle.velocity, c.velocity - middle.velocity);
    float extent = longest_axis(corners);
    SoftProbe probe = node_probe(middle, radius + exact_min(longest_axis(spread) * span, extent), span);
    probe.corners = corners;
    probe.extent = extent;
    probe.side = FACE_INSIDE;
    return probe;
}

// The probe as a ball in world space, whose `wall_aabb` a backend searches.
WallProbe world_probe(SoftProbe probe, vec3 origin) {
    WallProbe ball = probe.middle;
    ball.position += origin;
    ball.reach += probe.extent + 2e-7 * max_component(abs(origin));
    return ball;
}

uint attached_body(uint node) { return is_attached(soft_holds[node]) ? soft_holds[node].body : NONE; }

// `nodes` count from the body's first.
Exemptions exemptions_of(SoftLayout body, uvec3 nodes) {
    Exemptions exemptions = Exemptions(uvec3(NONE), uvec2(NONE));
    if (has_bits(body.traits, TRAIT_ATTACHED)) {
        for (int i = 0; i < 3; i++) {
            exemptions.attached[i] = attached_body(body.nodes.first + nodes[i]);
        }
        uvec2 holders = soft_tethers[body.nodes.first + nodes.x].holders;
        for (int i = 0; i < 2; i++) {
            exemptions.holders[i] = holders[i] != 0u ? attached_body(body.nodes.first + holders[i] - 1u) : NONE;
        }
    }
    return exemptions;
}

bool meets_collider(SoftMaterial material, ColliderFilter collider) {
    return groups_collide(ColliderFilter(material.memberships, material.partners, 0u, 0.0), collider)
        && !has_bits(collider.flags, COLLIDER_SENSOR);
}

bool is_exempt(Exemptions exemptions, SoftProbe probe, WorldCollider collider) {
    uvec3 attached = exemptions.attached;
    bool passes = attached.x == collider.body || attached.y == collider.body || attached.z == collider.body;
    if (exemptions.holders.x == collider.body || exemptions.holders.y == collider.body) {
        for (int end = 0; end < 2 && shape_of(collider.shape) != SHAPE_MESH; end++) {
            vec3 point = probe.middle.position + (end == 0 ? probe.corners.x : probe.corners.y);
            passes = passes || nearest_part(collider, 0u, into_frame(collider, point)).w < 0.0;
        }
    }
    return passes;
}

Convex core_of_part(WorldCollider collider, uint part, vec3 local) {
    Convex core = Convex(-local, axes_of(no_rotation()), collider.half_extents, 0.0, collider.shape);
    if (shape_of(collider.shape) == SHAPE_MESH) {
        Axes other = triangle_of(collider.shape, part).corners;
        core.axes = Axes(other.x - local, other.y - local, other.z - local);
        core.center = (core.axes.x + core.axes.y + core.axes.z) * (1.0 / 3.0);
    }
    return core;
}

// The separation of a face from a part's core, by GJK, with both counted from `local` in the collider's axes. A face
// that has sunk in is lifted out along `guess`, and then along the normal which that gives.
Separation face_separation(Axes corners, float extent, WorldCollider collider, uint part, vec3 local, vec3 guess) {
    Convex face = Convex(vec3(0.0), corners, vec3(0.0), 0.0, SHAPE_MESH);
    Convex core = core_of_part(collider, part, local);
    bool is_mesh = shape_of(collider.shape) == SHAPE_MESH;
    Separation found = Separation(guess, -HUGE, vec3(0.0));
    bool is_done = false;
    for (int attempt = 0; attempt <= LIFTS && !is_done; attempt++) {
        vec3 start = attempt < 2 ? guess : found.normal;
        GjkSearch search =
            gjk(face, core, start, extent, vec2(TOUCHING_CORES * extent, HUGE), attempt == 0 ? HUGE : -HUGE);
        found = search.best;
        found.gap -= search.lift * dot3(start, found.normal);
        is_done = attempt == 0 && (search.is_apart != 0u || is_mesh);
        found.gap = is_mesh && search.is_apart == 0u ? HUGE : found.gap;
    }
    return found;
}

Separation no_separation() { return Separation(vec3(0.0), HUGE, vec3(0.0)); }

bool are_parallel(vec4 one, vec4 other) { return dot3(one.xyz, other.xyz) > 0.99999; }

// Whether a ball lies over one side of a cuboid, within its edges, even if it is `margin` away from `local`.
bool lies_over_side(WorldCollider collider, vec3 local, float radius, float margin) {
    vec3 room = collider.half_extents - abs(local);
    float middle = exact_max(exact_min(room.x, room.y), exact_min(exact_max(room.x, room.y), room.z));
    return collider.shape == SHAPE_CUBOID && middle > radius + margin && min_component(room) < middle - 2.0 * margin;
}

// The corner of a part that pokes into a face, if it lies over it. Of corners that are level, it takes the nearest.
Separation corner_on_face(Axes corners, float extent, WorldCollider collider, uint part, vec3 local, vec3 toward) {
    Convex core = core_of_part(collider, part, local);
    vec3 front = triangle_normal(corners);
    vec3 normal = front * sign_of(dot3(front, toward));
    vec3 corner = support(core, -unit_or_zero(normal + unit_or_zero(flattened(core.center, normal)) * CORNER_BIAS));
    float height = dot3(corner, normal);
    // A triangle has no inside, so nothing says which way a face that crosses it should go.
    bool is_met =
        lies_over(corners, front, corner) && height > (shape_of(collider.shape) == SHAPE_MESH ? 0.0 : -0.5 * extent);
    return Separation(normal, is_met ? height - collider.radius : HUGE, corner - normal * height);
}

// The point of an edge that is nearest to a part. If that is an end, the edge may still lie along the surface to where
// that falls away, and be about to touch there. So it is tilted down, and keeps the end's plane.
Separation nearest_of_edge(vec3 from, vec3 to, WorldCollider collider, uint part, vec3 local) {
    vec4 at_from = nearest_part(collider, part, local + from);
    vec4 at_to = nearest_part(collider, part, local + to);
    bool starts_nearer = at_from.w <= at_to.w;
    vec4 at_end = starts_nearer ? at_from : at_to;
    vec3 end = starts_nearer ? from : to;
    vec3 edge = starts_nearer ? to - from : from - to;
    float length = length3(edge);
    float sinking = dot3(edge, at_end.xyz);
    if (are_parallel(at_from, at_to) || sinking < -EDGE_TILT * length) {
        return Separation(at_end.xyz, at_end.w, end);
    }
    bool is_level = sinking <= 1e-3 * length;
    vec3 searched = is_level ? edge + at_end.xyz * (EDGE_TILT * length) : edge;
    Separation found =
        face_separation(Axes(end, end + searched, end + searched), length, collider, part, local, at_end.xyz);
    float along = segment_barycentrics(end - found.witness, (end + searched) - found.witness).y;
    found.witness = end + edge * along;
    found.gap -= collider.radius;
    return is_level ? Separation(at_end.xyz, at_end.w - sinking * along, found.witness) : found;
}

// Where a face's inside, or its side, meets a part. The gap is HUGE if that is nowhere within the `horizon`.
Separation nearest_of_face(
    inout bool needs_sides, SoftProbe probe, Axes corners, WorldCollider collider, uint part, vec3 local, float horizon
) {
    bool is_segment = squared_length(probe.corners.y - probe.corners.z) == 0.0;
    if (lies_over_side(collider, local, probe.extent, 0.0)) {
        return no_separation();
    }
    // A part is convex, so it lies beyond the plane that touches it nearest to the centroid.
    vec4 nearest = nearest_part(collider, part, local);
    if (nearest.w - max_component(onto_axes(corners, nearest.xyz)) > horizon) {
        return no_separation();
    }
    if (is_sphere(collider)) {
        vec3 point =
            from_axes(corners, triangle_barycentrics(Axes(corners.x + local, corners.y + local, corners.z + local)));
        vec4 found = nearest_surface(collider, local + point);
        return probe.side == FACE_INSIDE ? Separation(found.xyz, found.w, point) : no_separation();
    }
    if (probe.side != FACE_INSIDE) {
        vec3 from = probe.side == 0u ? corners.x : probe.side == 1u ? corners.y : corners.z;
        vec3 to = probe.side == 0u ? corners.y : probe.side == 1u ? corners.z : corners.x;
        return nearest_of_edge(from, to, collider, part, local);
    }
    bool is_flat = are_parallel(nearest, nearest_part(collider, part, local + corners.x))
        && are_parallel(nearest, nearest_part(collider, part, local + corners.y))
        && are_parallel(nearest, nearest_part(collider, part, local + corners.z));
    needs_sides = needs_sides || !is_flat;
    return is_flat || is_segment
        ? no_separation()
        : corner_on_face(corners, probe.extent, collider, part, local, nearest.xyz);
}

void try_face_parts(inout WallSearch search, inout bool needs_sides, SoftProbe probe, ProxyCollider found, uint slot) {
    WorldCollider collider = found.collider;
    WallProbe middle = probe.middle;
    vec3 travel = probe_travel(middle, middle.velocity - found.velocity);
    vec3 local = into_frame(collider, middle.position);
    Axes corners = Axes(
        unrotate(collider.rotation, probe.corners.x), unrotate(collider.rotation, probe.corners.y),
        unrotate(collider.rotation, probe.corners.z));
    float horizon = middle.reach + (1.0 + WALL_SCATTER) * rough_sqrt(squared_length(travel));
    bool is_mesh = shape_of(collider.shape) == SHAPE_MESH;
    SweptAabb swept = SweptAabb(local, local, local);
    if (is_mesh) {
        swept = swept_aabb(local, vec3(middle.reach + probe.extent), unrotate(collider.rotation, travel));
    }
    uint count = is_mesh ? triangle_count(collider.shape) : 1u;
    uint budget = FACE_MESH_NODES;
    for (uint part = 0u; is_mesh ? find_triangle(swept, collider.shape, part, count, budget) : part < count; part++) {
        if (!is_mesh || min_component(triangle_of(collider.shape, part).convexities) < BLUNT_EDGE) {
            Separation nearest = nearest_of_face(needs_sides, probe, corners, collider, part, local, horizon);
            if (nearest.gap <= horizon) {
                WallCandidate candidate =
                    candidate_at(middle, collider, vec4(nearest.normal, nearest.gap), slot, part, found.body);
                candidate.point += rotate(collider.rotation, nearest.witness);
                if (!lies_in_wall(search, middle, candidate)) {
                    offer_wall(search, middle, candidate, travel);
                }
            }
        }
    }
}

// Offers a collider to a node, or to a face, which has an extent.
void try_soft_collider(
    inout WallSearch search, inout bool needs_sides, SoftProbe probe, Exemptions exemptions, SoftMaterial material,
    vec3 origin, uint slot
) {
    if (!meets_collider(material, collider_filters[slot])) {
        return;
    }
    ProxyCollider found = proxy_collider(slot, probe.middle, origin);
    if (is_exempt(exemptions, probe, found.collider)) {
        return;
    }
    if (probe.extent > 0.0) {
        try_face_parts(search, needs_sides, probe, found, slot);
    } else {
        try_parts(search, probe.middle, found.collider, slot, found.body, found.velocity);
    }
}

// Ends a round that `has_found_wall`, and returns that wall's contact. `inverse_masses` are those of the probe's
// corners.
SoftContact take_soft_contact(
    inout WallSearch search, SoftProbe probe, SoftMaterial material, vec3 origin, vec3 inverse_masses
) {
    WallCandidate found = search.best;
    vec3 offset = found.point - probe.middle.position;
    keep_wall(search, probe.extent > 0.0 ? -dot3(offset, found.normal) : found.distance);
    SoftContact contact;
    contact.normal = found.normal;
    contact.gap = found.distance - soft_radius(material);
    contact.body = found.body;
    contact.weights = vec3(1.0, 0.0, 0.0);
    contact.friction = exact_sqrt(material.friction * colliders[found.collider].friction);
    if (probe.extent > 0.0) {
        contact.gap += colliders[found.collider].shape == SHAPE_SPHERE ? SPHERE_SLACK * soft_radius(material) : 0.0;
        vec3 point = offset + found.normal * found.distance;
        Axes around = Axes(probe.corners.x - point, probe.corners.y - point, probe.corners.z - point);
        contact.weights = flush_to_zero3(triangle_barycentrics(around), 1e-4);
        vec3 weights = contact.weights;
        weights.y += squared_length(probe.corners.y - probe.corners.z) == 0.0 ? weights.z : 0.0;
        contact.strength = clamped((1.0 - max_component(weights)) * (1.0 / CORNER_FADE) - 0.01, 0.0, 1.0);
    }
    if (found.body != NONE) {
        InverseMasses of_body = proxies[found.body].inverse_masses;
        contact.arm = found.point - (proxies[found.body].center - origin);
        float across = flush_to_zero(response_along(of_body, contact.arm, found.normal), TINY * TINY);
        contact.responses = vec2(exact_max(across, 0.0), greatest_response(of_body, contact.arm));
        contact.give = give_against(dot3(contact.weights, inverse_masses), contact.responses.y);
    }
    return contact;
}

// Whether a probe cannot reach a sphere, a cuboid, a capsule or a cylinder, whose surface near it is no faster than
// `speed`. It only spares a search, and errs by more than any rounding.
bool is_clear_of(SoftProbe probe, WorldCollider collider, float speed) {
    vec3 local = into_frame(collider, probe.middle.position);
    float travel = (rough_sqrt(squared_length(probe.middle.velocity)) + speed) * probe.middle.span;
    float rounding = 1e-5 + 2e-6 * (max_component(abs(local)) + max_component(abs(probe.middle.position)));
    float reach = probe.middle.reach + probe.extent + (1.05 + WALL_SCATTER) * travel + rounding;
    return nearest_surface(collider, local).w > reach
        || (probe.extent > 0.0 && lies_over_side(collider, local, probe.extent, rounding));
}

// Whether a node looks for colliders.
bool has_own_contacts(SoftNode node, SoftHold hold) { return !is_frame(node) && !is_attached(hold); }
