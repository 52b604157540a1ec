// One corner of the disc of a liquid's particle, for the image of the liquid's depth. Drops overlap, and so close up.
#include "scene.glsl"

layout(location = 0) in vec3 vertex;
layout(location = 0) out vec2 on_disc;
// The clip coordinates z and w of its centre, and its radius.
layout(location = 1) flat out vec3 ball;

void main() {
    PhysicsParticle particle = physics_particle(system_slot(), gl_InstanceIndex, blend);
    float radius = 1.6 * particle.radius;
    on_disc = vertex.xy;
    ball = vec3((projection * vec4(particle.position, 1.0)).zw, radius);
    vec3 corner = particle.position + facing_frame(normalize(eye - particle.position)) * vertex * radius;
    gl_Position = projection * vec4(corner, 1.0);
}
