#include "scene.glsl"

layout(location = 0) in vec3 vertex;

void main() {
    PhysicsInstance instance = physics_instance(shape & 15u, gl_InstanceIndex);
    // Walls would leave a pit in the dark.
    bool casts = physics_bodies[instance.body].kind != PHYSICS_FIXED && instance.geometry == shape >> 4u;
    gl_Position = vec4(casts ? sunlit_at(physics_world_position(instance, blend, vertex)) : vec3(2.0), 1.0);
}
