// Which colliders form a pair in this step, and which pairs of the last step survive.

#include "shared/body/body.glsl"
#include "shared/collision/contact.glsl"
#include "shared/collision/continuous.glsl"
#include "shared/collision/convexes.glsl"
#include "shared/collision/pair.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/mesh.glsl"
#include "shared/solver/joint.glsl"
#include "shared/tables/contacts.glsl"
#include "shared/tables/scene.glsl"
#include "shared/tables/step.glsl"

// Whether a joint keeps two bodies from colliding. Such a joint is in both their lists, so this walks the two
// in turn until the shorter ends.
bool are_kept_apart(uvec2 bodies) {
    uvec2 links = uvec2(body_properties[bodies.x].first_joint, body_properties[bodies.y].first_joint);
    bool found = false;
    while (links.x != 0u && links.y != 0u && !found) {
        uint slot = links.x - 1u;
        found = keeps_apart(joint_frames[slot], joint_settings[slot], joint_states[slot], bodies.y);
        links = uvec2(links.y, next_joint(joint_frames[slot], joint_settings[slot], bodies.x));
        bodies = bodies.yx;
    }
    return found;
}

// Whether neither their groups nor a joint keeps two colliders apart.
bool may_collide(uint a, uint b, bool has_joints) {
    return groups_collide(collider_filters[a], collider_filters[b])
        && !(has_joints && are_kept_apart(uvec2(colliders[a].body, colliders[b].body)));
}

// Whether two colliders' fat AABBs made a pair in the last step that still counts.
bool was_pair(uint a, uint b) {
    return !has_bits(aabb_changes[a] | aabb_changes[b], AABB_RESET) && is_pair(fat_aabbs[a], fat_aabbs[b]);
}

// The pair of two colliders whose fat AABBs have just begun to overlap.
Pair new_pair(uint one, uint other) {
    bool has_sensor = has_bits(next_fat_aabbs[one].kind | next_fat_aabbs[other].kind, PROXY_SENSOR);
    bool in_order = comes_first(world_colliders[one], one, world_colliders[other], other);
    return Pair(in_order ? one : other, in_order ? other : one, has_sensor ? PAIR_SENSOR_CLEAR : PAIR_APART, 0u);
}

// Whether a pair of the last step outlasts this change to its fat AABBs.
bool outlasts(AabbChange change, Aabb a, Aabb b) { return !has_bits(change, AABB_RESET) && is_pair(a, b); }

// Whether a pair of the last step is one of this step. `has_geometry` is false in a world that has no hulls or meshes.
bool survives(Pair pair, bool has_geometry) {
    AabbChange change = aabb_changes[pair.a] | aabb_changes[pair.b];
    if (change == AABB_KEPT) {
        return true;
    }
    return outlasts(change, next_fat_aabbs[pair.a], next_fat_aabbs[pair.b])
        && (!has_geometry
            || keeps_triangle(world_colliders[pair.b], next_fat_aabbs[pair.b], next_fat_aabbs[pair.a], pair.axis));
}

// Whether a pair stands for a whole mesh that may have triangles new to its other collider. A sensor needs none.
bool seeks_triangles(Pair pair, bool is_new) {
    AabbChange change = aabb_changes[pair.a] | aabb_changes[pair.b];
    bool has_changed = pair.axis == 0u && !is_sensing(pair) && (is_new || change != AABB_KEPT);
    return has_changed && is_whole_mesh(world_colliders[pair.b], 0u)
        && (is_new || outlasts(change, next_fat_aabbs[pair.a], next_fat_aabbs[pair.b]));
}

// A search of a mesh for the triangles that a collider's fat AABB overlaps now, and did not before.
struct TriangleSearch {
    // The fat AABB in the mesh's frame, in this step and in the last.
    SweptAabb now;
    SweptAabb before;
    // Not zero if the two were a pair in the last step, so that `before` counts.
    uint was_pair;
    uint shape;
    // The pair that was found last. Its `axis` is also the index of the next triangle to test.
    Pair found;
};

// Starts a search at the triangle whose index is the pair's `axis`.
TriangleSearch begin_triangle_search(Pair pair) {
    Properties massless;
    Collider mesh = colliders[pair.b];
    WorldCollider previous = world_collider_of(mesh, previous_poses[mesh.body], massless);
    Pair found = Pair(pair.a, pair.b, PAIR_APART, pair.axis);
    return TriangleSearch(
        aabb_in_mesh_frame(world_colliders[pair.b], next_fat_aabbs[pair.b], next_fat_aabbs[pair.a]),
        aabb_in_mesh_frame(previous, fat_aabbs[pair.b], fat_aabbs[pair.a]),
        was_pair(pair.a, pair.b) ? 1u : 0u, mesh.shape, found);
}

// Moves on to the next new triangle before `end`, and says whether there is one. Each BVH node costs one of
// `budget`, and the search stops short if that runs out.
bool find_new_triangle(inout TriangleSearch search, uint end, inout uint budget) {
    uint index = search.found.axis;
    bool is_new = false;
    while (!is_new && find_triangle(search.now, search.shape, index, end, budget)) {
        is_new = search.was_pair == 0u || !overlaps_triangle_aabb(search.before, search.shape, index);
        index += 1u;
    }
    search.found.axis = index;
    return is_new;
}

// Whether a pair moves too fast for speculative contacts alone, and needs a time of impact.
bool is_fast_pair(Pair pair) {
    return has_bits(activities[pair.a] | activities[pair.b], ACTIVITY_FAST) && !is_sensing(pair);
}

float pair_margin(Pair pair) { return point_margin(activities[pair.a] | activities[pair.b]); }

// `last_normal` is that of the pair's manifold, or zero if it has none that goes on.
Approach approach_of(Pair pair, vec3 last_normal) {
    float swing = trajectories[pair.a].swing + trajectories[pair.b].swing;
    return Approach(pair_margin(pair), swing, squared_length(last_normal) > 0.5 ? 1u : 0u, last_normal);
}

// A fast pair's time of impact in TOI_UNITS, or NO_TOI or NEAR_MISS.
uint pair_toi(Pair pair) {
    WorldCollider a = world_colliders[pair.a];
    WorldCollider b = world_colliders[pair.b];
    bool is_needed = needs_toi(a, trajectories[pair.a], b, trajectories[pair.b], pair.axis);
    return is_needed ? toi_between(a, trajectories[pair.a], b, trajectories[pair.b], pair.axis) : NO_TOI;
}

// A collider as it stands at a pair's time of impact.
WorldCollider collider_at_toi(uint slot, uint toi) {
    WorldCollider collider = world_colliders[slot];
    if (toi != NO_TOI) {
        collider = collider_at(collider, trajectories[slot], toi_fraction(toi));
    }
    return collider;
}
