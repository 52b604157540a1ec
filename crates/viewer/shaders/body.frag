#include "scene.glsl"
#include "sunlight.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 on_shape;
layout(location = 2) flat in vec4 rotation;
layout(location = 3) flat in vec3 dimensions;
layout(location = 4) flat in vec4 paint;
layout(location = 0) out vec4 colour;

// A cuboid's normal, rounded off near its edges so that neighbours can be told apart.
vec3 bevelled_normal() {
    float bevel = min(0.15 * min(dimensions.x, min(dimensions.y, dimensions.z)), 0.1);
    return sign(on_shape) * max(vec3(bevel) - (1.0 - abs(on_shape)) * dimensions, 1e-6);
}

vec3 surface_normal() {
    vec3 across = vec3(on_shape.x, 0.0, on_shape.z);
    vec3 local = shape == PHYSICS_SPHERE ? on_shape
        : shape == PHYSICS_CAPSULE ? on_shape - vec3(0.0, clamp(on_shape.y, -1.0, 1.0), 0.0)
        : shape == PHYSICS_CYLINDER ? (abs(on_shape.y) > 0.999 ? on_shape - across : across)
        : bevelled_normal();
    return shape < PHYSICS_HULL ? physics_rotate(rotation, normalize(local))
        : normalize(cross(dFdy(position), dFdx(position)));
}

void main() {
    bool is_sphere = shape == PHYSICS_SPHERE;
    vec3 normal = surface_normal();
    // Quarters show a sphere's spin, and tiles the size of the ground.
    bool darker = is_sphere ? on_shape.x * on_shape.y < 0.0 : paint.w > 0.0 && normal.y > 0.9
        && (fract(position.x / 8.0) < 0.5) != (fract(position.z / 8.0) < 0.5);
    vec3 albedo = paint.rgb * (darker ? (is_sphere ? 0.6 : 0.9) : 1.0);

    float sun = sunlight(position, normal);
    float gleam = pow(max(dot(normal, normalize(TO_SUN + normalize(eye - position))), 0.0), 60.0);
    vec3 lit = albedo * daylight(normal, sun) + 0.25 * (1.0 - max(paint.w, 0.0)) * gleam * sun;
    float haze = smoothstep(1.5, 6.0, distance(position, eye) / distance(focus, eye)) * max(paint.w, 0.0);
    if (paint.w < 0.0 && is_see_through_pixel(gl_FragCoord.xy)) {
        discard;
    }
    colour = vec4(mix(lit, sky, haze), 1.0);
}
