// A particle's way through a step among colliders: straight legs, from one impact to the next. While `is_flying`, a
// backend offers `try_collider` each collider that its BVHs find along the leg, and calls `end_leg`.

#include "shared/body/body.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/particles/collision.glsl"
#include "shared/particles/particle.glsl"
#include "shared/shape/collider.glsl"
#include "shared/step/step.glsl"
#include "shared/tables/scene.glsl"
#include "shared/tables/step.glsl"

struct Flight {
    // The velocity with which the particle entered the step, or left its last impact.
    vec3 earlier;
    // The share of the step that has passed.
    float time;
    // The number of impacts so far, or PARTICLE_IMPACTS once the flight is over.
    uint impacts;
};

bool is_flying(Flight flight, Particle particle) {
    return flight.impacts < uint(PARTICLE_IMPACTS) && is_alive(particle.life);
}

Leg next_leg(Step tick, ParticleSystem system, Particle particle, Flight flight) {
    return leg_of(tick, system, particle, flight.time, int(flight.impacts));
}

// Keeps the leg's impact with this collider if it is the earliest so far. Sensors stop nothing.
void try_collider(inout Impact best, Leg leg, uint slot) {
    if (!has_bits(collider_filters[slot].flags, COLLIDER_SENSOR)) {
        Properties massless;
        WorldCollider end = world_collider_of(colliders[slot], poses[colliders[slot].body], massless);
        try_impact(best, leg, slot, world_colliders[slot], end);
    }
}

// Moves the particle to the leg's impact, or to its end if it has none.
void end_leg(inout Flight flight, ParticleSystem system, inout Particle particle, Leg leg, Impact impact) {
    if (impact.collider == NONE) {
        particle.position = leg.end;
        flight.impacts = uint(PARTICLE_IMPACTS);
    } else {
        resolve_impact(impact, system, colliders[impact.collider], particle, flight.earlier);
        flight = Flight(particle.velocity, impact.time, flight.impacts + 1u);
    }
}
