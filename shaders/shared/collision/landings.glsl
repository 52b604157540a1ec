// Flat landings of a body on several surfaces at once: a crate on triangles, or a table on its legs. The surfaces are
// all immovable, or all of one dynamic body. So a pile of bodies with one collider each has none among themselves.
// Each of two dynamic bodies is a mover in turn, since either may have come down on something else first.
//
// The solver would take those contacts one after the other. The first would tip the body, and its friction would throw
// the body aside at about a tenth of its speed. So they are marked, and resolved together among the impacts. So that
// the cost is linear, each is compared only with the body's first.

#include "shared/collision/contact.glsl"
#include "shared/collision/seams.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/step/step.glsl"
#include "shared/tables/step.glsl"

// Whether a contact's bodies are fast enough for it to be part of a landing. This spares most the making of a Surface.
bool may_land(Step tick, Contact contact) {
    float least = LANDING_SPEED * tick.dt;
    vec3 travel = trajectories[contact.collider_a].travel - trajectories[contact.collider_b].travel;
    return squared_length(travel) > least * least;
}

// The body on which a surface's mover lands, or NONE if that is immovable.
uint landing_partner(Surface surface) {
    Aabb obstacle = next_fat_aabbs[surface.obstacle];
    return obstacle.kind == BODY_DYNAMIC ? obstacle.body : NONE;
}

// A total order on a body's surfaces. Immovable ones lead, so a world without compounds need not look at the others.
bool lands_before(Surface one, Surface other) {
    bool is_immovable = landing_partner(one) == NONE;
    return is_immovable != (landing_partner(other) == NONE) ? is_immovable : is_surer(one, other);
}

bool comes_down_hard(Step tick, Surface surface) { return closing_travel(surface) > LANDING_SPEED * tick.dt; }

// How far the mover has to go, at the start of the step.
float way_to(Surface surface) { return surface.separation + closing_travel(surface) * surface.toi; }

// Whether a body lands on a surface together with `first`, the first of those on which it comes down hard.
bool lands_with(Surface surface, Surface first) {
    return landing_partner(surface) == landing_partner(first) && is_surer(first, surface)
        && dot3(surface.outward, first.outward) > SAME_FACE
        && way_to(surface) - way_to(first) < SIMULTANEOUS_GAP + LANDING_SPREAD * closing_travel(first);
}
