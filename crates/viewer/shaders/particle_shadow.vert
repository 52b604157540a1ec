#define SHADOW
#include "particle_corner.glsl"
