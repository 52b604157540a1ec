// Tests each sensor's pair in which something has moved, and tells of those that changed.
#include "kernel.glsl"
#include "events/notify.glsl"

Placed placed_now(uint slot) { return place(colliders[slot], poses[colliders[slot].body], body_properties[colliders[slot].body]); }

bool has_stirred(uint slot) { return is_stirring(previous_poses[colliders[slot].body]); }

void main() {
    uint index = item_index();
    if (index >= control.report.kept.pairs) {
        return;
    }
    Pair pair = pairs[index];
    if (!is_sensing(pair) || !(has_stirred(pair.a) || has_stirred(pair.b))) {
        return;
    }
    bool was_sensed = pair.contact == SENSED;
    bool sensed = is_sensed(
        push.tick, was_sensed, placements[pair.a], placed_now(pair.a), collider_traits[pair.a].core, placements[pair.b],
        placed_now(pair.b), pair.axis);
    if (sensed != was_sensed) {
        pairs[index].contact = sensed ? SENSED : UNSENSED;
        Notice notice = parting(push.tick, pair.a, pair.b);
        if (sensed) {
            notice = entering(push.tick, party_at(pair.a), party_at(pair.b), collider_traits[pair.b]);
        }
        notify(notice);
    }
}
