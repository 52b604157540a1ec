// Adds to this step's pairs and contacts each sleeping contact with a body that the step has woken.
#include "kernels/kernel.glsl"
#include "kernels/activity/sleeping_set.glsl"
#include "kernels/narrow_phase/enlist.glsl"

bool has_woken(uint collider) {
    uint body = tracked_colliders[collider] & TRACKED_BODY;
    return inactive_bodies[body] == 0u && relaxed_load(body_colours[body].taken) != NONE;
}

void main() {
    Pair pair = sleeping_pair(item_index());
    if (pair.a == NONE || !has_contact(pair) || !(has_woken(pair.a) || has_woken(pair.b))) {
        return;
    }
    uint at = contact_of(pair);
    uvec2 places = take_sleeping_pair(item_index(), pair);
    next_pairs[places.x] = with_contact_at(pair, places.y);
    if (state_of(pair) == PAIR_MANIFOLD) {
        ManifoldHeader header = sleeping_manifold_headers[at];
        Manifold manifold = Manifold(sleeping_manifold_origins[at], sleeping_manifold_points[at], header.impulses);
        store_manifold(places.y, header.contact, manifold);
    } else {
        next_point_contacts[places.y] = sleeping_point_contacts[at];
        next_point_manifolds[places.y] = sleeping_point_manifolds[at];
        enlist(sleeping_point_contacts[at], tagged(CONSTRAINT_POINT, places.y));
    }
}
