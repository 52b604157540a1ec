// The structs of the public header, without its buffers.

#define PHYSICS_TYPES_ONLY
#include "include/vulkan_physics.glsl"
