// Smoke and fire: heat that lifts and cools, and size that changes with age.

#include "shared/body/integrate.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/particles/particle.glsl"
#include "shared/step/step.glsl"

// The acceleration of a particle whose heat is one: against gravity, or up the Y axis where there is none.
vec3 updraught_of(Step tick, ParticleSystem system) {
    vec3 up = unit_or_zero(-tick.gravity);
    up.y = squared_length(up) > 0.0 ? up.y : 1.0;
    return up * system.lift;
}

// Cools a particle for `span` seconds, and returns the mean force with which its heat lifts it meanwhile.
vec3 cool(inout float heat, ParticleSystem system, vec3 updraught, float mass, float span) {
    float before = heat;
    heat = flush_to_zero(heat * decay(system.cooling * span), TINY);
    return flush_to_zero3(updraught * (0.5 * (before + heat)), TINY) * mass;
}

float grown_radius(ParticleSystem system, float radius, float span) {
    return clamped(radius + system.growth * span, MIN_PARTICLE_RADIUS, MAX_PARTICLE_RADIUS);
}
