#include "scene.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 on_disc;
layout(location = 2) flat in mat3 axes;
layout(location = 5) flat in vec4 paint;
layout(location = 0) out vec4 colour;

void main() {
    float height_squared = 1.0 - dot(on_disc, on_disc);
    if (height_squared < 0.0) {
        discard;
    }
    vec3 normal = axes * vec3(on_disc, sqrt(height_squared));
    // Light comes through paper.
    float sun = paint.w > 0.0 ? abs(dot(normal, TO_SUN)) : max(dot(normal, TO_SUN), 0.0);
    float gleam = pow(max(dot(normal, normalize(TO_SUN + normalize(eye - position))), 0.0), 40.0);
    colour = vec4(paint.rgb * (0.5 + 0.8 * sun) + 0.3 * gleam, 1.0);
}
