// The last guard against leaks. A particle's walls are chosen for the path that it is expected to take in a substep, but
// its neighbours may knock it anywhere. So one that has gone far is swept along the path that it took, and is put back
// where that first meets a collider. It keeps its velocity: the collider is then its nearest wall, and takes the blow.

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

// Walls hold a particle twice as far off as this radius, so one that slides along them meets nothing.
Leg swept_leg(Step tick, vec3 start, MatterPoint point, Substance own) {
    return Leg(start, 0.0, point.position, WALL_FLATNESS * own.spacing, 0.0, tick.inverse_substep, 0.0, 0.0);
}

// Tests a leg against a collider, which moves as its body's proxy does up to the end of the coming fine step.
void try_crossing(inout Impact best, Leg leg, uint slot, FinePace pace) {
    if (has_bits(collider_filters[slot].flags, COLLIDER_SENSOR)) {
        return;
    }
    WorldCollider start = world_colliders[slot];
    WorldCollider end = start;
    if (is_awake(poses[start.body])) {
        BodyProxy proxy = proxies[start.body];
        Velocity moved = changed_by(proxy.moved, scaled_velocity(coming_velocity(proxy), pace.span));
        start = advanced(start, proxy.travelled.linear, proxy.travelled.angular);
        end = advanced(start, moved.linear, moved.angular);
    }
    try_impact(best, leg, slot, start, end);
}

bool has_crossed(Impact impact) { return impact.collider != NONE; }

// Where the surface has carried the place of an impact by the substep's end.
vec3 put_back(Step tick, Impact impact) {
    vec3 position = impact.position + impact.surface_velocity * span_after(tick.substep, impact.time);
    return clamped3(flush_to_zero3(position, TINY), MAX_COORDINATE);
}
