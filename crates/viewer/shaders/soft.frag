#include "scene.glsl"
#include "sunlight.glsl"

layout(location = 0) in vec3 position;
// The normal, or on a thread the direction along it.
layout(location = 1) in vec3 facing;
// The colour, and in `w` 1 for a thread.
layout(location = 2) flat in vec4 paint;
layout(location = 0) out vec4 colour;

void main() {
    vec3 direction = normalize(facing + 1e-9);
    vec3 normal = paint.w > 0.0
        ? normalize(TO_SUN - direction * dot(direction, TO_SUN) + 1e-9)
        : gl_FrontFacing ? direction : -direction;
    float sun = sunlight(position, normal);
    vec3 ambient = mix(vec3(0.24), vec3(0.42, 0.44, 0.48), 0.5 + 0.5 * normal.y);
    float gleam = pow(max(dot(normal, normalize(TO_SUN + normalize(eye - position))), 0.0), 25.0);
    colour = vec4(paint.rgb * (ambient + 0.9 * sun) + 0.12 * gleam * sun, 1.0);
}
