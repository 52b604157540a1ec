#include "scene.glsl"

void main() { gl_Position = vec4(sunlit_at(physics_soft_vertex(shape, gl_VertexIndex, blend).position), 1.0); }
