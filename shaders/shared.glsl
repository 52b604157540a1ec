// All the GLSL that is translated to Rust.
#include "physics/all.glsl"
#include "interface.glsl"
#include "known_answer.glsl"
#include "control_flow.glsl"
