#include "model.glsl"

layout(location = 0) in vec3 vertex;

void main() {
    vec3 position;
    vec3 normal;
    place_vertex(gl_InstanceIndex, gl_VertexIndex, vertex, position, normal);
    gl_Position = vec4(model_draw().colour.a < 0.9 ? vec3(2.0) : sunlit_at(position), 1.0);
}
