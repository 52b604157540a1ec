// One corner of a square over the whole picture, for a liquid's surface.
#include "scene.glsl"

layout(location = 0) in vec3 vertex;
layout(location = 0) flat out mat4 to_world;
layout(location = 4) flat out float spacing;

void main() {
    to_world = inverse(projection);
    spacing = 2.0 * physics_particle(system_slot(), 0u, blend).radius;
    gl_Position = vec4(vertex.xy, 0.0, 1.0);
}
