// The vertex shader of examples/embed.rs. It draws cuboids straight from the engine's buffers.
#include "vulkan_physics.glsl"
layout(push_constant) uniform Push { float blend; };
layout(location = 0) in vec3 vertex;
layout(location = 0) out vec3 tint;

void main() {
    PhysicsInstance instance = physics_instance(PHYSICS_CUBOID, gl_InstanceIndex);
    vec3 position = physics_world_position(instance, blend, vertex);
    gl_Position = vec4(position.x, position.y - 4.0, 0.1, 8.0 - position.z);
    tint = 0.5 + 0.4 * vertex;
}
