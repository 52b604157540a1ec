#include "particle_corner.glsl"
