// Compares the next pairs with the old. A contact that has ended, or that something stirs in, wakes its
// sleepers, and one that had begun tells of its end. Argument: whether any collider reports.
#include "kernel.glsl"
#include "continuous/arrival.glsl"
#include "events/notify.glsl"
#include "primitives/append.glsl"
#include "sleep/alarm.glsl"

void review_old(uint index) {
    Pair pair = pairs[index];
    uint heir = heirs[index];
    bool had_begun = pair.contact == SENSED && heir == NONE;
    if (has_contact(pair) && (heir == NONE || !has_contact(next_pairs[heir]) || arrival_at(heir, pair) != NO_ARRIVAL)) {
        uint at = pair.contact & ~PATCH_TAG;
        Contact contact = has_bits(pair.contact, PATCH_TAG) ? patch_contacts[at] : point_contacts[at];
        alarm(contact.body_a);
        alarm(contact.body_b);
        had_begun = has_bits(contact.traits, CONTACT_BEGUN);
    }
    if (had_begun) {
        notify(parting(push.tick, pair.a, pair.b));
    }
}

// Returns whether it may write a notice.
bool review_next(Pair pair) {
    if (has_contact(pair) && steps_with(STEP_SLEEPING) && has_bits(activities[pair.a] | activities[pair.b], STIRRING)) {
        alarm(next_bounds[pair.a].body);
        alarm(next_bounds[pair.b].body);
    }
    return is_sensing(pair) || (has_contact(pair) && push.arguments.x != 0u && is_reported(collider_traits[pair.a], collider_traits[pair.b]));
}

void main() {
    uint index = item_index();
    if (index < control.report.kept.pairs) {
        review_old(index);
    }
    bool reports = index < control.report.wanted.pairs && review_next(next_pairs[index]);
    uint unused = 0u;
    APPEND(control.reporters, uint(reports), unused);
}
