// Any two convex shapes, or one and a triangle of a mesh. As for cuboids, all is in b's axes with the
// origin at a's centre.

// The part of `subject` that lies over `clipper`, both in a frame whose z axis is the normal.
// Sutherland and Hodgman's method. Each z becomes the height of the clipper's plane above it.
Candidates overlap_of(Feature subject, Feature clipper, vec3 slope, float tolerance) {
    Candidates points;
    uint count = subject.count;
    for (int i = 0; i < FEATURE_POINTS; i++) {
        points.at[i] = subject.at[i];
    }
    float inward = sign_of(swept_area(clipper.at[0], clipper.at[1], clipper.at[2]));
    for (uint side = 0u; side < clipper.count && count != 0u; side++) {
        vec3 start = clipper.at[side];
        vec3 along = clipper.at[(side + 1u) % clipper.count] - start;
        vec3 inside = unit_or_zero(vec3(-along.y, along.x, 0.0)) * inward;
        Candidates before = points;
        vec3 last = before.at[count - 1u];
        uint kept = 0u;
        for (uint i = 0u; i < count; i++) {
            vec3 point = before.at[i];
            float from = dot3(inside, last - start) + tolerance;
            float to = dot3(inside, point - start) + tolerance;
            if ((from < 0.0) != (to < 0.0) && kept < uint(CANDIDATES)) {
                points.at[kept] = last + (point - last) * (abs(from) * reciprocal(abs(from - to)));
                kept += 1u;
            }
            if (to >= 0.0 && kept < uint(CANDIDATES)) {
                points.at[kept] = point;
                kept += 1u;
            }
            last = point;
        }
        count = kept;
    }
    for (int i = 0; i < CANDIDATES; i++) {
        vec3 point = points.at[i];
        points.at[i].z = uint(i) < count ? dot3(slope, clipper.at[0] - point) : HUGE;
    }
    return points;
}

Feature seen_in(Axes frame, Feature feature) {
    Feature seen = feature;
    for (int i = 0; i < FEATURE_POINTS; i++) {
        seen.at[i] = onto_axes(frame, feature.at[i]);
    }
    seen.normal = onto_axes(frame, feature.normal);
    return seen;
}

// An edge as a narrow face, so that another edge can be clipped to it.
Feature widened(Feature edge, float half_width) {
    vec3 along = edge.at[1] - edge.at[0];
    vec3 aside = unit_or_zero(vec3(-along.y, along.x, 0.0)) * half_width;
    vec3 none = vec3(0.0);
    return Feature(
        vec3[6](edge.at[0] - aside, edge.at[1] - aside, edge.at[1] + aside, edge.at[0] + aside, none, none), 4u,
        unit_or_zero(cross3(along, aside)));
}

// Where the features that face each other overlap. `least` bounds each point's separation.
uint feature_points(Convex a, Convex b, Feature of_a, Feature of_b, vec3 normal, float least, float size, out PatchPoints points) {
    vec3 tangent = perpendicular(normal);
    Axes frame = Axes(tangent, cross3(normal, tangent), normal);
    bool a_clips = dot3(of_a.normal, normal) > FEATURE_BIAS - dot3(of_b.normal, normal) && shape_of(b.shape) != SHAPE_MESH;
    Feature clipper = seen_in(frame, a_clips ? of_a : of_b);
    if (clipper.count == 2u) {
        clipper = widened(clipper, 0.2 * SAME_POINT * size);
    }
    if (abs(clipper.normal.z) < STEEP_FEATURE) {
        return 0u;
    }
    vec3 slope = clipper.normal * signed_reciprocal(clipper.normal.z);
    Candidates found = overlap_of(seen_in(frame, a_clips ? of_b : of_a), clipper, slope, 0.1 * FEATURE_BIAS * size);
    float toward_clipper = a_clips ? -1.0 : 1.0;
    for (int i = 0; i < CANDIDATES; i++) {
        vec3 point = found.at[i];
        found.at[i] = candidate(vec3(point.xy, greater(point.z * toward_clipper - (a.radius + b.radius), least)), point.z < HUGE);
    }
    Corners corners = widest_corners(found, 0.25 * FEATURE_BIAS, SAME_POINT * size);
    for (int i = 0; i < 4; i++) {
        vec3 corner = corners.at[i];
        float surface = dot3(slope, clipper.at[0] - vec3(corner.xy, 0.0)) - toward_clipper * (a_clips ? a.radius : b.radius);
        points.at[i] = PatchPoint(from_axes(frame, vec3(corner.xy, surface - 0.5 * toward_clipper * corner.z)), corner.z);
    }
    return corners.count;
}

// A cuboid b, cut down to its part near a, whose small distances would be lost beside a large one's.
Convex trimmed(Convex b, float reach) {
    vec3 limit = vec3(3.0 * reach + 2.0 * CONTACT_MARGIN + abs(greatest_of(abs(b.center) - b.half_extents)));
    vec3 low = greater3(b.center - b.half_extents, -limit);
    vec3 high = lesser3(b.center + b.half_extents, limit);
    return Convex(0.5 * (low + high), b.axes, 0.5 * (high - low), 0.0, b.shape);
}

// Whether the surface around a triangle really looks this way anywhere. If not, the direction belongs
// to an edge inside the surface, and would be felt as a bump.
bool is_exposed(Triangle triangle, vec3 front, vec3 outward, float size) {
    vec3 corners[3] = vec3[3](triangle.corners.x, triangle.corners.y, triangle.corners.z);
    vec3 heights = onto_axes(triangle.corners, outward);
    float rise = dot3(outward, front);
    bool exposed = rise > -STEEP_FEATURE;
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3;
        int opposite = (i + 2) % 3;
        // An edge counts unless the contact is clearly at the corner opposite, or along another edge.
        float slack = SAME_POINT * size * (1.0 - rise * rise);
        bool touched = heights[opposite] <= greater(heights[i], heights[next]) - slack || abs(heights[i] - heights[next]) < slack;
        float beyond = dot3(outward, unit_or_zero(cross3(corners[next] - corners[i], front)));
        float fold = triangle.folds[i];
        exposed = exposed && !(touched && beyond > EDGE_TOLERANCE && beyond * fold - rise * root(1.0 - fold * fold) > EDGE_TOLERANCE);
    }
    return exposed;
}

bool lies_over(Axes corners, vec3 front, vec3 point) {
    return least_of(vec3(
        dot3(front, cross3(corners.y - corners.x, point - corners.x)), dot3(front, cross3(corners.z - corners.y, point - corners.y)),
        dot3(front, cross3(corners.x - corners.z, point - corners.z)))) >= 0.0;
}

// `triangle` is b's, counted from one, if b is a mesh. The patch has no points if they are apart.
PatchCollision collide_convex(Placed placed_a, Placed placed_b, uint triangle) {
    Relative pose = relative_pose(placed_a, placed_b);
    Convex a = Convex(vec3(0.0), axes_of(pose.rotation), placed_a.half_extents, placed_a.radius, placed_a.shape);
    Convex b = Convex(-pose.position, axes_of(vec4(0.0, 0.0, 0.0, 1.0)), placed_b.half_extents, placed_b.radius, placed_b.shape);
    float size = greatest_of(a.half_extents) + a.radius;
    float radii = a.radius + b.radius;
    PatchPoints points;
    PatchCollision nothing;
    nothing.axis = triangle;

    Triangle face;
    Separation frontal = Separation(vec3(0.0), 0.0, vec3(0.0));
    bool is_triangle = triangle != 0u;
    bool settled = false;
    if (is_triangle) {
        face = triangle_of(b.shape, triangle - 1u);
        frontal.normal = -triangle_normal(face.corners);
        face.corners = Axes(face.corners.x + b.center, face.corners.y + b.center, face.corners.z + b.center);
        b.axes = face.corners;
        frontal.witness = support(a, frontal.normal);
        frontal.gap = dot3(frontal.normal, face.corners.x - frontal.witness);
        bool in_front = dot3(frontal.normal, face.corners.x) > 0.0;
        // What has sunk in beside a sharp edge may have a shorter way out than through the face.
        bool is_plain = frontal.gap >= 0.0 || least_of(face.folds) > SHARP_FOLD;
        settled = frontal.gap - radii >= CONTACT_MARGIN || (in_front && is_plain && lies_over(face.corners, -frontal.normal, frontal.witness));
    } else if (b.shape == SHAPE_CUBOID) {
        b = trimmed(b, length3(a.half_extents) + a.radius);
    }

    Separation found = frontal;
    if (!settled) {
        vec3 guess = is_triangle ? frontal.normal : unit_or_zero(b.center);
        Convex near = b;
        if (is_triangle) {
            near.axes = trimmed_triangle(b.axes, 3.0 * (length3(a.half_extents) + a.radius) + 2.0 * CONTACT_MARGIN);
        }
        found = separation_of(a, near, squared_length(guess) > 0.5 ? guess : vec3(0.0, 1.0, 0.0), size, radii + CONTACT_MARGIN);
    }
    if (found.gap - radii >= CONTACT_MARGIN) {
        return nothing;
    }

    // Through a hidden edge or the back, only what lies over the face is pushed, and to the front.
    bool hidden = is_triangle && !settled && !is_exposed(face, -frontal.normal, -found.normal, size);
    float deepest_hidden = HIDDEN_DEPTH * lesser(found.gap - radii, 0.0) - 2.0 * CONTACT_MARGIN;
    found = hidden ? frontal : found;
    Feature of_a = feature_toward(a, found.normal);
    Feature of_b = feature_toward(b, -found.normal);
    for (int side = 0; side < 2 && !hidden && !settled; side++) {
        // A face's own normal is exact, where a search's is only close.
        vec3 normal = side == 0 ? of_a.normal : -of_b.normal;
        if (dot3(normal, found.normal) > SAME_FACE) {
            float gap = dot3(normal, support(b, -normal) - support(a, normal));
            found = gap > found.gap - FEATURE_BIAS * lesser(size, 1.0) ? Separation(normal, gap, found.witness) : found;
        }
    }

    float separation = found.gap - radii;
    uint count = of_a.count > 1u || hidden ? feature_points(a, b, of_a, of_b, found.normal, separation, size, points) : 0u;
    if (hidden) {
        count = points.at[0].separation > deepest_hidden ? count : 0u;
    } else if (count == 0u || points.at[0].separation > separation + FEATURE_BIAS * size) {
        count = lesser_word(count + 1u, 4u);
        points.at[count - 1u] = PatchPoint(found.witness + found.normal * (a.radius + 0.5 * separation), separation);
    }
    return patch_collision(pose, found.normal, points, count, triangle, triangle);
}
