// What the viewer's shaders share: the push constants, the sun and the palette.
#include "vulkan_physics.glsl"

layout(push_constant) uniform Push {
    mat4 projection;
    vec3 eye;
    float blend;
    vec3 focus;
    // Metres from the focus within which there are shadows.
    float shadow_reach;
    vec3 sky;
    // The shape's code, with a geometry's id four bits up. For particles, the slot of their system, with its look
    // sixteen bits up. For a soft body, its slot. For a model, its draw.
    uint shape;
};

// Stands for a shape's code in the draw of wheels.
const uint WHEELS = 15u;

// The high half of the user data of a body whose colliders are not drawn, as in `meshes.rs`.
const uint HAS_MODEL = 0x4D4F444Cu;

// As `Look` numbers them.
const uint LOOK_SAND = 1u;
const uint LOOK_STARS = 4u;

uint particle_look() { return shape >> 16u; }
uint system_slot() { return shape & 0xFFFFu; }

// The axes of a disc that faces this way.
mat3 facing_frame(vec3 facing) {
    vec3 right = normalize(cross(vec3(0.0, 1.0, 0.001), facing));
    return mat3(right, cross(facing, right), facing);
}

// The collider or the wheel that a draw of bodies has at this index, if it has the geometry being drawn.
bool find_instance(uint index, out PhysicsInstance instance) {
    if (shape == WHEELS) {
        instance = physics_wheels[index];
        return true;
    }
    instance = physics_instance(shape & 15u, index);
    return instance.geometry == shape >> 4u && physics_bodies[instance.body].user_data_high != HAS_MODEL;
}

const vec3 TO_SUN = normalize(vec3(-0.55, 0.75, 0.45));

// Where the sun sees a point, in clip space.
vec3 sunlit_at(vec3 position) {
    vec3 right = normalize(cross(vec3(0.0, 1.0, 0.0), TO_SUN));
    vec3 seen = (position - focus) * mat3(right, cross(TO_SUN, right), TO_SUN) / shadow_reach;
    return vec3(seen.xy, 0.5 + 0.25 * seen.z);
}

// The palette, from blue at 0 to red at 1.
vec3 ramp(float share) {
    const vec3 STOPS[5] = vec3[5](
        vec3(0.02, 0.10, 0.55), vec3(0.01, 0.45, 0.55), vec3(0.95, 0.62, 0.04),
        vec3(0.95, 0.20, 0.03), vec3(0.70, 0.03, 0.16));
    float along = 3.999 * share;
    int band = int(along);
    return mix(STOPS[band], STOPS[band + 1], band == 1 ? step(0.5, fract(along)) : fract(along));
}

float speckle(uint slot) { return float(slot * 0x9E3779B9u >> 24u) / 255.0; }
