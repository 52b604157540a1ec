// Counts the particles and sums a word for each, in the last words of the probe's buffer.
#include "vulkan_physics.glsl"
layout(set = 1, binding = 0) buffer Words { uint words[]; };
layout(push_constant) uniform Push { uint system; };
layout(location = 0) in vec3 vertex;

void main() {
    PhysicsParticle particle = physics_particle(system, gl_InstanceIndex, 1.0);
    // A vertex shader may run twice for one vertex, so only the first to set a particle's bit counts it.
    uint index = physics_particle_systems[system].first_particle + gl_InstanceIndex;
    uint end = words.length();
    if (gl_VertexIndex == 0) {
        uint bit = 1u << index % 32u;
        uint bits_before = atomicOr(words[end - 2048u + index / 32u], bit);
        if ((bits_before & bit) == 0u) {
            uvec3 bits = floatBitsToUint(abs(particle.position)) + floatBitsToUint(abs(particle.velocity));
            uint word = bits.x ^ bits.y ^ bits.z ^ floatBitsToUint(particle.radius + physics_particle_heat(particle));
            atomicAdd(words[end - 2u], 1u);
            atomicAdd(words[end - 1u], word * (2u * particle.slot + 1u));
        }
    }
    gl_Position = vec4(vertex + 5.0, 1.0);
}
