// Choosing the walls of a particle, or of a soft body's node: the planes through which it meets colliders for a
// substep. While `wants_wall`, a backend offers each collider that its BVHs find in `wall_aabb`, in any order, and then
// takes the nearest surface which adds to the walls so far.
//
// A surface whose nearest point lies in a wall's plane is the same floor beyond a seam, and adds nothing. One that lies
// behind a wall, or is nearly parallel to it, adds no pressure, and is taken only if the particle is about to meet it.

#include "shared/body/body.glsl"
#include "shared/constants.glsl"
#include "shared/coupling/proxy.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/particles/collision.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/mesh.glsl"
#include "shared/tables/scene.glsl"
#include "shared/tables/step.glsl"

// A particle that looks for walls.
struct WallProbe {
    vec3 position;
    float spacing;
    vec3 velocity;
    // The seconds that it looks ahead.
    float span;
    // In metres.
    float reach;
    float threat;
    float unused_0;
    float unused_1;
};

// A part of a collider, or with the collider NONE a side of the system's bounds.
struct WallCandidate {
    vec3 point;
    // HUGE for no candidate.
    float distance;
    vec3 normal;
    float weight;
    uint collider;
    uint part;
    // Its body, if that is awake, or NONE.
    uint body;
    uint unused;
};

struct WallSearch {
    // The planes of the walls so far: each one's normal, and the particle's distance from it.
    vec4 planes[MAX_WALLS];
    WallCandidate best;
    uint walls;
    // How many candidates this round has had. After a round with fewer than two, there are no more.
    uint candidates;
    uint unused_0;
    uint unused_1;
};

vec3 probe_travel(WallProbe probe, vec3 velocity) {
    return shortened(velocity * probe.span, MAX_WALL_TRAVEL * probe.spacing);
}

SweptAabb wall_aabb(WallProbe probe) {
    return swept_aabb(probe.position, vec3(probe.reach), probe_travel(probe, probe.velocity));
}

WallCandidate no_wall() { return WallCandidate(vec3(0.0), HUGE, vec3(0.0), 0.0, NONE, NONE, NONE, 0u); }

WallSearch begin_wall_search() {
    WallSearch search;
    search.best = no_wall();
    search.candidates = NONE;
    return search;
}

// Starts a round, if another wall may be found.
bool wants_wall(inout WallSearch search) {
    bool goes_on = search.candidates > 1u && search.walls < MAX_WALLS;
    search.best = no_wall();
    search.candidates = 0u;
    return goes_on;
}

float height_above(vec4 plane, WallProbe probe, vec3 point) {
    return dot3(point - probe.position, plane.xyz) + plane.w;
}

// Whether a candidate lies in the plane of any wall so far. The floor does not count as lying in the bottom of a crate
// that stands on it, since it faces the other way.
bool lies_in_wall(WallSearch search, WallProbe probe, WallCandidate candidate) {
    bool lies = false;
    for (uint wall = 0u; wall < search.walls; wall++) {
        vec4 plane = search.planes[wall];
        bool is_level = abs(height_above(plane, probe, candidate.point)) <= WALL_FLATNESS * probe.spacing;
        lies = lies || (is_level && dot3(plane.xyz, candidate.normal) > OPPOSED_WALLS);
    }
    return lies;
}

// A travel as the walls so far would turn it.
vec3 turned_travel(WallSearch search, vec3 travel) {
    vec3 turned = travel;
    for (uint wall = 0u; wall < search.walls; wall++) {
        vec4 plane = search.planes[wall];
        turned -= plane.xyz * exact_min(dot3(turned, plane.xyz) + exact_max(plane.w, 0.0), 0.0);
    }
    return turned;
}

// Keeps a candidate if it counts and is the nearest so far, and returns whether it counts. `travel` is the particle's,
// relative to it.
bool offer_wall(inout WallSearch search, WallProbe probe, WallCandidate offered, vec3 travel) {
    WallCandidate candidate = offered;
    bool is_known = false;
    for (uint wall = 0u; wall < search.walls; wall++) {
        float cosine = dot3(search.planes[wall].xyz, candidate.normal);
        float height = height_above(search.planes[wall], probe, candidate.point);
        bool is_hidden = cosine > PARALLEL_WALLS || height < 0.0;
        candidate.weight = is_hidden ? 0.0 : exact_min(candidate.weight, 1.0 - cosine);
        is_known = is_known || (cosine > 0.999 && abs(height) <= WALL_FLATNESS * probe.spacing);
    }
    float approach = exact_min(dot3(travel, candidate.normal), dot3(turned_travel(search, travel), candidate.normal));
    float nearest = candidate.distance + exact_min(approach, 0.0);
    bool counts = !is_known;
    if (counts && !(candidate.weight > 0.0 && nearest < probe.reach)) {
        counts = nearest < probe.threat + WALL_SCATTER * length3(travel);
    }
    WallCandidate best = search.best;
    bool is_earlier = candidate.collider < best.collider
        || (candidate.collider == best.collider && candidate.part < best.part);
    if (counts && (candidate.distance < best.distance || (candidate.distance == best.distance && is_earlier))) {
        search.best = candidate;
    }
    search.candidates += counts ? 1u : 0u;
    return counts;
}

// `nearest` is as `nearest_part` gives it.
WallCandidate candidate_at(WallProbe probe, WorldCollider collider, vec4 nearest, uint slot, uint part, uint body) {
    vec3 normal = flush_to_zero3(rotate(collider.rotation, -nearest.xyz), TINY);
    float distance = flush_to_zero(nearest.w, TINY);
    return WallCandidate(probe.position - normal * distance, distance, normal, 1.0, slot, part, body, 0u);
}

// The plane of a triangle that meets the first wall in a crease and rises from it. A fast particle could pass it before
// its face is the nearest part. Otherwise the distance is HUGE. `local` is the particle in the mesh's frame.
vec4 rising_face(WallSearch search, WallProbe probe, WorldCollider mesh, uint triangle, vec3 local) {
    Axes corners = triangle_of(mesh.shape, triangle).corners;
    vec3 heights = onto_axes(
        Axes(corners.x - local, corners.y - local, corners.z - local), unrotate(mesh.rotation, search.planes[0].xyz));
    vec3 front = triangle_normal(corners);
    float height = dot3(front, local - corners.x);
    float flatness = WALL_FLATNESS * probe.spacing;
    bool is_met = max_component(heights) + search.planes[0].w > flatness && abs(height) > flatness;
    return vec4(front * -sign_of(height), is_met ? abs(height) : HUGE);
}

// Offers a collider's shape, or its mesh's triangles near the particle. `body` is as in WallCandidate, and `velocity`
// is that of the collider at the particle.
void try_parts(inout WallSearch search, WallProbe probe, WorldCollider collider, uint slot, uint body, vec3 velocity) {
    vec3 travel = probe_travel(probe, probe.velocity - velocity);
    vec3 local = into_frame(collider, probe.position);
    bool is_mesh = shape_of(collider.shape) == SHAPE_MESH;
    SweptAabb swept = SweptAabb(local, local, local);
    if (is_mesh) {
        vec3 turned = turned_travel(search, travel);
        vec3 spread = abs(unrotate(collider.rotation, turned - travel));
        swept = swept_aabb(local, vec3(probe.reach) + spread, unrotate(collider.rotation, turned));
    }
    uint count = is_mesh ? triangle_count(collider.shape) : 1u;
    uint budget = PARTICLE_MESH_NODES;
    for (uint part = 0u; is_mesh ? find_triangle(swept, collider.shape, part, count, budget) : part < count; part++) {
        WallCandidate candidate = candidate_at(probe, collider, nearest_part(collider, part, local), slot, part, body);
        bool is_seam = lies_in_wall(search, probe, candidate);
        // Beyond its triangle a plane is no surface, so it must not stop a particle that is too slow to get there.
        if (is_seam && is_mesh && candidate.distance < (1.0 + WALL_SCATTER) * length3(travel)) {
            vec4 face = rising_face(search, probe, collider, part, local);
            is_seam = face.w == HUGE;
            candidate = candidate_at(probe, collider, vec4(face.xyz, is_seam ? 0.0 : face.w), slot, part, body);
            candidate.weight = 0.0;
        }
        if (!is_seam && offer_wall(search, probe, candidate, travel) && is_mesh && candidate.distance < probe.reach) {
            // Only nearer triangles matter in this round, however fine the mesh is. The others wait for the next.
            swept = SweptAabb(local, vec3(1.001 * candidate.distance), vec3(1.0 / TINY));
            search.candidates += 1u;
        }
    }
}

bool has_found_wall(WallSearch search) { return search.best.distance < HUGE; }

// Ends a round that `has_found_wall`. `distance` is that of the probe's position from the wall's plane.
void keep_wall(inout WallSearch search, float distance) {
    search.planes[search.walls] = vec4(search.best.normal, distance);
    search.walls += 1u;
}

// A collider where its body's proxy has it. Its position, like the probe's, is counted from an origin.
struct ProxyCollider {
    WorldCollider collider;
    // At the probe's position.
    vec3 velocity;
    // As in WallCandidate.
    uint body;
};

ProxyCollider proxy_collider(uint slot, WallProbe probe, vec3 origin) {
    WorldCollider collider = world_colliders[slot];
    collider.position -= origin;
    uint body = is_awake(poses[collider.body]) ? collider.body : NONE;
    vec3 velocity = vec3(0.0);
    if (body != NONE) {
        collider = advanced(collider, proxies[body].travelled.linear, proxies[body].travelled.angular);
        velocity = at_arm(proxies[body].velocity, probe.position - (proxies[body].center - origin));
    }
    return ProxyCollider(collider, velocity, body);
}
