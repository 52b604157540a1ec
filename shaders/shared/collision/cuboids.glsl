// Two cuboids, by the separating axis test (SAT). All is in b's axes, with the origin at a's centre.
//
// Along a unit axis n, a box with axes u_i and half extents h_i reaches sum h_i |n . u_i| from its centre. So the
// separation of two boxes along n is |n . c|, where c leads from one centre to the other, less both reaches. Each face
// of their Minkowski difference is normal to a face of one box or to an edge of each, so 15 axes suffice: 3 + 3 face
// normals and 9 cross products (Gottschalk, Lin and Manocha, "OBBTree", 1996). If the boxes overlap, the greatest
// separation is minus the penetration depth; if not, it is a lower bound on their distance.
//
// A face axis gives up to four points, by clipping the other box's incident face to that reference face. An edge axis
// gives one point, unless it is nearly a face's normal. Two boards that lie across each other would rock on that one,
// so they get that face's points, with the edges' normal.

#include "shared/collision/face_clipping.glsl"
#include "shared/collision/manifold.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"

struct Box {
    vec3 center;
    Axes axes;
    vec3 half_extents;
};

// An axis from a to b, and the boxes' separation along it.
struct SeparatingAxis {
    vec3 normal;
    float gap;
};

// Two edges' directions and half lengths, and the axis across both.
struct EdgeAxis {
    SeparatingAxis axis;
    vec3 edge_a;
    float half_length_a;
    vec3 edge_b;
    float half_length_b;
};

// A direction in ten bits a component, with a zero component exact. The word zero stands for no direction.
uint packed_direction(vec3 direction) {
    uvec3 bits = uvec3(clamped3(direction, 1.0) * 511.0 + vec3(512.5)) ^ 512u;
    return bits.x | (bits.y << 10u) | (bits.z << 20u);
}

vec3 unpacked_direction(uint bits) {
    uvec3 parts = (uvec3(bits, bits >> 10u, bits >> 20u) & 1023u) ^ 512u;
    return (vec3(parts) - vec3(512.0)) * (1.0 / 511.0);
}

// The boxes' separation along an axis, times the axis's length. `position` leads from either centre to the other.
float separation_along(vec3 axis, vec3 position, Axes axes_a, vec3 half_a, vec3 half_b) {
    return abs(dot3(axis, position)) - dot3(abs(axis), half_b) - dot3(abs(onto_axes(axes_a, axis)), half_a);
}

// Whether two cuboids' cached separating axis still keeps them beyond the contact margin, which spares the full SAT.
bool cached_axis_separates(uint axis, RelativePose pose, vec3 half_a, vec3 half_b) {
    vec3 direction = unpacked_direction(axis);
    return separation_along(direction, pose.position, axes_of(pose.rotation), half_a, half_b) > SPECULATIVE_DISTANCE;
}

// The box with its axes cycled so that the one for which `scores` is greatest is z.
Box with_best_axis_as_z(Box box, vec3 scores) {
    Box cycled = box;
    if (scores.x > exact_max(scores.y, scores.z)) {
        cycled = Box(box.center, Axes(box.axes.y, box.axes.z, box.axes.x), box.half_extents.yzx);
    } else if (scores.y > scores.z) {
        cycled = Box(box.center, Axes(box.axes.z, box.axes.x, box.axes.y), box.half_extents.zxy);
    }
    return cycled;
}

// Keeps the axis across two edges if the separation along it is the greatest so far.
void test_edge_axis(inout EdgeAxis best, Box a, Box b, vec3 edge_a, float half_a, vec3 edge_b, float half_b) {
    vec3 axis = cross3(edge_a, edge_b);
    float squared = dot3(axis, axis);
    float scale = exact_inverse_sqrt(squared);
    float separation = separation_along(axis, b.center, a.axes, a.half_extents, b.half_extents) * scale;
    if (squared > PARALLEL_EDGES && separation > best.axis.gap) {
        best = EdgeAxis(SeparatingAxis(axis * scale, separation), edge_a, half_a, edge_b, half_b);
    }
}

// Of the nine edge axes, that with the greatest separation, pointing from a to b.
EdgeAxis best_edge_axis(Box a, Box b) {
    EdgeAxis best = EdgeAxis(SeparatingAxis(vec3(0.0), -HUGE), vec3(0.0), 0.0, vec3(0.0), 0.0);
    vec3 edges[3] = vec3[3](a.axes.x, a.axes.y, a.axes.z);
    for (int i = 0; i < 3; i++) {
        test_edge_axis(best, a, b, edges[i], a.half_extents[i], b.axes.x, b.half_extents.x);
        test_edge_axis(best, a, b, edges[i], a.half_extents[i], b.axes.y, b.half_extents.y);
        test_edge_axis(best, a, b, edges[i], a.half_extents[i], b.axes.z, b.half_extents.z);
    }
    best.axis.normal *= sign_of(dot3(best.axis.normal, b.center));
    return best;
}

// The middle of the edge along `edge` that lies farthest in `direction`.
vec3 support_edge_middle(Box box, vec3 edge, vec3 direction) {
    vec3 corner = from_axes(box.axes, signs_of(onto_axes(box.axes, direction)) * box.half_extents);
    return box.center + flattened(corner, edge);
}

// The contact point where two edges pass closest.
//
// With d between their middles, unit directions u and v, and c = u . v, the distance |d + t v - s u| is least where
// s = d . u + t c and t = s c - d . v, so t = (c d . u - d . v) / (1 - c^2). t is clamped to its edge, and then s.
ManifoldPoint edge_point(Box a, Box b, EdgeAxis edges) {
    vec3 normal = edges.axis.normal;
    vec3 middle_a = support_edge_middle(a, edges.edge_a, normal);
    vec3 between = support_edge_middle(b, edges.edge_b, -normal) - middle_a;
    float cosine = dot3(edges.edge_a, edges.edge_b);
    float toward_a = dot3(between, edges.edge_a);
    float toward_b = dot3(between, edges.edge_b);
    float along_b = (toward_a * cosine - toward_b) * reciprocal(1.0 - cosine * cosine);
    along_b = clamped(along_b, -edges.half_length_b, edges.half_length_b);
    float along_a = clamped(toward_a + along_b * cosine, -edges.half_length_a, edges.half_length_a);
    vec3 midway = middle_a + edges.edge_a * along_a + normal * (0.5 * edges.axis.gap);
    return ManifoldPoint(midway, edges.axis.gap);
}

// Clips the nearest face of `incident` to the face of `reference` whose outward normal is its z axis, and
// returns the number of contact points. `cosine` is between that axis and the contact normal.
uint face_points(
    Box reference, Box incident, vec3 half_a, float bias, float margin, float cosine, out ManifoldPoints points
) {
    Axes frame = reference.axes;
    Box nearest = with_best_axis_as_z(incident, abs(onto_axes(incident.axes, frame.z)));
    vec3 to_face = nearest.axes.z * (-sign_of(dot3(nearest.axes.z, frame.z)) * nearest.half_extents.z);
    vec3 middle = onto_axes(frame, reference.center);
    float level = middle.z + reference.half_extents.z;
    Rectangle face = Rectangle(
        onto_axes(frame, nearest.center + to_face) - vec3(0.0, 0.0, level),
        onto_axes(frame, nearest.axes.x) * nearest.half_extents.x,
        onto_axes(frame, nearest.axes.y) * nearest.half_extents.y);

    // A little wider, so that rounding cannot cut off an edge that lies right on the border.
    vec2 reach = reference.half_extents.xy + vec2(0.1 * bias);
    Candidates found = clip_face(face, middle.xy - reach, middle.xy + reach);
    // The lean is fixed in b, so that it is the same whichever box is the reference.
    float size = max_component(half_a);
    vec2 lean = onto_axes(frame, vec3(1.0, 0.7, 0.45)).xy * (0.25 * bias * reciprocal(size));
    Corners corners = reduce_manifold(found, lean, SAME_DEPTH * size, SAME_POINT * min_component(half_a), margin);
    for (int i = 0; i < 4; i++) {
        vec3 corner = corners.at[i];
        points.at[i] = ManifoldPoint(from_axes(frame, vec3(corner.xy, level + 0.5 * corner.z)), corner.z * cosine);
    }
    return corners.count;
}

// The manifold of two cuboids, with no points if they are more than the contact margin apart. `margin` is their
// `point_margin`, and `had_contact` is as in `Approach`.
ManifoldCollision collide_boxes(RelativePose pose, vec3 half_a, vec3 half_b, float margin, uint had_contact) {
    Box a = Box(vec3(0.0), axes_of(pose.rotation), half_a);
    Box b = Box(-pose.position, Axes(vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), vec3(0.0, 0.0, 1.0)), half_b);
    Axes abs_axes = Axes(abs(a.axes.x), abs(a.axes.y), abs(a.axes.z));
    // The separations along each box's three face normals.
    vec3 separations_a = abs(onto_axes(a.axes, b.center)) - onto_axes(abs_axes, half_b) - half_a;
    vec3 separations_b = abs(b.center) - half_b - from_axes(abs_axes, half_a);
    EdgeAxis edges = best_edge_axis(a, b);

    // The larger box's face is preferred, then the smaller's, then a pair of edges.
    float bias = FEATURE_BIAS * exact_min(min_component(half_a), 1.0);
    bool a_is_reference = max_component(separations_a) > max_component(separations_b) + bias;
    float face_gap = a_is_reference ? max_component(separations_a) : max_component(separations_b);
    float saving = had_contact != 0u ? EDGE_AXIS_SAVING * exact_max(-face_gap, 0.0) : 0.0;
    bool edges_win = edges.axis.gap > face_gap + bias + saving;
    // How well each of the reference's axes would do as its face's normal.
    vec3 scores = a_is_reference ? separations_a : separations_b;
    if (edges_win) {
        vec3 cosines_a = abs(onto_axes(a.axes, edges.axis.normal));
        vec3 cosines_b = abs(edges.axis.normal);
        a_is_reference = max_component(cosines_a) > max_component(cosines_b);
        scores = a_is_reference ? cosines_a : cosines_b;
    }
    Box reference = b;
    Box incident = a;
    if (a_is_reference) {
        reference = a;
        incident = b;
    }
    float toward_b = a_is_reference ? 1.0 : -1.0;
    reference = with_best_axis_as_z(reference, scores);
    vec3 outward = edges_win ? edges.axis.normal * toward_b : incident.center - reference.center;
    reference.axes.z *= sign_of(dot3(reference.axes.z, outward));

    ManifoldPoints points;
    uint count = 0u;
    bool near = exact_max(face_gap, edges.axis.gap) < SPECULATIVE_DISTANCE;
    float cosine = edges_win ? max_component(scores) : 1.0;
    if (near && cosine > FLAT_CROSSING) {
        count = face_points(reference, incident, half_a, bias, margin, cosine, points);
    }
    bool is_edge_point = count == 0u && edges.axis.gap > face_gap;
    if (is_edge_point) {
        points.at[0] = edge_point(a, b, edges);
        count = near ? 1u : 0u;
    }
    vec3 normal = edges_win || is_edge_point ? edges.axis.normal : reference.axes.z * toward_b;
    return manifold_collision(pose, normal, points, count, 0u, packed_direction(normal));
}
