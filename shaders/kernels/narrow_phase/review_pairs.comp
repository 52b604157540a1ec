// Compares the next pairs with the old. A contact that has ended, or has an awake collider, sets its bodies' wake
// flags. A touching pair that has ended emits a raw event. `any_reports` says whether any collider reports its
// contacts.
#define ARGUMENTS bool any_reports;
#include "kernels/kernel.glsl"
#include "kernels/continuous/toi.glsl"
#include "kernels/events/emit.glsl"
#include "kernels/common/append.glsl"
#include "kernels/sleep/wake_flags.glsl"

bool may_report(Pair pair) {
    return is_sensing(pair) || (push.any_reports && has_reported_contact(pair));
}

// Sets the wake flags that a pair's water calls for.
void flag_floaters(Pair pair, bool has_ended) {
    if (is_sensing(pair) && steps_with(STEP_SLEEPING)) {
        uint body = min(woken_by_water(pair.a, pair.b, has_ended), woken_by_water(pair.b, pair.a, has_ended));
        if (body != NONE) {
            flag_island(body);
        }
    }
}

// Returns whether the pair may yet emit a raw event from the sleeping set.
bool review_old(uint index) {
    Pair pair = pairs[index];
    uint successor = pair_successors[index];
    if (successor == DEACTIVATED) {
        return may_report(pair);
    }
    if (successor == NONE) {
        flag_floaters(pair, true);
    }
    bool had_begun = state_of(pair) == PAIR_SENSOR_OVERLAP && successor == NONE;
    bool has_ended = has_contact(pair)
        && (successor == NONE || !has_contact(next_pairs[successor]) || toi_at(successor, pair) != NO_TOI);
    if (has_ended) {
        uint at = contact_of(pair);
        Contact contact = state_of(pair) == PAIR_MANIFOLD ? manifold_headers[at].contact : point_contacts[at];
        flag_island(contact.body_a);
        flag_island(contact.body_b);
        had_begun = has_begun(contact);
    }
    if (had_begun) {
        emit_event(touch_ended(push.tick, pair.a, pair.b));
    }
    return false;
}

// Sets the wake flags of a contact with an awake collider, and returns whether the pair may yet emit a raw event.
bool review_next(Pair pair) {
    flag_floaters(pair, false);
    bool wakes = has_contact(pair) && steps_with(STEP_SLEEPING)
        && has_bits(activities[pair.a] | activities[pair.b], ACTIVITY_AWAKE);
    if (wakes) {
        flag_island(next_fat_aabbs[pair.a].body);
        flag_island(next_fat_aabbs[pair.b].body);
    }
    return may_report(pair);
}

void main() {
    uint index = item_index();
    uint reports = uint(index < control.report.kept.pairs && review_old(index));
    reports += uint(index < control.report.wanted.pairs && review_next(next_pairs[index]));
    uint unused = 0u;
    APPEND(control.reporters, reports, unused);
}
