// The debug lines of contacts.

#include "shared/collision/contact.glsl"
#include "shared/collision/manifold.glsl"
#include "shared/collision/spheres.glsl"
#include "shared/debug/stroke.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/step/reports.glsl"

const uint POINT_STROKES = 3u;
const uint MANIFOLD_STROKES = 12u;

// The normal, and a cross in the plane of the contact.
Stroke touch_stroke(DebugView view, vec3 point, vec3 normal, uint index) {
    vec3 across = perpendicular(normal) * (0.25 * view.marker);
    vec3 arm = index == 1u ? across : cross3(normal, across);
    if (index == 0u) {
        return straight(point, point + normal * view.marker, INK_RED);
    }
    return straight(point - arm, point + arm, INK_WHITE);
}

// Normals lead from b to a, which is the smaller, and so out of the ground.
Stroke point_stroke(DebugView view, Contact contact, PointManifold manifold, uint index) {
    if (!is_still_touching(contact, manifold.separation)) {
        return no_stroke();
    }
    WorldCollider a = drawn_collider(view, contact.collider_a);
    return touch_stroke(view, a.position + sphere_contact_offset(a, manifold), -manifold.normal, index);
}

Stroke manifold_stroke(DebugView view, Contact contact, ManifoldOrigin origin, ManifoldPoints points, uint index) {
    uint point = index / POINT_STROKES;
    if (point >= point_count(origin) || !is_still_touching(contact, origin.separation)) {
        return no_stroke();
    }
    vec4 frame = drawn_collider(view, contact.collider_b).rotation;
    vec3 position = drawn_collider(view, contact.collider_a).position + rotate(frame, points.at[point].position);
    return touch_stroke(view, position, -rotate(frame, origin.normal), index % POINT_STROKES);
}
