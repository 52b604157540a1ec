// How soft bodies are kept out of each other, and out of themselves.
//
// Each substep lists the pairs of a corner with a triangle, and of two edges, that may meet in it. A pair belongs to
// one feeler. Each fine step finds its nearest points anew, and pushes them a thickness apart; see `contact.glsl`.
//
// That alone lets fast cloth cross. So a pair that is still closing too fast jams its bodies, and their moves are then
// truncated: each pair puts a plane between its sides, and no node goes further than any of its planes allows.

#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/soft/contact.glsl"
#include "shared/soft/node.glsl"
#include "shared/soft/soft_body.glsl"

// What pairs need of a soft body.
struct PairBody {
    vec3 origin;
    float radius;
    float edge_length;
    float friction;
    uint first_node;
    // The seconds that its velocities are followed for; zero while it sleeps.
    float span;
};

// A pair for a substep. Its nodes are a corner and a triangle's three, or the ends of two edges.
struct SoftPair {
    Axes edges;
    float thickness;
    float friction;
    // 1 for a pair of edges, and 0 for the other.
    float is_of_edges;
};

// The nearest points of a pair. Its weights are positive on its feeler's side, towards which its normal points.
struct PairGap {
    vec4 weights;
    vec3 normal;
    float distance;
};

PairBody pair_body_of(SoftLayout body, SoftMaterial material, SoftState state, float span) {
    return PairBody(
        state.origin, soft_radius(material), body.edge_length, material.friction, body.nodes.first,
        is_soft_asleep(state) ? 0.0 : span);
}

bool can_pair(SoftMaterial material) {
    return has_partners(material) || has_bits(material.options, SOFT_SELF_COLLISION);
}

// Whether the features of two bodies, or of one, form pairs.
bool soft_bodies_pair(SoftMaterial a, PairBody of_a, SoftMaterial b, PairBody of_b, bool are_same) {
    bool in_groups = has_bits(a.memberships, b.partners) && has_bits(b.memberships, a.partners);
    return (are_same ? has_bits(a.options, SOFT_SELF_COLLISION) : in_groups) && of_a.span + of_b.span > 0.0;
}

float feature_margin(PairBody body) {
    return clamped(body.radius, LEAST_PAIR_MARGIN * body.edge_length, MOST_PAIR_MARGIN * body.edge_length);
}

vec3 pair_travel(vec3 velocity, PairBody body) {
    return clamped3(velocity * body.span, MAX_PAIR_TRAVEL * body.edge_length);
}

// A feature's AABB over its travel, in world space.
Aabb feature_aabb(SoftMotion a, SoftMotion b, SoftMotion c, PairBody body, uint owner) {
    Axes ends = Axes(
        a.place.xyz + pair_travel(a.velocity, body), b.place.xyz + pair_travel(b.velocity, body),
        c.place.xyz + pair_travel(c.velocity, body));
    vec3 low = exact_min3(exact_min3(a.place.xyz, ends.x), exact_min3(b.place.xyz, ends.y));
    vec3 high = exact_max3(exact_max3(a.place.xyz, ends.x), exact_max3(b.place.xyz, ends.y));
    vec3 margin = vec3(body.radius + feature_margin(body));
    return Aabb(
        (exact_min3(low, exact_min3(c.place.xyz, ends.z)) - margin) + body.origin, owner,
        (exact_max3(high, exact_max3(c.place.xyz, ends.z)) + margin) + body.origin, BODY_DYNAMIC);
}

bool is_corner(SoftFeature feeler) { return feeler.nodes.x == feeler.nodes.y; }
bool is_triangle(SoftFeature face) { return face.nodes.y != face.nodes.z; }

uint feature_identity(SoftFeature feature) {
    return feature.nodes.x + (feature.nodes.y << 8u) + (feature.nodes.z << 16u);
}

bool features_adjoin(SoftFeature feeler, SoftFeature other) {
    bool adjoins = false;
    for (int i = 0; i < 3; i++) {
        adjoins = adjoins || feeler.nodes.x == other.nodes[i] || feeler.nodes.y == other.nodes[i];
    }
    return adjoins && feeler.owner == other.owner;
}

// Whether a pair of edges belongs to the first. Their numbers count from their bodies' first feelers.
bool owns_edge_pair(uint owner, uint number, uint other_owner, uint other_number) {
    bool is_earlier = owner < other_owner || (owner == other_owner && number < other_number);
    return is_earlier != has_bits(number + other_number, 1u);
}

uvec4 pair_nodes(SoftFeature feeler, PairBody own, SoftFeature other, PairBody of_other) {
    uvec2 first = feeler.nodes.xy + uvec2(own.first_node);
    uvec3 second = other.nodes + uvec3(of_other.first_node);
    return is_corner(feeler) ? uvec4(first.x, second) : uvec4(first, second.xy);
}

SoftPair soft_pair_of(SoftFeature feeler, PairBody own, SoftFeature other, PairBody of_other, FourNodes places) {
    Axes edges = edges_between(places);
    vec3 offset = of_other.origin - own.origin;
    float is_of_edges = is_corner(feeler) ? 0.0 : 1.0;
    float thickness = own.radius + of_other.radius;
    if (feeler.owner == other.owner) {
        thickness = exact_min(thickness, 2.0 * exact_min(feeler.self_radius, other.self_radius));
    }
    return SoftPair(
        Axes(edges.x + offset * (1.0 - is_of_edges), edges.y + offset, edges.z + offset), thickness,
        rough_sqrt(own.friction * of_other.friction), is_of_edges);
}

float share_along(vec3 offset, vec3 edge, float per_squared_length) {
    return clamped(dot3(offset, edge) * per_squared_length, 0.0, 1.0);
}

void keep_nearer_blend(inout vec4 best, vec3 weights, Axes corners) {
    float squared = squared_length(from_axes(corners, weights));
    best = squared < best.w ? vec4(weights, squared) : best;
}

// As `triangle_barycentrics`, with no branch.
vec3 nearest_blend(Axes corners) {
    Axes sides = Axes(corners.y - corners.x, corners.z - corners.y, corners.x - corners.z);
    vec3 along = vec3(
        share_along(-corners.x, sides.x, reciprocal(squared_length(sides.x))),
        share_along(-corners.y, sides.y, reciprocal(squared_length(sides.y))),
        share_along(-corners.z, sides.z, reciprocal(squared_length(sides.z))));
    vec4 best = vec4(1.0, 0.0, 0.0, HUGE);
    keep_nearer_blend(best, vec3(1.0 - along.x, along.x, 0.0), corners);
    keep_nearer_blend(best, vec3(0.0, 1.0 - along.y, along.y), corners);
    keep_nearer_blend(best, vec3(along.z, 0.0, 1.0 - along.z), corners);
    vec3 areas = origin_areas(corners, cross3(sides.x, sides.y));
    return min_component(areas) > LEAST_DIVISOR ? areas * reciprocal(areas.x + areas.y + areas.z) : best.xyz;
}

// From the nearest points of the edges' lines, one projection each way reaches those of the edges.
vec4 edge_pair_weights(Axes edges) {
    vec3 own = edges.x;
    vec3 other = edges.z - edges.y;
    vec3 across = cross3(own, other);
    float first = share_along(cross3(edges.y, other), across, reciprocal(squared_length(across)));
    float second = share_along(own * first - edges.y, other, reciprocal(squared_length(other)));
    first = share_along(edges.y + other * second, own, reciprocal(squared_length(own)));
    return vec4(1.0 - first, first, second - 1.0, -second);
}

// A pair's gap when it has these edges. Where it has none to speak of, its normal is zero and it does nothing.
PairGap pair_gap(SoftPair pair, Axes edges) {
    vec4 weights = vec4(0.0);
    if (pair.is_of_edges > 0.0) {
        weights = edge_pair_weights(edges);
    } else {
        weights = vec4(1.0, -nearest_blend(edges));
    }
    vec3 offset = from_axes(edges, weights.yzw);
    float squared = squared_length(offset);
    float least = 1e-3 * pair.thickness;
    float inverse = squared > least * least ? quick_inverse_sqrt(exact_max(squared, LEAST_DIVISOR)) : 0.0;
    return PairGap(weights, offset * inverse, squared * inverse);
}

// 1 for each node on the feeler's side, and -1 for the others.
vec4 pair_sides(SoftPair pair) { return vec4(1.0, 2.0 * pair.is_of_edges - 1.0, -1.0, -1.0); }

// The greatest of these on each side.
vec2 most_by_side(SoftPair pair, vec4 values) {
    bool of_edges = pair.is_of_edges > 0.0;
    return vec2(
        exact_max(values.x, of_edges ? values.y : values.x),
        exact_max(exact_max(values.z, values.w), of_edges ? values.z : values.y));
}

vec4 along_normal(FourNodes nodes, vec3 normal) {
    return vec4(
        dot3(nodes.a.xyz, normal), dot3(nodes.b.xyz, normal), dot3(nodes.c.xyz, normal), dot3(nodes.d.xyz, normal));
}

// What a feeler ranks a pair by, the nearest first, or NONE if it cannot meet in the substep. The other feature's
// `identity` breaks ties.
uint pair_rank(SoftPair pair, PairBody own, PairBody of_other, FourNodes travels, uint identity) {
    PairGap gap = pair_gap(pair, pair.edges);
    vec2 closing = most_by_side(pair, along_normal(travels, -gap.normal) * pair_sides(pair));
    float edges = own.edge_length + of_other.edge_length;
    float stopped = exact_min(exact_max(exact_max(closing.x, closing.y), 0.0), 0.5 * PAIR_STOPPING * edges);
    float reach =
        pair.thickness + (feature_margin(own) + feature_margin(of_other)) + exact_max(closing.x + closing.y, stopped);
    uint rank = (floatBitsToUint(gap.distance) & ~0xFFu) | (hash(identity) & 0xFFu);
    return gap.distance > 0.0 && gap.distance < reach ? rank : NONE;
}

FourNodes pair_travels(SoftFeature feeler, PairBody own, PairBody of_other, FourNodes velocities) {
    vec3 second = is_corner(feeler) ? pair_travel(velocities.b.xyz, of_other) : pair_travel(velocities.b.xyz, own);
    return FourNodes(
        vec4(pair_travel(velocities.a.xyz, own), 0.0), vec4(second, 0.0),
        vec4(pair_travel(velocities.c.xyz, of_other), 0.0), vec4(pair_travel(velocities.d.xyz, of_other), 0.0));
}

FourNodes strides_between(FourNodes befores, FourNodes moves) {
    return FourNodes(moves.a - befores.a, moves.b - befores.b, moves.c - befores.c, moves.d - befores.d);
}

SoftTouch pair_touch(SoftPair pair, PairGap gap, FourNodes strides, SoftPace pace) {
    SoftTouch touch = touch_of(
        gap.weights, gap.normal, gap.distance - pair.thickness, blend_of(strides, gap.weights), pair.friction,
        SHARED_ROW_FIRMNESS, pace);
    touch.depth = gap.distance > 0.0 ? touch.depth : 0.0;
    return touch;
}

// How a pair's sides close in a fine step.
struct PairClosing {
    // For each node: its stride towards the other side, and how far it starts behind its side's nearest point.
    vec4 strides;
    vec4 setbacks;
    // How far each side passes its nearest point, and how far the two may together.
    vec2 advances;
    float room;
    float unused;
};

// `edges` are those that the gap was found with.
PairClosing pair_closing(SoftPair pair, Axes edges, PairGap gap, FourNodes strides) {
    vec4 sides = pair_sides(pair);
    vec4 heights = vec4(0.0, onto_axes(edges, gap.normal));
    float own = heights.y * gap.weights.y * pair.is_of_edges;
    PairClosing closing;
    for (int i = 0; i < 4; i++) {
        closing.setbacks[i] = exact_max(sides[i] > 0.0 ? heights[i] - own : (own - gap.distance) - heights[i], 0.0);
    }
    closing.strides = along_normal(strides, -gap.normal) * sides;
    closing.advances = most_by_side(pair, closing.strides - closing.setbacks);
    closing.room = exact_max(gap.distance - PAIR_CLEARANCE * pair.thickness, 0.0);
    return closing;
}

bool is_jammed(PairClosing closing) { return closing.advances.x + closing.advances.y > closing.room + TINY; }

// Whether any of a pair's allowances may be less than 1.
bool is_limited(PairClosing closing) {
    return exact_max(closing.advances.x, 0.0) + exact_max(closing.advances.y, 0.0) > closing.room + TINY;
}

// Whether it may be, if no node has a longer stride. It only spares work, and errs by more than any rounding.
bool may_be_limited(SoftPair pair, PairGap gap, float stride) {
    return gap.distance - PAIR_CLEARANCE * pair.thickness < 2.01 * stride;
}

// The share of its stride that each node may take. The sides share the room by how far they advance.
vec4 pair_allowances(SoftPair pair, PairClosing closing) {
    vec2 advances = vec2(exact_max(closing.advances.x, 0.0), exact_max(closing.advances.y, 0.0));
    vec4 allowances = vec4(1.0);
    if (is_limited(closing)) {
        vec2 rooms = advances * (closing.room * reciprocal(advances.x + advances.y));
        vec4 sides = pair_sides(pair);
        for (int i = 0; i < 4; i++) {
            float most = closing.setbacks[i] + (sides[i] > 0.0 ? rooms.x : rooms.y);
            float share = flush_to_zero(most * reciprocal(closing.strides[i]), 1e-6);
            allowances[i] = closing.strides[i] > most + TINY ? exact_min(share, 1.0) : 1.0;
        }
    }
    return allowances;
}
