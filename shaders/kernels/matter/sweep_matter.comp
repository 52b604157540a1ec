// Puts back each particle that has crossed a collider in a substep.
#include "kernels/kernel.glsl"
#include "kernels/broad_phase/swept_search.glsl"
#include "kernels/matter/own.glsl"

void main() {
    if (!has_particle()) {
        return;
    }
    vec3 start = sorted_points[item_index()].position;
    MatterPoint point = matter_points[item_index()];
    Substance own = substance_at(point);
    if (!needs_sweep(start, point, own, own_counts().walls == MAX_WALLS)) {
        return;
    }
    Leg leg = swept_leg(push.tick, start, point, own);
    uint carrier = NONE;
    for (int legs = 0; legs < SWEPT_LEGS; legs++) {
        SweptAabb swept = leg_aabb(leg);
        Impact impact = no_impact();
        SweptSearch colliders_near = swept_search(COLLIDERS_MOVING, false);
        while (!is_over(colliders_near)) {
            uint slot = search_on(swept, colliders_near);
            if (slot != NONE) {
                try_crossing(impact, leg, carrier, slot, push.tick);
            }
        }
        if (!has_crossed(impact)) {
            return;
        }
        carrier = world_colliders[impact.collider].body;
        leg = carried_leg(leg, impact, push.tick);
        matter_points[item_index()].position = leg.end;
    }
}
