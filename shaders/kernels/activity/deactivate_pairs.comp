// Moves the last step's pairs that this one has deactivated, with their contacts, to the end of the sleeping set.
#include "kernels/kernel.glsl"
#include "kernels/activity/counts.glsl"

void main() {
    uint index = item_index();
    if (index >= control.old_pairs || pair_successors[index] != DEACTIVATED) {
        return;
    }
    Pair pair = pairs[index];
    uint at = contact_of(pair);
    uvec2 places = uvec2(0u);
    COUNT_PAIR(control.sleeping.ends, pair, 1u, places);
    bool touches = false;
    if (state_of(pair) == PAIR_MANIFOLD) {
        sleeping_manifold_headers[places.y] = manifold_headers[at];
        sleeping_manifold_origins[places.y] = manifold_origins[at];
        sleeping_manifold_points[places.y] = manifold_points[at];
        touches = is_touching(manifold_headers[at].contact, manifold_origins[at].separation);
    } else if (state_of(pair) == PAIR_POINT) {
        sleeping_point_contacts[places.y] = point_contacts[at];
        sleeping_point_manifolds[places.y] = point_manifolds[at];
        touches = is_touching(point_contacts[at], point_manifolds[at].separation);
    }
    bool reports = is_sensing(pair) || has_reported_contact(pair);
    atomicAdd(control.sleeping_touches, uint(touches));
    atomicAdd(control.sleeping_reporters, uint(reports));
    pair.a |= reports ? SLEEPING_REPORTED : 0u;
    sleeping_pairs[places.x] = with_contact_at(pair, places.y);
}
