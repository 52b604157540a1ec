#include "scene.glsl"

layout(location = 0) out vec4 paint;

void main() {
    PhysicsDebugVertex vertex = physics_debug_vertices[gl_VertexIndex];
    paint = pow(unpackUnorm4x8(vertex.colour), vec4(2.2));
    // A little nearer, so that a line shows on the surface that it lies in.
    gl_Position = projection * vec4(mix(vertex.position, eye, 0.003), 1.0);
}
