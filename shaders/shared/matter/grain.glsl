// Grains: balls that do not turn, with a damped spring along each contact's normal and another across it (Cundall and
// Strack, "A discrete numerical model for granular assemblies", 1979).
//
// The second spring's stretch, the grip, lasts as long as the contact. Without it friction could only slow a heap's
// slump, and never stop it. Both grains of a pair keep the grip, one the negative of the other's.

#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/matter/matter.glsl"

// A grain has this many grips on other grains, and then this many on walls.
const uint GRAIN_CONTACTS = 16u;
const uint GRIPS_PER_GRAIN = GRAIN_CONTACTS + MAX_WALLS;

struct Grip {
    // In metres. A grip with none is as good as no grip.
    vec3 stretch;
    // The identity of the other grain, or of the wall.
    uint partner;
};

// GRIPS_PER_GRAIN for each slot of each system of grains. Those of a newborn or a free slot may hold anything.
HOST_STRUCT(KindTables)
TABLE(Grip, grips, PER_GRIP, CACHED)

uint first_grip_of(ParticleSystem system, MatterRecord record) {
    return (system.first_grain + particle_slot_of(record)) * GRIPS_PER_GRAIN;
}

// The square of the distance to another grain, in spacings.
float nearness_of(float squared_distance, Substance own, Substance other) {
    return squared_distance * (own.inverse_spacing * other.inverse_spacing);
}

// Sizes a grain for a substep. A newborn shrinks to fit beside the `nearest` of its `contacts`, and then grows back.
void size_grain(inout MatterPoint point, inout MatterRecord record, Step tick, uint contacts, float nearest) {
    if (is_grain(point)) {
        float overlap = clamped(1.0 - exact_sqrt(nearest), 0.0, MAX_GRAIN_EXCESS);
        record.excess = is_newborn(record.excess) ? overlap : less_forgiven(record.excess, tick.substep);
        point.bulk = record.radius * (record.excess - 1.0);
        point.tag = (point.tag & ~MATTER_PACKED) | (contacts > GRAIN_CONTACTS ? MATTER_PACKED : 0u);
    }
}

// The change that a contact makes to a grain's `velocity` relative to its partner in a fine step. It renews the grip,
// by the relative velocity with which they last `moved`.
vec3 contact_change(
    inout vec3 stretch, vec3 normal, float overlap, vec3 velocity, vec3 moved, float friction, FinePace pace
) {
    float parting = dot3(velocity, normal);
    float pressing = exact_max((GRAIN_STIFFNESS * pace.rate) * overlap - GRAIN_DAMPING * parting, 0.0);
    float push = overlap > 0.0 ? pressing : 0.0;
    float limit = friction * push;

    vec3 slip = velocity - normal * parting;
    vec3 stretched = flattened(stretch + moved * pace.span, normal);
    vec3 spring = stretched * (GRIP_STIFFNESS * pace.rate);
    float held = exact_min(limit * coarse_inverse_sqrt(exact_max(squared_length(spring), TINY * TINY)), 1.0);
    stretch = flush_to_zero3(stretched * held, TINY);
    vec3 drag = spring * held + slip * GRIP_DAMPING;
    drag *= exact_min(limit * coarse_inverse_sqrt(exact_max(squared_length(drag), TINY * TINY)), 1.0);
    return (normal * push - drag) * (pace.span * pace.rate);
}

// The impulse on grain `a` from grain `b` in a fine step, in whole units.
uvec3 grain_impulse(inout vec3 stretch, MatterPoint a, Substance own, MatterPoint b, Substance other, FinePace pace) {
    vec3 offset = a.position - b.position;
    float squared = exact_max(squared_length(offset), TINY * TINY);
    float inverse_distance = quick_inverse_sqrt(squared);
    float overlap = -(a.bulk + b.bulk) - squared * inverse_distance;
    float friction = has_bits(a.tag | b.tag, MATTER_PACKED) ? 0.0 : 0.5 * (own.grain_friction + other.grain_friction);
    // Both have been predicted alike.
    vec3 velocity = a.velocity - b.velocity;
    vec3 change = contact_change(stretch, offset * inverse_distance, overlap, velocity, velocity, friction, pace);
    float units = 0.5 * exact_min(own.mass, other.mass) * pace.units_per_impulse;
    return whole_units(clamped3(change * units, MAX_IMPULSE_UNITS));
}
