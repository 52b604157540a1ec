// A liquid's surface, from the depths of its drops. Each pixel fits a plane to those about it, which smooths them.
#include "scene.glsl"

layout(set = 2, binding = 0) uniform sampler2D depths;
layout(location = 0) flat in mat4 to_world;
layout(location = 4) flat in float spacing;
layout(location = 0) out vec4 colour;

const int TAPS = 4;

vec3 point_at(vec2 pixel, float depth) {
    vec2 on_screen = pixel / vec2(textureSize(depths, 0)) * vec2(2.0, -2.0) + vec2(-1.0, 1.0);
    vec4 point = to_world * vec4(on_screen, depth, 1.0);
    return point.xyz / point.w;
}

void main() {
    vec2 pixel = gl_FragCoord.xy;
    float own = texelFetch(depths, ivec2(pixel), 0).x;
    if (own == 0.0) {
        discard;
    }
    vec3 position = point_at(pixel, own);
    float stride = 2.0 * spacing / (float(TAPS) * distance(position, point_at(pixel + vec2(1.0, 0.0), own)));
    // Depth is one over the distance, so this is the share of it by which a drop may differ and still count.
    float tolerance = 5.0 * spacing / distance(position, eye);

    // Least squares for the plane's slopes across the picture, and its offset. The slopes are held back a little.
    mat3 normal_matrix = mat3(vec3(0.1, 0.0, 0.0), vec3(0.0, 0.1, 0.0), vec3(0.0));
    vec3 sums = vec3(0.0);
    for (int y = -TAPS; y <= TAPS; y++) {
        for (int x = -TAPS; x <= TAPS; x++) {
            ivec2 tap = clamp(ivec2(pixel + vec2(x, y) * stride), ivec2(0), textureSize(depths, 0) - 1);
            float change = texelFetch(depths, tap, 0).x / own - 1.0;
            float weight = max(1.0 - abs(change) / tolerance, 0.0) * exp(-0.12 * float(x * x + y * y));
            vec3 terms = vec3(x, y, 1.0);
            normal_matrix += outerProduct(terms, terms * weight);
            sums += terms * (weight * change);
        }
    }
    vec3 plane = inverse(normal_matrix) * sums * own;
    float depth = own + plane.z;
    position = point_at(pixel, depth);
    vec3 right = point_at(pixel + vec2(stride, 0.0), depth + plane.x) - position;
    vec3 down = point_at(pixel + vec2(0.0, stride), depth + plane.y) - position;
    vec3 normal = normalize(cross(down, right));

    vec3 to_eye = normalize(eye - position);
    float mirrored = 0.03 + 0.6 * pow(1.0 - max(dot(normal, to_eye), 0.0), 4.0);
    float gleam = pow(max(dot(normal, normalize(TO_SUN + to_eye)), 0.0), 90.0);
    vec3 body = vec3(0.01, 0.20, 0.55) * (0.45 + 0.75 * max(dot(normal, TO_SUN), 0.0));
    const float OPACITY = 0.85;
    colour = vec4(mix(body, sky, mirrored) * OPACITY + 0.6 * gleam, OPACITY);
    gl_FragDepth = depth;
}
