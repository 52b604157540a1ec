// Fields that act on particles.

const uint FIELD_POINT = 1u;
const uint FIELD_WIND = 2u;
const uint FIELD_VORTEX = 3u;
const uint FIELD_TURBULENCE = 4u;

struct Field {
    vec3 center;
    uint kind;
    // A wind's velocity, or a vortex's unit axis.
    vec3 vector;
    // A wind's drag.
    float strength;
    // The distance within which it weakens again, or the size of turbulence's eddies.
    float size;
    uint unused_0;
    uint unused_1;
    uint unused_2;
};

// No component depends on its own coordinate, so the flow neither gathers particles nor thins them.
vec3 eddies(vec3 at, float phase) {
    vec3 coarse = at.yzx + 0.37 * at.zxy + vec3(phase);
    vec3 fine = 2.13 * at.zxy - 1.41 * at.yzx - vec3(phase + phase);
    return vec3(sine(coarse.x), sine(coarse.y + 0.3), sine(coarse.z + 0.7)) * 0.7
        + vec3(sine(fine.x + 0.1), sine(fine.y + 0.5), sine(fine.z + 0.9)) * 0.3;
}

// `phase` goes once round in each TURBULENCE_PERIOD.
void add_field(inout Air air, Field field, vec3 position, float phase) {
    vec3 toward = field.center - position;
    vec3 force = vec3(0.0);
    if (field.kind == FIELD_POINT) {
        float nearness = inverse_root(greater(dot3(toward, toward), field.size * field.size));
        force = toward * ((field.strength * nearness) * (nearness * nearness));
    } else if (field.kind == FIELD_WIND) {
        air.drag += field.strength;
        air.dragging_wind += field.vector * field.strength;
    } else if (field.kind == FIELD_VORTEX) {
        vec3 around = cross3(toward, field.vector);
        force = around * (field.strength * reciprocal(greater(dot3(around, around), field.size * field.size)));
    } else {
        force = eddies(toward * reciprocal(field.size), phase) * field.strength;
    }
    air.force += force;
}
