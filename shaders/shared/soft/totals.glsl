// A soft body as a whole: its totals at the end of a step, and whether it sleeps through the next.
//
// It sleeps once it has been calm for a while, with nothing changed about it. A rigid body that lies on it falls asleep
// first. A restless one wakes the sleepers that it touches or is attached to.

#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/mesh.glsl"
#include "shared/soft/contact_search.glsl"
#include "shared/soft/soft_body.glsl"
#include "shared/step/step.glsl"
#include "shared/tables/scene.glsl"
#include "shared/tables/step.glsl"

// The totals of a part of a body's nodes and faces. It has as many parts as patches, and sums them in order.
struct SoftTotal {
    // About the centre of mass that the step began with.
    vec3 moment;
    float six_volumes;
    vec3 low;
    float squared_drift;
    vec3 high;
    float unused;
};

SoftTotal no_soft_total() { return SoftTotal(vec3(0.0), 0.0, vec3(HUGE), 0.0, vec3(-HUGE), 0.0); }

SoftTotal both_soft_totals(SoftTotal a, SoftTotal b) {
    return SoftTotal(
        a.moment + b.moment, a.six_volumes + b.six_volumes, exact_min3(a.low, b.low),
        exact_max(a.squared_drift, b.squared_drift), exact_max3(a.high, b.high), 0.0);
}

Span part_of(Span whole, uint part, uint parts) {
    uint size = (whole.count + parts - 1u) / parts;
    uint skipped = min_word(part * size, whole.count);
    return Span(whole.first + skipped, min_word(size, whole.count - skipped));
}

SoftTotal soft_total_of(SoftLayout body, vec3 center, uint part) {
    SoftTotal total = no_soft_total();
    Span nodes = part_of(body.nodes, part, body.patches.count);
    for (uint node = nodes.first; node < nodes.first + nodes.count; node++) {
        if (!is_frame(soft_nodes[node])) {
            vec3 place = soft_motions[node].place.xyz;
            float squared_drift = squared_length(place - soft_memories[node].calm_place);
            total = both_soft_totals(
                total, SoftTotal((place - center) * soft_nodes[node].share, 0.0, place, squared_drift, place, 0.0));
        }
    }
    Span faces = part_of(body.faces, part, body.patches.count);
    for (uint face = faces.first; has_bits(body.traits, TRAIT_CLOSED) && face < faces.first + faces.count; face++) {
        uvec3 corners = soft_faces[face].nodes + uvec3(body.nodes.first);
        vec3 first = soft_motions[corners.x].place.xyz;
        total.six_volumes += dot3(
            first - center,
            cross3(soft_motions[corners.y].place.xyz - first, soft_motions[corners.z].place.xyz - first));
    }
    return total;
}

void take_soft_total(inout SoftState state, SoftLayout body, SoftTotal total) {
    state.center = flush_to_zero3(state.center + total.moment * reciprocal(body.measure), TINY);
    state.volume = flush_to_zero(total.six_volumes * body.volume_scale * (1.0 / 6.0), TINY * TINY);
    state.low = total.low;
    state.high = total.high;
}

// Ends a step that a body was awake for.
void end_soft_step(inout SoftState state, SoftLayout body, SoftTotal total, Step tick) {
    take_soft_total(state, body, total);
    float drift = exact_min(SOFT_SLEEP_DRIFT * body.edge_length, SLEEP_DRIFT);
    state.calm_time = total.squared_drift > drift * drift ? 0.0 : exact_min(state.calm_time + tick.dt, TIME_TO_SLEEP);
}

SoftFootprint footprint_of(SoftLayout body, SoftMaterial material, SoftState state) {
    vec3 margin = vec3(soft_radius(material) + SOFT_CONTACT_MARGIN);
    SoftFootprint footprint;
    if (body.kind != SOFT_TYPE_NONE) {
        footprint = SoftFootprint(
            flush_to_zero3((state.low - margin) + state.origin, TINY), body.generation,
            flush_to_zero3((state.high + margin) + state.origin, TINY), 0u);
    }
    return footprint;
}

// Whether what the last step left in a slot has since been removed or teleported.
bool is_vacated(SoftFootprint footprint, SoftLayout body, SoftState state) {
    return footprint.generation != 0u
        && (footprint.generation != body.generation || has_bits(state.status, SOFT_STATUS_VACATED));
}

bool footprints_overlap(SoftFootprint a, SoftFootprint b) { return aabbs_overlap(a.low, a.high, b.low, b.high); }

SweptAabb footprint_aabb(SoftFootprint footprint) {
    vec3 rounding = 2e-7 * (abs(footprint.low) + abs(footprint.high));
    return swept_aabb(
        0.5 * (footprint.low + footprint.high), 0.5 * (footprint.high - footprint.low) + rounding, vec3(0.0));
}

// Whether a body is near enough to sleep for its surroundings to matter.
bool watches_surroundings(SoftState state, Step tick) {
    return has_bits(tick.flags, STEP_SLEEPING) && state.calm_time >= TIME_TO_SLEEP - 2.0 * SOFT_WAKE_TIME;
}

// The colliders whose fat AABBs overlap a body's footprint.
struct SoftSurroundings {
    uint count;
    // The sum of a hash of each, which changes if any comes, goes or moves.
    uint sum;
    // Not zero if any that it may touch is dynamic and awake.
    uint any_awake;
};

uint hash_in(uint sum, vec4 values) {
    uvec4 bits = floatBitsToUint(flush_to_zero4(values, TINY));
    return hash(hash(hash(hash(sum + bits.x) + bits.y) + bits.z) + bits.w);
}

void note_surrounding(inout SoftSurroundings around, SoftMaterial material, uint slot) {
    around.count += 1u;
    if (meets_collider(material, collider_filters[slot])) {
        WorldCollider collider = world_colliders[slot];
        uint sum = hash_in(slot + hash(colliders[slot].generation), vec4(collider.position, collider.radius));
        around.sum += hash_in(hash_in(sum, collider.rotation), vec4(collider.half_extents, colliders[slot].friction));
        around.any_awake |= is_awake_dynamic(poses[collider.body]) ? 1u : 0u;
    }
}

// Decides whether a body sleeps through a step, and returns how far its origin moves. It `is_stirred` by a body that it
// is attached to, by a restless soft body, or by one's going. One that has left the world's limits sleeps.
vec3 begin_soft_step(inout SoftState state, SoftSurroundings around, bool is_stirred, Step tick) {
    bool is_watched = watches_surroundings(state, tick) && around.count <= MAX_SURROUNDINGS;
    uint sum = is_watched ? around.sum : 0u;
    if (!is_watched || is_stirred || around.any_awake != 0u || sum != state.surroundings) {
        state.calm_time = exact_min(state.calm_time, TIME_TO_SLEEP - SOFT_WAKE_TIME);
    }
    state.calm_time = has_bits(tick.flags, STEP_WAKES_ALL) ? 0.0 : state.calm_time;
    state.surroundings = sum;
    bool sleeps = state.calm_time >= TIME_TO_SLEEP || max_component(abs(state.origin)) > MAX_COORDINATE;
    state.status = sleeps ? SOFT_STATUS_ASLEEP : 0u;

    vec3 middle = 0.5 * (state.low + state.high);
    vec3 shift = vec3(0.0);
    if (!sleeps && max_component(abs(middle)) > SOFT_ORIGIN_RANGE) {
        vec3 origin = flush_to_zero3(state.origin + middle, TINY);
        shift = origin - state.origin;
        state.origin = origin;
        state.center -= shift;
    }
    return shift;
}
