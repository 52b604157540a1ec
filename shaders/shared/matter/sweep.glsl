// The last guard against leaks. A particle's walls are chosen for the path that it is expected to take in a substep, but
// its neighbours may knock it anywhere. So one that has gone far is swept along the path that it took, and is put back
// where that first meets a collider. It keeps its velocity: the collider is then its nearest wall, and takes the blow.
//
// A moving surface carries it on for the rest of the substep. That is a second leg, which other bodies may end.

#include "shared/constants.glsl"
#include "shared/coupling/proxy.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/matter/matter.glsl"
#include "shared/matter/wall_search.glsl"
#include "shared/particles/collision.glsl"

// Whether a particle may have met a surface that is none of its walls. `is_full` says that it has MAX_WALLS.
bool needs_sweep(vec3 start, MatterPoint point, Substance own, bool is_full) {
    float covered = wall_probe_of(point, own, 0.0).threat;
    return is_full || squared_length(point.position - start) > covered * covered;
}

const int SWEPT_LEGS = 2;

// The radius is less than walls hold a particle off, so one that slides along them meets nothing. It is more than their
// flatness, so one that is put back does not take the next surface for a seam.
Leg swept_leg(Step tick, vec3 start, MatterPoint point, Substance own) {
    return Leg(start, 0.0, point.position, 1.5 * WALL_FLATNESS * own.spacing, 0.0, tick.inverse_substep, 0.0, 0.0);
}

// The travel in the whole substep, as its last fine step begins. A proxy that nothing touches has not been moved.
Velocity substep_travel_of(BodyProxy proxy, Step tick) {
    if (proxy.touches == 0u) {
        Velocity velocity = changed_by(proxy.velocity, scaled_velocity(proxy.gain, float(tick.fine_steps)));
        return scaled_velocity(velocity, tick.substep);
    }
    return changed_by(proxy.moved, scaled_velocity(coming_velocity(proxy), fine_span_of(tick)));
}

// Tests a leg against a collider, unless that belongs to the body that is the particle's `carrier`. One that the particle
// starts inside is left to its walls, which know what else it must not be pushed through.
void try_crossing(inout Impact best, Leg leg, uint carrier, uint slot, Step tick) {
    WorldCollider start = world_colliders[slot];
    if (has_bits(collider_filters[slot].flags, COLLIDER_SENSOR) || start.body == carrier) {
        return;
    }
    WorldCollider end = start;
    if (is_awake(poses[start.body])) {
        BodyProxy proxy = proxies[start.body];
        Velocity travel = substep_travel_of(proxy, tick);
        start = advanced(start, proxy.travelled.linear, proxy.travelled.angular);
        end = advanced(start, travel.linear, travel.angular);
    }
    bool is_inside = false;
    if (shape_of(start.shape) != SHAPE_MESH) {
        is_inside = nearest_part(start, 0u, start_in_frame(leg, start, end)).w < 0.0;
    }
    if (!is_inside) {
        try_impact(best, leg, slot, start, end);
    }
}

bool has_crossed(Impact impact) { return impact.collider != NONE; }

// The leg on which a surface carries the place of an impact, up to the substep's end.
Leg carried_leg(Leg before, Impact impact, Step tick) {
    Leg leg = before;
    leg.start = flush_to_zero3(impact.position, TINY);
    leg.time = impact.time;
    vec3 end = leg.start + impact.surface_velocity * span_after(tick.substep, impact.time);
    leg.end = clamped3(flush_to_zero3(end, TINY), MAX_COORDINATE);
    return leg;
}
