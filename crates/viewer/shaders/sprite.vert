// One corner of a soft sprite: a puff of smoke, a flame or a star.
#include "scene.glsl"

layout(location = 0) in vec3 vertex;
layout(location = 0) out vec2 on_disc;
// The light that its middle adds, and the share of what is behind it that it hides.
layout(location = 1) flat out vec4 paint;

vec4 smoke_of(PhysicsParticle particle) {
    float heat = physics_particle_heat(particle);
    float fade = min(10.0 * particle.age, 1.0) * (1.0 - particle.age);
    vec4 flame = vec4(mix(vec3(0.9, 0.06, 0.0), vec3(1.0, 0.62, 0.08), heat * heat), 0.8) * 0.3;
    vec4 soot = vec4(vec3(0.04 + 0.25 * particle.age + 0.08 * speckle(particle.slot)), 1.0) * 0.05;
    return (heat > 0.0 ? flame : soot) * fade;
}

void main() {
    PhysicsParticle particle = physics_particle(system_slot(), gl_InstanceIndex, blend);
    vec3 starlight = system_slot() % 2u == 0u ? vec3(0.25, 0.45, 1.0) : vec3(1.0, 0.5, 0.18);
    paint = particle_look() == LOOK_STARS ? vec4((0.1 + 3.0 * particle.radius) * starlight, 0.0) : smoke_of(particle);
    on_disc = vertex.xy;
    vec3 corner = particle.position + facing_frame(normalize(eye - particle.position)) * vertex * 1.6 * particle.radius;
    gl_Position = projection * vec4(corner, 1.0);
}
