// Tells of each reported contact that has begun or ceased to touch.
#include "kernel.glsl"
#include "events/notify.glsl"
#include "resolve/bins.glsl"

void main() {
    if (!has_own_contact()) {
        return;
    }
    uint index = contact_index();
    Contact contact = has_patch() ? patch_contacts[index] : point_contacts[index];
    uint a = contact.collider_a;
    uint b = contact.collider_b;
    float separation = has_patch() ? patch_origins[index].separation : point_manifolds[index].separation;
    if (!is_reported(collider_traits[a], collider_traits[b]) || !changes_touch(contact, separation)) {
        return;
    }
    vec3 offset = vec3(0.0);
    vec3 normal = vec3(0.0);
    uint triangle = NONE;
    if (has_patch()) {
        PatchManifold manifold;
        manifold.origin = patch_origins[index];
        manifold.points = patch_points[index];
        offset = patch_offset(manifold);
        normal = rotate(manifold.origin.frame, manifold.origin.normal);
        triangle = triangle_number(placements[b].shape, patch_triangle(manifold.origin));
        patch_contacts[index].traits = contact.traits ^ CONTACT_BEGUN;
    } else {
        offset = sphere_contact_offset(placements[a], point_manifolds[index]);
        normal = point_manifolds[index].normal;
        point_contacts[index].traits = contact.traits ^ CONTACT_BEGUN;
    }
    Notice notice = parting(push.tick, a, b);
    if (!has_bits(contact.traits, CONTACT_BEGUN)) {
        notice = touching(push.tick, contact, party_at(a), party_at(b), placements[a], courses[a], offset, normal, triangle);
    }
    notify(notice);
}
