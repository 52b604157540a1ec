#include "scene.glsl"

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 facing;
layout(location = 2) flat out vec4 paint;

void main() {
    PhysicsSoftVertex vertex = physics_soft_vertex(shape, gl_VertexIndex, blend);
    position = vertex.position;
    facing = vertex.normal;
    bool is_thread = (physics_soft_bodies[shape].flags & PHYSICS_LINES) != 0u;
    paint = vec4(ramp(fract(0.8 + 0.382 * float(shape))), is_thread ? 1.0 : 0.0);
    gl_Position = projection * vec4(position, 1.0);
}
