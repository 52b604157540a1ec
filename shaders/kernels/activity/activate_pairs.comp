// Puts back among the last step's pairs each sleeping one that has an active collider, or all if the set is to be
// compacted. That only moves the state about, so it may stand although the step is cancelled.
#include "kernels/kernel.glsl"
#include "kernels/activity/inactive_pairs.glsl"
#include "kernels/activity/sleeping_set.glsl"

void main() {
    Pair pair = sleeping_pair(item_index());
    if (pair.a == NONE || (control.compacts == 0u && is_inactive(pair))) {
        return;
    }
    uint at = contact_of(pair);
    uvec2 places = take_sleeping_pair(item_index(), pair);
    pairs[places.x] = with_contact_at(pair, places.y);
    if (state_of(pair) == PAIR_MANIFOLD) {
        manifold_headers[places.y] = sleeping_manifold_headers[at];
        manifold_origins[places.y] = sleeping_manifold_origins[at];
        manifold_points[places.y] = sleeping_manifold_points[at];
    } else if (state_of(pair) == PAIR_POINT) {
        point_contacts[places.y] = sleeping_point_contacts[at];
        point_manifolds[places.y] = sleeping_point_manifolds[at];
    }
}
