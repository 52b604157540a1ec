// Clipping of one support feature to another, in a frame whose z axis is the contact normal.
//
// Seen from above, the overlap of two convex polygons that wind the same way is a polygon whose every corner is where
// an edge of one of them, clipped to the other, starts. So each edge has a fixed place among the candidates, and all
// lanes do the same work.

#include "shared/collision/face_clipping.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/convex.glsl"
#include "shared/shape/mesh.glsl"

// A feature's outline, as the line of each side: a point p lies x p.x + y p.y + z inside it.
struct Outline {
    vec3 sides[FEATURE_POINTS];
    uint count;
    // 1 if it winds counter-clockwise, and else -1.
    float winding;
};

Feature feature_in_frame(Axes frame, Feature feature) {
    Feature local = feature;
    for (int i = 0; i < FEATURE_POINTS; i++) {
        local.at[i] = onto_axes(frame, feature.at[i]);
    }
    local.normal = onto_axes(frame, feature.normal);
    return local;
}

// An edge as a narrow face, so that another edge can be clipped to it.
Feature widened_edge(Feature edge, float reach) {
    vec3 along = edge.at[1] - edge.at[0];
    vec3 aside = unit_or_zero(vec3(-along.y, along.x, 0.0)) * reach;
    vec3 none = vec3(0.0);
    return Feature(
        vec3[6](edge.at[0] - aside, edge.at[1] - aside, edge.at[1] + aside, edge.at[0] + aside, none, none), 4u,
        unit_or_zero(cross3(along, aside)));
}

// The corner after one of a feature's.
vec3 next_corner(Feature feature, int corner) {
    return uint(corner + 1) < feature.count ? feature.at[(corner + 1) % FEATURE_POINTS] : feature.at[0];
}

Outline outline_of(Feature face) {
    Outline outline;
    outline.count = face.count;
    outline.winding = sign_of(flush_to_zero(signed_area(face.at[0], face.at[1], face.at[2]), LEAST_DIVISOR));
    for (int i = 0; uint(i) < face.count; i++) {
        vec3 along = next_corner(face, i) - face.at[i];
        vec3 inward = unit_or_zero(vec3(-along.y, along.x, 0.0)) * outline.winding;
        outline.sides[i] = vec3(inward.xy, -dot3(inward, face.at[i]));
    }
    return outline;
}

float inset_from(vec3 side, vec3 point) { return side.x * point.x + side.y * point.y + side.z; }

// How far a point lies inside an outline; negative outside.
float inset_in(Outline outline, vec3 point) {
    float least = HUGE;
    for (int i = 0; uint(i) < outline.count; i++) {
        least = exact_min(least, inset_from(outline.sides[i], point));
    }
    return flush_to_zero(least, TINY);
}

// The part of an edge from the share `entry` of its length to `exit`, where it leaves by the side `exit_side`.
struct ClippedEdge {
    float entry;
    float exit;
    uint exit_side;
};

// Cyrus and Beck's clipping, to an outline that is grown by `tolerance`. Nothing is left if the entry is past the exit.
ClippedEdge clipped_edge(vec3 start, vec3 end, Outline outline, float tolerance) {
    ClippedEdge edge = ClippedEdge(0.0, 1.0, NONE);
    for (int i = 0; uint(i) < outline.count; i++) {
        float from = inset_from(outline.sides[i], start) + tolerance;
        float to = inset_from(outline.sides[i], end) + tolerance;
        float crossing = abs(from) * reciprocal(abs(from - to));
        edge.entry = from < 0.0 ? exact_max(edge.entry, to < 0.0 ? 2.0 : crossing) : edge.entry;
        if (to < 0.0 && crossing < edge.exit) {
            edge = ClippedEdge(edge.entry, crossing, uint(i));
        }
    }
    return edge;
}

// The corners of the part of `incident` that lies over `reference`, whose outline is given. Each z is the height of the
// reference plane above the point. `slope` is that plane's normal, scaled to a z of 1.
Candidates clip_feature(Feature incident, Feature reference, Outline outline, vec3 slope, float tolerance) {
    Candidates found;
    for (int i = 0; i < CANDIDATES; i++) {
        found.at[i].z = HUGE;
    }
    bool is_face = incident.count > 2u;
    bool winds_alike = true;
    if (is_face) {
        Outline own = outline_of(incident);
        winds_alike = own.winding == outline.winding;
        vec3 own_slope = incident.normal * signed_reciprocal(incident.normal.z);
        for (int i = 0; uint(i) < reference.count; i++) {
            vec3 corner = winds_alike ? reference.at[i] : next_corner(reference, i);
            vec3 point = vec3(corner.xy, corner.z + dot3(own_slope, incident.at[0] - corner));
            found.at[FEATURE_POINTS + i] = candidate(point, inset_in(own, corner) > tolerance);
        }
    }
    for (int i = 0; uint(i) < incident.count; i++) {
        vec3 start = incident.at[i];
        vec3 along = next_corner(incident, i) - start;
        ClippedEdge edge = clipped_edge(start, start + along, outline, tolerance);
        found.at[i] = candidate(start + along * edge.entry, edge.entry <= edge.exit);
        uint exit_side = is_face && edge.entry < edge.exit ? edge.exit_side : NONE;
        for (int side = 0; side < FEATURE_POINTS; side++) {
            int place = FEATURE_POINTS + side;
            found.at[place] = exit_side == uint(side) ? start + along * edge.exit : found.at[place];
        }
    }
    for (int i = 0; i < CANDIDATES; i++) {
        found.at[i].z = found.at[i].z < HUGE ? dot3(slope, reference.at[0] - found.at[i]) : HUGE;
    }
    return found;
}

// Puts a candidate in the last place that is free, if any is, unless one is within `tolerance` of it already. Copies
// would make a few points pass for more than a manifold has room for.
void add_candidate(inout Candidates found, vec3 point, float tolerance) {
    bool is_placed = false;
    for (int i = 0; i < CANDIDATES; i++) {
        is_placed = max_component(abs(found.at[i] - point)) < tolerance || is_placed;
    }
    for (int i = CANDIDATES - 1; i >= 0 && !is_placed; i--) {
        is_placed = found.at[i].z >= HUGE;
        found.at[i] = is_placed ? point : found.at[i];
    }
}

// Adds to the candidates those vertices of a hull that lie over the reference face, lower than `limit`, and farthest
// out each way. One face is too little to stand for a flat hull of many: it would rock on that, and sink in with the
// rest. `hull` is in the reference's frame, `base` is a point of the reference, and `up` leads from there to the hull.
void add_outliers(inout Candidates found, Convex hull, Outline outline, vec3 base, vec3 slope, float up, float limit) {
    uint first = geometry_of(hull.shape) + 1u;
    uint count = geometry[first - 1u].x;
    vec3 local_slope = onto_axes(hull.axes, slope);
    float center_height = dot3(slope, base - hull.center);
    vec4 farthest = vec4(-HUGE);
    vec3 outliers[4];
    for (int index = 0; uint(index) < count; index++) {
        vec3 vertex = geometry_vector_after(first, index).xyz;
        float height = center_height - dot3(local_slope, vertex);
        if (height * up < limit) {
            vec3 point = vec3((hull.center + from_axes(hull.axes, vertex)).xy, height);
            bool is_over = inset_in(outline, point) >= 0.0;
            vec4 outward = vec4(point.xy, -point.xy);
            for (int i = 0; i < 4; i++) {
                if (is_over && outward[i] > farthest[i]) {
                    farthest[i] = outward[i];
                    outliers[i] = point;
                }
            }
        }
    }
    for (int i = 0; i < 4 && farthest.x > -HUGE; i++) {
        add_candidate(found, outliers[i], FEATURE_BIAS * max_component(hull.half_extents));
    }
}
