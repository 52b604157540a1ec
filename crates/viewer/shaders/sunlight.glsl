layout(set = 1, binding = 0) uniform sampler2DShadow shadow_map;

float sunlight(vec3 position, vec3 normal) {
    float texel = 1.0 / float(textureSize(shadow_map, 0).x);
    vec3 seen = sunlit_at(position + normal * (5.0 * texel * shadow_reach));
    vec3 at = vec3(0.5 + vec2(0.5, -0.5) * seen.xy, seen.z);
    float lit = 0.0;
    for (int corner = 0; corner < 4; corner++) {
        lit += 0.25 * texture(shadow_map, at + vec3(vec2(corner & 1, corner >> 1) - 0.5, 0.0) * texel);
    }
    return lit * max(dot(normal, TO_SUN), 0.0);
}

// The light on a matt surface, from the sky, the ground and this much `sunlight`.
vec3 daylight(vec3 normal, float sun) {
    return mix(vec3(0.20, 0.19, 0.18), vec3(0.36, 0.39, 0.45), 0.5 + 0.5 * normal.y) + vec3(1.05, 0.98, 0.88) * sun;
}

// Half the pixels of what is translucent show what is behind it.
bool is_see_through_pixel(vec2 pixel) { return (int(pixel.x) + int(pixel.y)) % 2 == 0; }
