// A sample of the engine's arithmetic, which a driver must reproduce to count as bit-exact.

#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"

// A pseudo-random input in [-1, 1), with a full mantissa.
float known_input(uint seed) { return float(hash(seed) >> 8u) * (1.0 / 8388608.0) - 1.0; }

// A hash of the bits of a rotation, a reciprocal and some rounding errors.
uint known_answer(uint seed) {
    vec3 u = vec3(known_input(seed * 8u + 1u), known_input(seed * 8u + 2u), known_input(seed * 8u + 3u));
    vec3 v = vec3(known_input(seed * 8u + 4u), known_input(seed * 8u + 5u), known_input(seed * 8u + 6u));
    vec4 q = turned(no_rotation(), u);
    // A driver that fuses or reorders operations loses these rounding errors.
    float residue = ((u.x + 1000.0) - 1000.0) + (u.y * v.y - u.z * v.z);
    uvec4 bits = floatBitsToUint(flush_to_zero4(vec4(rotate(q, v) * reciprocal(length3(u)), residue), TINY));
    return hash(bits.x + hash(bits.y + hash(bits.z + hash(bits.w))));
}
