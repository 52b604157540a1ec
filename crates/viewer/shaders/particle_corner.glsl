// The vertex shader for particles, in both passes. It places one corner of a square. A flake is that square, and
// any other particle is a disc that faces the viewer.
#include "scene.glsl"

layout(location = 0) in vec3 vertex;
#ifndef SHADOW
layout(location = 0) out vec3 position;
layout(location = 1) out vec2 on_disc;
layout(location = 2) flat out mat3 axes;
// The colour, and in `w` whether the particle is a flake.
layout(location = 5) flat out vec4 paint;
#endif

void main() {
    PhysicsParticle particle = physics_particle(system_slot(), gl_InstanceIndex, blend);
    vec4 turn = physics_particle_rotation(particle);
    bool is_flake = turn.xyz != vec3(0.0);
#ifdef SHADOW
    vec3 toward_viewer = TO_SUN;
#else
    vec3 toward_viewer = normalize(eye - particle.position);
#endif
    vec3 facing = is_flake ? physics_rotate(turn, vec3(0.0, 1.0, 0.0)) : toward_viewer;
    facing *= sign(dot(facing, toward_viewer));
    vec3 right = is_flake ? physics_rotate(turn, vec3(1.0, 0.0, 0.0)) : facing_frame(facing)[0];
    mat3 frame = mat3(right, cross(facing, right), facing);
    float size = particle.radius * min(8.0 * (1.0 - particle.age), 1.0);
    vec3 corner = particle.position + frame * (vertex * vec3(size, is_flake ? 0.6 * size : size, 0.0));
#ifdef SHADOW
    gl_Position = vec4(sunlit_at(corner), 1.0);
#else
    position = corner;
    on_disc = is_flake ? vec2(0.0) : vertex.xy;
    axes = frame;
    float pace = clamp(length(particle.velocity) / 14.0, 0.0, 1.0);
    vec3 water = shape == 0u ? mix(vec3(0.01, 0.12, 0.70), vec3(0.10, 0.70, 0.95), pace) : ramp(0.6);
    vec3 sand = vec3(0.78, 0.48, 0.14) * (0.6 + 0.4 * speckle(particle.slot));
    paint = vec4(is_flake ? ramp(speckle(particle.slot)) : particle_look() == LOOK_SAND ? sand : water, is_flake);
    gl_Position = projection * vec4(corner, 1.0);
#endif
}
