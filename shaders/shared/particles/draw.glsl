// Particles and their systems in the layout of the public header.

#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/particles/emitter.glsl"
#include "shared/particles/particle.glsl"
#include "shared/public.glsl"

// A particle for the renderer, with its rotation packed as four 16-bit signed normalized values.
PhysicsParticle drawn_particle(Particle particle, float lifetime, float heat, uint slot) {
    uvec4 snorm = uvec4(particle.rotation * 32767.0 + vec4(32768.5)) ^ 0x8000u;
    return PhysicsParticle(
        particle.position, particle.radius, particle.velocity, (lifetime - particle.life) * reciprocal(lifetime),
        uvec2(snorm.x | snorm.y << 16u, snorm.z | snorm.w << 16u), slot, floatBitsToUint(heat));
}

// A system's draw command. `mesh` is the index count, first index and vertex offset, and `first` is the index of the
// system's first drawn particle.
PhysicsParticleSystem drawn_system(ParticleSystem system, SystemState state, uvec3 mesh, uint first) {
    return PhysicsParticleSystem(mesh.x, state.total.alive, mesh.y, mesh.z, 0u, first, state.dt, system.generation);
}

EXTERNAL(PhysicsParticle, drawn_particles)
EXTERNAL(PhysicsParticleSystem, drawn_systems)
