// Contacts as the user is told of them, between steps.

#include "shared/collision/contact.glsl"
#include "shared/collision/event.glsl"
#include "shared/collision/manifold.glsl"
#include "shared/collision/spheres.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/mesh.glsl"
#include "shared/step/touching.glsl"
#include "shared/tables/scene.glsl"

struct ContactReport {
    ColliderKey a;
    ColliderKey b;
    vec3 point;
    float impulse;
    // From a to b.
    vec3 normal;
    float depth;
    // The user's number for the mesh's triangle, or NONE.
    uint triangle;
    uint unused_0;
    uint unused_1;
    uint unused_2;
};

// Whether a collider and its body are as the last step left them.
bool is_undisturbed(uint collider, uint body) {
    return colliders[collider].shape != SHAPE_NONE && colliders[collider].body == body
        && !has_bits(poses[body].status, STATUS_FRESH | STATUS_TELEPORTED);
}

// Whether a contact touched in the last step, and no edit has made that meaningless.
bool is_still_touching(Contact contact, float separation) {
    return is_touching(contact, separation) && is_undisturbed(contact.collider_a, contact.body_a)
        && is_undisturbed(contact.collider_b, contact.body_b);
}

ContactReport contact_report(Contact contact, vec3 point, vec3 normal, float separation, uint triangle) {
    return ContactReport(
        collider_key(contact.collider_a), collider_key(contact.collider_b), flush_to_zero3(point, TINY),
        contact.impulse, flush_to_zero3(normal, TINY), exact_max(-separation, 0.0), triangle, 0u, 0u, 0u);
}

ContactReport point_report(Contact contact, PointManifold manifold) {
    WorldCollider a = collider_now(contact.collider_a);
    vec3 point = a.position + sphere_contact_offset(a, manifold);
    return contact_report(contact, point, manifold.normal, manifold.separation, NONE);
}

ContactReport manifold_report(Contact contact, Manifold manifold) {
    WorldCollider a = collider_now(contact.collider_a);
    WorldCollider b = collider_now(contact.collider_b);
    vec4 separations = manifold_separations(manifold.origin, manifold.points, relative_pose(a, b));
    return contact_report(
        contact, a.position + rotate(b.rotation, manifold_center(manifold, separations)),
        rotate(b.rotation, manifold.origin.normal), manifold.origin.separation,
        triangle_number(b.shape, manifold_triangle(manifold.origin)));
}
