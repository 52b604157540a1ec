// The start of each of the viewer's shaders.
#include "vulkan_physics.glsl"

layout(push_constant) uniform Push {
    mat4 projection;
    vec3 eye;
    float blend;
    vec3 focus;
    // Metres from the focus within which there are shadows.
    float shadow_reach;
    vec3 sky;
    uint shape;
};

const vec3 TO_SUN = normalize(vec3(-0.55, 0.75, 0.45));

// Where the sun sees a point, in clip space.
vec3 sunlit_at(vec3 position) {
    vec3 right = normalize(cross(vec3(0.0, 1.0, 0.0), TO_SUN));
    vec3 seen = (position - focus) * mat3(right, cross(TO_SUN, right), TO_SUN) / shadow_reach;
    return vec3(seen.xy, 0.5 + 0.25 * seen.z);
}
