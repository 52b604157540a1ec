// Copies out the touching contacts of the `count` bodies in `gathered_slots`, which ascend, for the host to read back.
// It counts them all, and writes as many as there is `room` for. With `of_sleepers`, the sleeping set is bound in place
// of the pairs and contacts.

#define ARGUMENTS uint count; uint room; bool of_sleepers;
#include "kernels/kernel.glsl"

bool is_wanted(uint body) {
    uvec2 range = uvec2(0u, push.count);
    while (range.y - range.x > 1u) {
        uint middle = (range.x + range.y) >> 1u;
        range = gathered_slots[middle] <= body ? uvec2(middle, range.y) : uvec2(range.x, middle);
    }
    return gathered_slots[range.x] == body;
}

void main() {
    if (item_index() >= (push.of_sleepers ? control.sleeping.ends.pairs : control.report.kept.pairs)) {
        return;
    }
    Pair pair = pairs[item_index()];
    if (pair.a == NONE || !has_contact(pair)) {
        return;
    }
    uint at = contact_of(pair);
    bool is_manifold = state_of(pair) == PAIR_MANIFOLD;
    Contact contact = is_manifold ? manifold_headers[at].contact : point_contacts[at];
    float separation = is_manifold ? manifold_origins[at].separation : point_manifolds[at].separation;
    if (!(is_wanted(contact.body_a) || is_wanted(contact.body_b)) || !is_still_touching(contact, separation)) {
        return;
    }
    uint place = atomicAdd(gathered_count[0], 1u);
    if (place < push.room && is_manifold) {
        Manifold manifold = Manifold(manifold_origins[at], manifold_points[at], manifold_headers[at].impulses);
        for (uint i = point_count(manifold.origin); i < 4u; i++) {
            manifold.points.at[i] = ManifoldPoint(vec3(0.0), 0.0);
        }
        gathered_contacts[place] = manifold_report(contact, manifold);
    } else if (place < push.room) {
        gathered_contacts[place] = point_report(contact, point_manifolds[at]);
    }
}
