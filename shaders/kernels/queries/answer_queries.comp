// Answers `count` shape casts, overlaps and nearest points. One that uses up its `node_budget` is reported as
// unfinished. The variant without EPA marks those that need it in their results' spare word.

#define ARGUMENTS uint count; uint node_budget;
#include "kernels/common/epa_variants.glsl"
#include "kernels/kernel.glsl"
#include "kernels/broad_phase/traversal.glsl"

// What a cast at one part costs, in BVH nodes, and how many times it reads each vertex of a hull.
const uint CAST_COST = 16u;
const uint CAST_SUPPORTS = 8u;

ShapeQuery query;
uint budget = 0u;
PartHit best;
uint best_slot = NONE;
uint overlaps_found = 0u;

void spend(uint cost) { budget -= min(cost, budget); }

uint vertices_of(uint shape) { return shape_of(shape) == SHAPE_HULL ? geometry[geometry_of(shape)].x : 0u; }

// What holds all that could still be a better answer, in a frame with this origin and rotation.
SweptAabb probe(vec3 origin, vec4 frame) {
    float reach = widened_reach(best.distance);
    vec3 extents = query_extents(query.shape, frame);
    vec3 center = unrotate(frame, query.shape.position - origin);
    return query.kind == QUERY_NEAREST
        ? swept_aabb(center, extents + vec3(reach), vec3(0.0))
        : swept_aabb(center, extents, unrotate(frame, query.path.direction) * reach);
}

// Lists a collider among the overlaps, which keep the lowest bodies and slots, in their order.
void list_overlap(uint slot) {
    uint body = colliders[slot].body;
    uint place = min(overlaps_found, query.most_overlaps);
    overlaps_found += 1u;
    bool is_placed = false;
    while (place != 0u && !is_placed) {
        PhysicsOverlap before = query_overlaps[query.first_overlap + place - 1u];
        is_placed = before.body < body || (before.body == body && before.collider < slot);
        if (!is_placed && place < query.most_overlaps) {
            query_overlaps[query.first_overlap + place] = before;
        }
        place -= uint(!is_placed);
        spend(1u);
    }
    if (place < query.most_overlaps) {
        query_overlaps[query.first_overlap + place] =
            PhysicsOverlap(body, identities[body].generation, slot, colliders[slot].generation);
    }
}

void query_collider(uint slot) {
    WorldCollider target = world_colliders[slot];
    bool is_mesh = shape_of(target.shape) == SHAPE_MESH;
    uint end = is_mesh ? triangle_count(target.shape) : 1u;
    SweptAabb swept = probe(target.position, target.rotation);
    for (uint index = 0u; is_mesh ? find_triangle(swept, target.shape, index, end, budget) : index < end; index++) {
        uint triangle = is_mesh ? index + 1u : 0u;
        PartHit hit;
        if (query.kind == QUERY_NEAREST) {
            hit = nearest_on_part(query.path.origin, target, triangle);
            spend(CAST_SUPPORTS * vertices_of(target.shape));
        } else {
            hit = cast_at_part(query.shape, query.path, target, triangle);
            spend(CAST_COST + CAST_SUPPORTS * (vertices_of(target.shape) + vertices_of(query.shape.shape)));
        }
        if (query.kind == QUERY_OVERLAPS && hit.distance < HUGE) {
            list_overlap(slot);
            end = 0u;
        } else if (hit.distance < best.distance || (hit.distance == best.distance && slot < best_slot)) {
            best = hit;
            best_slot = slot;
            swept = probe(target.position, target.rotation);
        }
    }
}

void main() {
    uint index = item_index();
    if (index >= push.count || (WITH_EPA && query_results[index].reserved == 0u)) {
        return;
    }
    query = shape_queries[index];
    budget = push.node_budget;
    best = PartHit(vec3(0.0), query.path.reach, vec3(0.0), 0u);
    SweptAabb swept = probe(vec3(0.0), no_rotation());
    for (uint i = 0u; i < 2u; i++) {
        ColliderTree tree = i == 0u ? COLLIDERS_FIXED : COLLIDERS_MOVING;
        uint link = root_link(control.leaves[tree]);
        while (link != NONE && budget != 0u && !needs_epa) {
            budget -= 1u;
            uint slot = descend(swept, tree, link);
            if (slot != NONE && ray_accepts(query.path, world_colliders[slot].body, collider_filters[slot])) {
                query_collider(slot);
                swept = probe(vec3(0.0), no_rotation());
            }
        }
    }
    PhysicsQueryResult result;
    result.first_overlap = query.first_overlap;
    result.reserved = uint(needs_epa);
    if (budget == 0u) {
        result.hit.outcome = PHYSICS_RAY_UNFINISHED;
    } else if (best_slot != NONE) {
        result.hit = published_hit(best, best_slot, triangle_number(colliders[best_slot].shape, best.triangle));
    } else {
        result.overlaps_listed = min(overlaps_found, query.most_overlaps);
        result.overlaps_found = overlaps_found;
    }
    query_results[index] = result;
}
