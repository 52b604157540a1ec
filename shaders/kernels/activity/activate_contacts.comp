// Adds to this step's pairs and contacts each sleeping contact or sensor's pair with a body that the step has woken.
#include "kernels/kernel.glsl"
#include "kernels/activity/sleeping_set.glsl"
#include "kernels/narrow_phase/enlist.glsl"

uint body_of(uint collider) { return tracked_colliders[collider] & TRACKED_BODY; }

// A contact is solved only if a dynamic body has woken. A sensor's pair is tested if any has.
bool is_needed(Pair pair, uint body) {
    return inactive_bodies[body] == 0u
        && (is_sensing(pair) || (has_contact(pair) && relaxed_load(body_colours[body].taken) != NONE));
}

void main() {
    Pair pair = sleeping_pair(item_index());
    if (pair.a == NONE || !(is_needed(pair, body_of(pair.a)) || is_needed(pair, body_of(pair.b)))) {
        return;
    }
    uint at = contact_of(pair);
    uvec2 places = take_sleeping_pair(item_index(), pair);
    next_pairs[places.x] = with_contact_at(pair, places.y);
    if (state_of(pair) == PAIR_MANIFOLD) {
        ManifoldHeader header = sleeping_manifold_headers[at];
        Manifold manifold = Manifold(sleeping_manifold_origins[at], sleeping_manifold_points[at], header.impulses);
        store_manifold(places.y, header.contact, manifold);
    } else if (state_of(pair) == PAIR_POINT) {
        next_point_contacts[places.y] = sleeping_point_contacts[at];
        next_point_manifolds[places.y] = sleeping_point_manifolds[at];
        enlist(sleeping_point_contacts[at], tagged(CONSTRAINT_POINT, places.y));
    }
}
