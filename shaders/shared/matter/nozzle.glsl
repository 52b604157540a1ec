// Matter takes room, so an emitter whose own shape is too small for its births lays them out a spacing apart.

#include "shared/math/arithmetic.glsl"
#include "shared/particles/emitter.glsl"
#include "shared/particles/particle.glsl"

// The place of a stream's birth in a disc across it. Each layer of the stream is a sunflower's spiral of `layer` births.
vec3 place_in_disc(vec3 axis, uint birth, uint layer) {
    uint place = birth % layer;
    float turns = float((place * 0x61C88647u) >> 8u) * (1.0 / 16777216.0);
    float radius = layer == 1u ? 0.0 : exact_sqrt((float(place) + 0.5) * 0.4);
    vec3 across = perpendicular(axis);
    return (across * sine(turns) + cross3(axis, across) * sine(turns + 0.25)) * radius;
}

// The place of a burst's birth in the least cubic lattice that holds `count`.
vec3 place_in_cube(uint birth, uint count) {
    uint side = 1u;
    while (side * side * side < count) {
        side += 1u;
    }
    vec3 corner = vec3(float(birth % side), float(birth / (side * side)), float(birth / side % side));
    return corner - vec3(0.5 * float(side - 1u));
}

// Moves the emitter's birth number `index` of this step to where it has room.
void space_birth(inout Particle particle, Emitter emitter, EmitterState state, uint index, float spacing) {
    vec3 sides = (emitter.half_extents + vec3(0.8 * emitter.ball_radius)) * (2.0 * reciprocal(spacing));
    if (index < state.spread_births) {
        // A stream that starts slower soon has about this speed from its fall.
        float speed = exact_max(emitter.speeds.x, exact_sqrt(10.0 * spacing));
        float layer = exact_min(emitter.per_second * spacing * reciprocal(speed), 1e7);
        if (dot3(abs(emitter.axis), sides.yzx * sides.zxy) < 2.0 * layer) {
            uint birth = state.born - state.births + index;
            particle.position = emitter.position + place_in_disc(emitter.axis, birth, uint(layer) + 1u) * spacing;
        }
    } else {
        uint count = state.births - state.spread_births;
        if (sides.x * sides.y * sides.z < 2.0 * float(min_word(count, 1u << 24u))) {
            particle.position = emitter.position + place_in_cube(index - state.spread_births, count) * spacing;
        }
    }
}
