// Which islands wake, and which fall asleep.
//
// Waking needs no search. Each sleeping body holds its island's root, whatever disturbs it sets a wake flag there,
// and each body then looks at its own island's flag.

#include "shared/body/body.glsl"
#include "shared/body/integrate.glsl"
#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/solver/joint.glsl"
#include "shared/step/step.glsl"
#include "shared/tables/step.glsl"

// Whether a member of a sleeping island sets its wake flag: an edit has woken it, or a shader pushes it.
bool disturbs_island(Pose pose, Wrench extra) {
    return !has_bits(pose.status, STATUS_ASLEEP) || is_pushed_by(pose, extra);
}

// Whether a joint that enters the step with this colour sets the wake flags of both its bodies.
bool joint_spreads_waking(uint colour, Pose a, Pose b) {
    return colour != COLOUR_IDLE && (is_awake_or_edited(a) || is_awake_or_edited(b));
}

// Whether a sleeping island wakes in this step.
bool island_wakes(Step tick, bool is_flagged) { return is_flagged || has_bits(tick.flags, STEP_WAKES_ALL); }

// Whether root `a` becomes the parent of root `b` in the islands' union-find forest. NONE stands for all that must stay
// awake, and wins over any body. Between bodies a hash decides, which keeps trees shallow and is the same in any order.
bool outranks(uint a, uint b) { return a == NONE || (b != NONE && hash(a) < hash(b)); }

// A body's parent before any constraint has linked it.
uint first_parent(uint slot, Pose pose, bool can_sleep) {
    return can_sleep && !has_bits(pose.status, STATUS_RAN_AWAY) ? slot : NONE;
}

// The root of a body's island, or NONE if it must stay awake. A parent that is out of date is still an ancestor, so
// this may run beside unions.
uint island_root(uint body) {
    uint node = body;
    uint child = NONE;
    while (node != NONE && node != child) {
        child = node;
        node = relaxed_load(island_parents[node]);
    }
    return node;
}

// The two sets that a constraint unites its dynamic body `own` with; `own` stands for none. A body that is not dynamic
// joins no island, but keeps awake what it touches unless it can sleep too.
uvec2 island_links(uint own, uint other, bool other_is_dynamic, bool keeps_moving) {
    bool stays_awake = keeps_moving || (!other_is_dynamic && relaxed_load(island_parents[other]) == NONE);
    return uvec2(other_is_dynamic ? other : own, stays_awake ? NONE : own);
}

// Puts a body to sleep, and returns its entry in `islands`.
uint fall_asleep(uint root, inout Pose pose, inout Velocity velocity) {
    pose.status |= STATUS_ASLEEP;
    velocity = no_velocity();
    return root + 1u;
}
