// The manifold of any two convex shapes, or of one and a triangle of a mesh. A closed form, GJK or EPA finds the
// normal, and clipping the two support features against each other gives the points, unless they only cross. As for
// cuboids, all is in b's axes with the origin at a's centre.

#include "shared/collision/cuboids.glsl"
#include "shared/collision/face_clipping.glsl"
#include "shared/collision/feature_clipping.glsl"
#include "shared/collision/manifold.glsl"
#include "shared/collision/pair.glsl"
#include "shared/collision/separation.glsl"
#include "shared/collision/triangle_edges.glsl"
#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/convex.glsl"
#include "shared/shape/mesh.glsl"

// How a pair comes to the narrow phase.
struct Approach {
    // Its `point_margin`.
    float margin;
    // The most that rotation moves one surface against the other in this step.
    float swing;
    // Not zero if it had a contact in the last step, and needs no time of impact.
    uint had_contact;
    // The normal of that contact, in b's frame.
    vec3 last_normal;
};

// Half of a shape's middle dimension.
float half_width(Convex shape) {
    vec3 extents = shape.half_extents;
    return clamped(extents.x, exact_min(extents.y, extents.z), exact_max(extents.y, extents.z)) + shape.radius;
}

struct FeaturePoints {
    ManifoldPoints points;
    uint count;
};

// The contact points where two support features overlap. The feature that faces the normal better is
// the reference, and a triangle always is. No point's separation is less than `min_separation`. `width` is the
// lesser `half_width`.
FeaturePoints feature_points(
    Convex a, Convex b, Feature feature_a, Feature feature_b, vec3 normal, float min_separation, float size,
    float width, Approach approach
) {
    FeaturePoints result;
    vec3 tangent = perpendicular(normal);
    Axes frame = Axes(tangent, cross3(normal, tangent), normal);
    bool a_is_reference = dot3(feature_a.normal, normal) > FEATURE_BIAS - dot3(feature_b.normal, normal)
        && shape_of(b.shape) != SHAPE_MESH;
    Feature reference = feature_in_frame(frame, a_is_reference ? feature_a : feature_b);
    float same_point = SAME_POINT * exact_min(size, MAX_POINT_ASPECT * width);
    if (reference.count == 2u) {
        same_point = SAME_POINT * size;
        reference = widened_edge(reference, 0.2 * same_point);
    }
    if (abs(reference.normal.z) < STEEP_FEATURE) {
        return result;
    }
    vec3 slope = reference.normal * signed_reciprocal(reference.normal.z);
    Feature incident = feature_in_frame(frame, a_is_reference ? feature_b : feature_a);
    Outline outline = outline_of(reference);
    Candidates found = clip_feature(incident, reference, outline, slope, 0.1 * FEATURE_BIAS * size);
    float toward_reference = a_is_reference ? -1.0 : 1.0;
    Convex hull = a_is_reference ? b : a;
    if (shape_of(hull.shape) == SHAPE_HULL) {
        hull.center = onto_axes(frame, hull.center);
        hull.axes = Axes(onto_axes(frame, hull.axes.x), onto_axes(frame, hull.axes.y), onto_axes(frame, hull.axes.z));
        // A vertex may come down in this step, or while the manifold is recycled.
        float recycled = 0.5 * exact_min(RECYCLE_DISTANCE, RECYCLE_SHARE * size);
        float fall = approach.had_contact != 0u ? 2.0 * approach.swing + recycled : approach.margin;
        float limit = exact_max(min_separation, 0.0) + a.radius + b.radius + FEATURE_BIAS * size + fall;
        add_outliers(found, hull, outline, reference.at[0], slope, toward_reference, limit);
    }
    for (int i = 0; i < CANDIDATES; i++) {
        vec3 point = found.at[i];
        float separation = exact_max(point.z * toward_reference - (a.radius + b.radius), min_separation);
        found.at[i] = candidate(vec3(point.xy, separation), point.z < HUGE);
    }
    Corners corners = reduce_manifold(found, usual_lean(), SAME_DEPTH * size, same_point, approach.margin);
    for (int i = 0; i < 4; i++) {
        vec3 corner = corners.at[i];
        float surface = dot3(slope, reference.at[0] - vec3(corner.xy, 0.0))
            - toward_reference * (a_is_reference ? a.radius : b.radius);
        vec3 midway = vec3(corner.xy, surface - 0.5 * toward_reference * corner.z);
        result.points.at[i] = ManifoldPoint(from_axes(frame, midway), corner.z);
    }
    result.count = corners.count;
    return result;
}

// A cuboid b, cut down to its part near a, whose small distances would be lost to rounding beside a large cuboid's.
Convex trimmed_cuboid(Convex b, float reach) {
    vec3 limit = vec3(3.0 * reach + 2.0 * SPECULATIVE_DISTANCE + abs(max_component(abs(b.center) - b.half_extents)));
    vec3 low = exact_max3(b.center - b.half_extents, -limit);
    vec3 high = exact_min3(b.center + b.half_extents, limit);
    return Convex(0.5 * (low + high), b.axes, 0.5 * (high - low), 0.0, b.shape);
}

// The flat facet that stands for a vast curved surface b around its point nearest to a.
//
// On a ball of radius R, a face that tilts by a small angle touches R times that angle further on, which no contact
// point that is fixed for a step can follow: a crate would rock for ever. Real surfaces flatten, and so does this one,
// out to where it would sag by d, which is sqrt(2 R d) away. Along a tube it is flat to the tube's ends.
Feature facet(Convex b, Separation found, float radius, float size) {
    vec3 middle = found.witness + found.normal * (found.gap - b.radius);
    float reach = exact_min(exact_sqrt(2.0 * radius * FACET_SAG * size), 4.0 * size);
    vec3 along = perpendicular(found.normal);
    vec2 ends = vec2(-reach, reach);
    if (b.half_extents.y > 0.0 && abs(found.normal.y) < FEATURE_TILT) {
        along = unit_or_zero(flattened(b.axes.y, found.normal));
        float to_center = b.center.y - middle.y;
        ends = vec2(
            clamped(to_center - b.half_extents.y, -4.0 * size, 0.0),
            clamped(to_center + b.half_extents.y, 0.0, 4.0 * size));
    }
    vec3 aside = cross3(found.normal, along) * reach;
    vec3 first = middle + along * ends.x;
    vec3 last = middle + along * ends.y;
    vec3 none = vec3(0.0);
    return Feature(vec3[6](first - aside, last - aside, last + aside, first + aside, none, none), 4u, -found.normal);
}

// If a feature is a line on a cylinder's side, moves it round to face `direction`. A force along that from any other
// line would miss the axis, and a fast wheel would trip on it.
void turn_side(inout Feature feature, Convex shape, vec3 direction) {
    if (shape.shape == SHAPE_CYLINDER && feature.count == 2u) {
        vec3 outward = unit_or_zero(flattened(direction, shape.axes.y)) * shape.half_extents.x;
        vec3 shift = outward - flattened(feature.at[0] - shape.center, shape.axes.y);
        feature.at[0] += shift;
        feature.at[1] += shift;
    }
}

// For the same reason, moves a point sideways onto the plane through a cylinder's axis and `normal`. A witness whose
// gap is right to within e may lie sqrt(2 r e) round a side of radius r, which is millimetres.
vec3 centered_on_side(vec3 point, Feature feature, Convex shape, vec3 normal) {
    if (shape.shape == SHAPE_CYLINDER && feature.count == 2u) {
        vec3 sideways = unit_or_zero(cross3(shape.axes.y, normal));
        point += sideways * dot3(sideways, shape.center - point);
    }
    return point;
}

// The separation of a pair's cores. `guess` is a unit normal, or zero. A deeper overlap than `most_lifted` is found
// afresh.
Separation pair_separation(Convex a, Convex b, vec3 guess, float size, float most_lifted, Approach approach) {
    float thinnest =
        min_component(shape_of(b.shape) == SHAPE_MESH ? a.half_extents : exact_min3(a.half_extents, b.half_extents));
    vec3 start = approach.had_contact != 0u ? approach.last_normal : guess;
    Precision wanted = Precision(
        size, a.radius + b.radius + SPECULATIVE_DISTANCE + REFINED_CLEARANCE,
        approach.had_contact != 0u ? exact_min(SHALLOW_OVERLAP * thinnest, most_lifted) : 0.0, 0.0);
    start = squared_length(start) > 0.5 ? start : vec3(0.0, 1.0, 0.0);
    return core_separation(a, b, start, wanted, TOUCHING_CORES * size);
}

// Whether two colliders are capsules that lie well across each other, and so meet in their nearest points alone.
bool are_crossed_capsules(WorldCollider a, WorldCollider b) {
    return a.shape == SHAPE_CAPSULE && b.shape == SHAPE_CAPSULE
        && abs(dot3(axes_of(a.rotation).y, axes_of(b.rotation).y)) < SIDE_BY_SIDE;
}

// Whether a contact with one side of a sheet, through `point` and with its back facing `inward`, is left to the other
// side, which the origin is in front of. For an origin in the sheet, the side that faces down gives way.
bool gives_way(vec3 point, vec3 inward, bool hidden) {
    float height = dot3(inward, point);
    return height == 0.0 ? dot3(inward, vec3(0.01, 1.0, 0.0001)) > 0.0 : hidden && height < 0.0;
}

// The point between two surfaces that are this far apart, from the witness on a's core.
ManifoldPoint midway_point(Convex a, Separation found, float separation) {
    return ManifoldPoint(found.witness + found.normal * (a.radius + 0.5 * separation), separation);
}

// The manifold of two colliders, with no points if they are more than the contact margin apart. `axis` is their
// pair's field of that name.
IN_LANES(collide_convex)
ManifoldCollision collide_convex(WorldCollider collider_a, WorldCollider collider_b, uint axis, Approach approach) {
    uint triangle = shape_of(collider_b.shape) == SHAPE_MESH ? axis : 0u;
    RelativePose pose = relative_pose(collider_a, collider_b);
    Convex a = Convex(
        vec3(0.0), axes_of(pose.rotation), collider_a.half_extents, collider_a.radius, collider_a.shape);
    Axes unrotated = axes_of(no_rotation());
    Convex b = Convex(-pose.position, unrotated, collider_b.half_extents, collider_b.radius, collider_b.shape);
    float size = max_component(a.half_extents) + a.radius;
    float radii = a.radius + b.radius;
    ManifoldCollision no_contact;
    no_contact.axis = triangle;

    // A triangle's face normal is tried first, and usually spares GJK.
    Triangle face;
    Separation along_face = Separation(vec3(0.0), 0.0, vec3(0.0));
    bool is_triangle = triangle != 0u;
    bool face_decides = false;
    bool in_front = false;
    if (is_triangle) {
        face = triangle_of(b.shape, triangle - 1u);
        along_face.normal = -triangle_normal(face.corners);
        face.corners = Axes(face.corners.x + b.center, face.corners.y + b.center, face.corners.z + b.center);
        b.axes = face.corners;
        along_face.witness = support(a, along_face.normal);
        along_face.gap = dot3(along_face.normal, face.corners.x - along_face.witness);
        in_front = dot3(along_face.normal, face.corners.x) > 0.0;
        // What has sunk in beside a sharp edge may have a shorter way out than through the face.
        bool is_smooth = along_face.gap >= 0.0 || min_component(face.convexities) > SHARP_EDGE;
        face_decides = along_face.gap - radii >= SPECULATIVE_DISTANCE
            || (in_front && is_smooth && lies_over(face.corners, -along_face.normal, along_face.witness));
    } else if (b.shape == SHAPE_CUBOID) {
        b = trimmed_cuboid(b, outer_radius(collider_a));
    }

    Separation found = along_face;
    float reach = 3.0 * outer_radius(collider_a) + 2.0 * SPECULATIVE_DISTANCE;
    if (!face_decides) {
        Convex near = b;
        if (is_triangle) {
            near.axes = trimmed_triangle(b.axes, reach);
        }
        // A body that slides over the top of a tile must not go on taking the tile's side for its way out.
        float most_lifted = is_triangle && min_component(face.convexities) <= SHARP_EDGE ? GRAZE_DEPTH : HUGE;
        vec3 guess = is_triangle ? along_face.normal : unit_or_zero(b.center);
        found = pair_separation(a, near, guess, size, most_lifted, approach);
    }
    if (found.gap - radii >= SPECULATIVE_DISTANCE) {
        no_contact.axis = is_triangle ? triangle : packed_direction(found.normal);
        no_contact.clearance = packed_clearance(found.gap - radii);
        return no_contact;
    }

    bool is_slow = approach.margin == SPECULATIVE_DISTANCE;
    if (is_slow && are_crossed_capsules(collider_a, collider_b) && !is_vast_radius(b.radius, collider_a)) {
        ManifoldPoints nearest;
        nearest.at[0] = midway_point(a, found, found.gap - radii);
        return manifold_collision(pose, found.normal, nearest, 1u, 0u, 0u);
    }

    // Through a hidden edge or the back, only what lies over the face is pushed, and to the front.
    bool hidden = false;
    no_contact.clearance = packed_clearance(SPECULATIVE_DISTANCE + HIDDEN_CLEARANCE * (found.gap - radii));
    if (is_triangle && !face_decides) {
        Exposure exposure = exposure_of(face, -along_face.normal, -found.normal, size, reach);
        // A ledge's side must not push what has sunk a little into its top.
        if (exposure == NORMAL_PAST_RIDGE && !lies_over(face.corners, -along_face.normal, vec3(0.0))) {
            return no_contact;
        }
        hidden = exposure != NORMAL_EXPOSED;
    }
    // What was pressed through from the front is pushed back. What rests on the back of a thin shell is not pulled in.
    bool was_in_front = dot3(approach.last_normal, along_face.normal) > STEEP_FEATURE;
    bool from_behind = !was_in_front && (!in_front || dot3(found.normal, along_face.normal) < -STEEP_FEATURE);
    // Both sides of a sheet would pin what lies across it.
    if (is_triangle && from_behind && gives_way(face.corners.x, along_face.normal, hidden)) {
        if (is_two_sided(b.shape)) {
            return no_contact;
        }
    }
    float true_separation = found.gap - radii;
    float true_depth = exact_min(true_separation, 0.0);
    float deepest_hidden =
        from_behind ? BACKFACE_DEPTH * true_depth : HIDDEN_DEPTH * true_depth - 2.0 * SPECULATIVE_DISTANCE;
    // Each triangle has a time of impact of its own, so a point that strikes an edge may be just outside both.
    bool strikes_edge = approach.margin > SPECULATIVE_DISTANCE && approach.had_contact == 0u && !from_behind
        && found.gap - along_face.gap < 0.25 * graze_depth(size);
    found = hidden ? along_face : found;
    Feature feature_a = support_feature(a, found.normal);
    Feature feature_b = support_feature(b, -found.normal);
    for (int side = 0; side < 2 && !hidden && !face_decides; side++) {
        // A face's own normal is exact, where that of GJK or EPA is only close.
        vec3 normal = side == 0 ? feature_a.normal : -feature_b.normal;
        if (dot3(normal, found.normal) > SAME_FACE) {
            vec3 between = side == 0 ? support(b, -normal) - feature_a.at[0] : feature_b.at[0] - support(a, normal);
            float face_separation = dot3(normal, between);
            if (face_separation > found.gap - FEATURE_BIAS * exact_min(size, 1.0)) {
                if (side == 0) {
                    turn_side(feature_b, b, -normal);
                } else {
                    turn_side(feature_a, a, normal);
                }
                found = Separation(normal, face_separation, found.witness);
            }
        }
    }

    float separation = found.gap - radii;
    float width = exact_min(half_width(a), half_width(b));
    float curvature_radius = b.shape == SHAPE_CYLINDER && feature_b.count == 2u ? b.half_extents.x : b.radius;
    if (is_vast_radius(curvature_radius, collider_a)) {
        feature_b = facet(b, found, curvature_radius, size);
        b.radius = 0.0;
    }
    FeaturePoints clipped;
    if (feature_a.count > 1u || hidden) {
        clipped = feature_points(a, b, feature_a, feature_b, found.normal, separation, size, width, approach);
    }
    ManifoldPoints points = clipped.points;
    // Where two lines cross, clipping leaves a point at the side of one, which would set a log rolling.
    uint count = feature_a.count == 2u && feature_b.count == 2u && clipped.count == 1u ? 0u : clipped.count;
    float lowest = least_separation(point_separations(points), count);
    float allowance = (FEATURE_BIAS + (count == 4u && lowest < 0.0 ? SAME_DEPTH : 0.0)) * size;
    if (hidden) {
        count = lowest > deepest_hidden ? count : 0u;
        if (count == 0u && strikes_edge && feature_a.count == 1u) {
            points.at[0] = ManifoldPoint(midway_point(a, found, separation).position, true_separation);
            count = 1u;
        }
        if (count == 0u && true_depth < 0.0 && !from_behind) {
            // In a corner, the deepest point for each wall may lie beyond the other. The line to it still pierces one.
            float height = exact_max(dot3(found.normal, face.corners.x), 0.0);
            vec3 pierced = along_face.witness * (height * reciprocal(dot3(found.normal, along_face.witness)));
            points.at[0] = ManifoldPoint(pierced, exact_max(separation, HIDDEN_DEPTH * true_depth));
            count = along_face.gap < 0.0 && lies_over(face.corners, -found.normal, pierced) ? 1u : 0u;
        }
    } else if (lowest > separation + allowance) {
        // Clipping missed the deepest point, so the witness supplies it.
        count = min_word(count + 1u, 4u);
        vec3 midway = midway_point(a, found, separation).position;
        midway = centered_on_side(centered_on_side(midway, feature_b, b, found.normal), feature_a, a, found.normal);
        for (int i = 0; i < 4; i++) {
            points.at[i] = uint(i + 1) == count ? ManifoldPoint(midway, separation) : points.at[i];
        }
    }
    ManifoldCollision collision = manifold_collision(pose, found.normal, points, count, triangle, triangle);
    bool is_overstated = hidden && exact_min(lowest, points.at[0].separation) < true_separation - FEATURE_BIAS * size;
    collision.origin.count_and_triangle |= is_overstated ? MANIFOLD_OVERSTATED : 0u;
    return count == 0u ? no_contact : collision;
}
