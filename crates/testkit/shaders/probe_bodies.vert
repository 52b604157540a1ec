// Writes down what it reads of each collider and its body.
#include "vulkan_physics.glsl"
struct DrawnInstance { PhysicsBody body; PhysicsInstance instance; vec3 halfway; uint draws; };
layout(set = 1, binding = 0) buffer Drawn { DrawnInstance drawn[]; };
layout(push_constant) uniform Push { uint shape; };
layout(location = 0) in vec3 vertex;

void main() {
    PhysicsInstance instance = physics_instance(shape, gl_InstanceIndex);
    if (gl_VertexIndex == 0) {
        drawn[instance.slot].body = physics_bodies[instance.body];
        drawn[instance.slot].instance = instance;
        drawn[instance.slot].halfway = physics_world_position(instance, 0.5, vec3(1.0, 0.5, 0.25));
        atomicOr(drawn[instance.slot].draws, 1u << shape);
    }
    gl_Position = vec4(vertex + 5.0, 1.0);
}
