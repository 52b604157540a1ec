// Fields that act on particles.

#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/particles/particle.glsl"

// The law by which a field pushes.
#define FieldType ENUM
const FieldType FIELD_NONE = 0u;
const FieldType FIELD_POINT = 1u;
const FieldType FIELD_WIND = 2u;
const FieldType FIELD_VORTEX = 3u;
const FieldType FIELD_TURBULENCE = 4u;

struct Field {
    vec3 center;
    FieldType kind;
    // A wind's velocity, or a vortex's unit axis.
    vec3 vector;
    // The scale of the field's force; for a wind, its drag.
    float strength;
    // The distance within which a point or a vortex weakens again, or the size of turbulence's eddies.
    float size;
    uint unused_0;
    uint unused_1;
    uint unused_2;
};

// Two octaves of turbulence. No component depends on its own coordinate, so the flow is free of divergence: it neither
// gathers particles nor thins them.
vec3 eddies(vec3 at, float phase) {
    vec3 coarse = at.yzx + 0.37 * at.zxy + vec3(phase);
    vec3 fine = 2.13 * at.zxy - 1.41 * at.yzx - vec3(phase + phase);
    return vec3(sine(coarse.x), sine(coarse.y + 0.3), sine(coarse.z + 0.7)) * 0.7
        + vec3(sine(fine.x + 0.1), sine(fine.y + 0.5), sine(fine.z + 0.9)) * 0.3;
}

// An inverse-square attraction, which falls linearly to zero within the field's size.
vec3 point_force(Field field, vec3 position) {
    vec3 toward = field.center - position;
    float inverse_distance = unguarded_inverse_sqrt(exact_max(dot3(toward, toward), field.size * field.size));
    return toward * ((field.strength * inverse_distance) * (inverse_distance * inverse_distance));
}

// A field's force at a position; zero for a wind, which `add_wind` handles. `phase` goes from zero to one in each
// TURBULENCE_PERIOD.
vec3 field_force(Field field, vec3 position, float phase) {
    vec3 force = vec3(0.0);
    if (field.kind == FIELD_POINT) {
        force = point_force(field, position);
    } else if (field.kind == FIELD_VORTEX) {
        vec3 around = cross3(field.center - position, field.vector);
        force = around * (field.strength * reciprocal(exact_max(dot3(around, around), field.size * field.size)));
    } else if (field.kind == FIELD_TURBULENCE) {
        force = eddies((field.center - position) * reciprocal(field.size), phase) * field.strength;
    }
    return force;
}

void add_wind(inout ParticleEnvironment drift, Field field) {
    float drag = field.kind == FIELD_WIND ? field.strength : 0.0;
    drift.drag += drag;
    drift.weighted_wind += field.vector * drag;
}
