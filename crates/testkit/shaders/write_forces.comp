// Gives each dynamic body a force and a torque, as a renderer's own shader may.
#define PHYSICS_FORCES
#include "vulkan_physics.glsl"
layout(local_size_x = 64) in;
layout(push_constant) uniform Push { float strength; };

void main() {
    uint slot = gl_GlobalInvocationID.x;
    if (slot < physics_lists.body_slots && physics_bodies[slot].kind == PHYSICS_DYNAMIC) {
        physics_forces[slot].force = vec3(strength, 0.0, float(slot));
        physics_forces[slot].torque = vec3(0.0, strength, 0.0);
    }
}
