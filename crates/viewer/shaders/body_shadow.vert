#include "scene.glsl"

layout(location = 0) in vec3 vertex;

void main() {
    PhysicsInstance instance;
    bool is_drawn = find_instance(gl_InstanceIndex, instance);
    // Walls would leave a pit in the dark.
    bool casts = physics_bodies[instance.body].kind != PHYSICS_FIXED && is_drawn;
    gl_Position = vec4(casts ? sunlit_at(physics_world_position(instance, blend, vertex)) : vec3(2.0), 1.0);
}
