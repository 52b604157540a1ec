// Two cuboids, by the separating axis test. All is in b's axes, with the origin at a's centre.

struct Box {
    vec3 center;
    Axes axes;
    vec3 half_extents;
};

// An axis from a to b, and the gap between the boxes along it.
struct Parting {
    vec3 normal;
    float gap;
};

// Two edges' directions and half lengths, and the axis across both.
struct EdgeParting {
    Parting parting;
    vec3 edge_a;
    float half_length_a;
    vec3 edge_b;
    float half_length_b;
};

// Ten bits a component, with zero exact. Zero itself is no direction.
uint packed_direction(vec3 direction) {
    uvec3 bits = uvec3(clamped3(direction, 1.0) * 511.0 + vec3(512.5)) ^ 512u;
    return bits.x | (bits.y << 10u) | (bits.z << 20u);
}

vec3 unpacked_direction(uint bits) {
    uvec3 parts = (uvec3(bits, bits >> 10u, bits >> 20u) & 1023u) ^ 512u;
    return (vec3(parts) - vec3(512.0)) * (1.0 / 511.0);
}

// In units of the axis's length.
float gap_along(vec3 axis, vec3 position, Axes axes_a, vec3 half_a, vec3 half_b) {
    return abs(dot3(axis, position)) - dot3(abs(axis), half_b) - dot3(abs(onto_axes(axes_a, axis)), half_a);
}

// Whether the axis that last parted two cuboids still does, which spares the full test.
bool still_apart(uint axis, Relative pose, vec3 half_a, vec3 half_b) {
    return gap_along(unpacked_direction(axis), pose.position, axes_of(pose.rotation), half_a, half_b) > CONTACT_MARGIN;
}

// The box with its axes cycled so that the one for which `scores` is greatest is z.
Box led_by(Box box, vec3 scores) {
    Box led = box;
    if (scores.x > greater(scores.y, scores.z)) {
        led = Box(box.center, Axes(box.axes.y, box.axes.z, box.axes.x), box.half_extents.yzx);
    } else if (scores.y > scores.z) {
        led = Box(box.center, Axes(box.axes.z, box.axes.x, box.axes.y), box.half_extents.zxy);
    }
    return led;
}

void try_edges(inout EdgeParting best, Box a, Box b, vec3 edge_a, float half_a, vec3 edge_b, float half_b) {
    vec3 axis = cross3(edge_a, edge_b);
    float squared = dot3(axis, axis);
    float scale = inverse_root(squared);
    float gap = gap_along(axis, b.center, a.axes, a.half_extents, b.half_extents) * scale;
    if (squared > PARALLEL_EDGES && gap > best.parting.gap) {
        best = EdgeParting(Parting(axis * scale, gap), edge_a, half_a, edge_b, half_b);
    }
}

EdgeParting best_edges(Box a, Box b) {
    EdgeParting best = EdgeParting(Parting(vec3(0.0), -HUGE), vec3(0.0), 0.0, vec3(0.0), 0.0);
    vec3 edges[3] = vec3[3](a.axes.x, a.axes.y, a.axes.z);
    for (int i = 0; i < 3; i++) {
        try_edges(best, a, b, edges[i], a.half_extents[i], b.axes.x, b.half_extents.x);
        try_edges(best, a, b, edges[i], a.half_extents[i], b.axes.y, b.half_extents.y);
        try_edges(best, a, b, edges[i], a.half_extents[i], b.axes.z, b.half_extents.z);
    }
    best.parting.normal *= sign_of(dot3(best.parting.normal, b.center));
    return best;
}

// The middle of the edge along `edge` that lies farthest in `direction`.
vec3 leading_edge(Box box, vec3 edge, vec3 direction) {
    vec3 corner = from_axes(box.axes, signs_of(onto_axes(box.axes, direction)) * box.half_extents);
    return box.center + flattened(corner, edge);
}

// Where two edges pass closest.
PatchPoint edge_point(Box a, Box b, EdgeParting edges) {
    vec3 normal = edges.parting.normal;
    vec3 middle_a = leading_edge(a, edges.edge_a, normal);
    vec3 between = leading_edge(b, edges.edge_b, -normal) - middle_a;
    float cosine = dot3(edges.edge_a, edges.edge_b);
    float toward_a = dot3(between, edges.edge_a);
    float toward_b = dot3(between, edges.edge_b);
    float along_b = (toward_a * cosine - toward_b) * reciprocal(1.0 - cosine * cosine);
    along_b = clamped(along_b, -edges.half_length_b, edges.half_length_b);
    float along_a = clamped(toward_a + along_b * cosine, -edges.half_length_a, edges.half_length_a);
    return PatchPoint(middle_a + edges.edge_a * along_a + normal * (0.5 * edges.parting.gap), edges.parting.gap);
}

// Clips the nearest face of `incident` to the face of `reference` whose outward normal is its z axis.
uint face_points(Box reference, Box incident, vec3 half_a, float bias, out PatchPoints points) {
    Axes frame = reference.axes;
    Box nearest = led_by(incident, abs(onto_axes(incident.axes, frame.z)));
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
    Corners corners = widest_corners(
        found, 0.25 * bias * reciprocal(greatest_of(half_a)), SAME_POINT * least_of(half_a));
    for (int i = 0; i < 4; i++) {
        vec3 corner = corners.at[i];
        points.at[i] = PatchPoint(from_axes(frame, vec3(corner.xy, level + 0.5 * corner.z)), corner.z);
    }
    return corners.count;
}

// The patch has no points if the cuboids are more than the margin apart.
PatchCollision collide_boxes(Relative pose, vec3 half_a, vec3 half_b) {
    Box a = Box(vec3(0.0), axes_of(pose.rotation), half_a);
    Box b = Box(-pose.position, Axes(vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), vec3(0.0, 0.0, 1.0)), half_b);
    Axes spread = Axes(abs(a.axes.x), abs(a.axes.y), abs(a.axes.z));
    vec3 gaps_a = abs(onto_axes(a.axes, b.center)) - onto_axes(spread, half_b) - half_a;
    vec3 gaps_b = abs(b.center) - half_b - from_axes(spread, half_a);
    EdgeParting edges = best_edges(a, b);

    // The larger box's face is preferred, then the smaller's, then a pair of edges.
    float bias = FEATURE_BIAS * lesser(least_of(half_a), 1.0);
    Box reference = b;
    Box incident = a;
    vec3 gaps = gaps_b;
    float toward_b = -1.0;
    if (greatest_of(gaps_a) > greatest_of(gaps_b) + bias) {
        reference = a;
        incident = b;
        gaps = gaps_a;
        toward_b = 1.0;
    }
    reference = led_by(reference, gaps);
    reference.axes.z *= sign_of(dot3(reference.axes.z, incident.center - reference.center));
    Parting parting = Parting(reference.axes.z * toward_b, greatest_of(gaps));

    PatchPoints points;
    uint count = 0u;
    bool near = greater(parting.gap, edges.parting.gap) < CONTACT_MARGIN;
    if (near && edges.parting.gap <= parting.gap + bias) {
        count = face_points(reference, incident, half_a, bias, points);
    }
    if (count == 0u && edges.parting.gap > parting.gap) {
        parting = edges.parting;
        points.at[0] = edge_point(a, b, edges);
        count = near ? 1u : 0u;
    }

    return patch_collision(pose, parting.normal, points, count, 0u, packed_direction(parting.normal));
}
