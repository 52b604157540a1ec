// What liquids and grains have in common: their particles during a step, and the fine steps in which those move.
//
// A fine step predicts each particle's position under gravity and fields, finds the impulses between neighbours there,
// and corrects velocity and position by them. Each pair's impulse is rounded to whole units before it is summed. So the
// order of neighbours never matters, and the two sides of a pair cancel exactly.

#include "shared/constants.glsl"
#include "shared/coupling/proxy.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/particles/emitter.glsl"
#include "shared/particles/force_field.glsl"
#include "shared/particles/particle.glsl"
#include "shared/particles/tables.glsl"
#include "shared/step/step.glsl"

// The slot of a particle's system, in the lowest bits, and what kind of particle it is.
#define MatterTag FLAGS
const MatterTag MATTER_SYSTEM = 0xFFFFu;
const MatterTag MATTER_GRAIN = 0x10000u;
// A grain with more neighbours than it can remember. It has no friction with any of them.
const MatterTag MATTER_PACKED = 0x20000u;

// A particle's identity is its slot, with its system's `matter_number` this many bits up.
const uint MATTER_SLOT_BITS = 24u;

// What neighbours read of a particle.
struct MatterPoint {
    vec3 position;
    MatterTag tag;
    vec3 velocity;
    // A liquid's pressure, or minus the radius of a grain's contacts.
    float bulk;
};

// What only the particle itself reads. In a fine step, velocity = velocity * decay + kick.
struct MatterRecord {
    vec3 kick;
    float decay;
    // As in ParticleExtras.
    float excess;
    uint identity;
    float radius;
    // The share of a liquid's kernel that no wall takes. Until a step's first pressure is found, it is minus one, less
    // the pressure with which the last step ended.
    float opening;
};

// What a system's particles are made of.
struct Substance {
    float spacing;
    float inverse_spacing;
    float volume;
    float mass;
    float inverse_mass;
    float viscosity;
    float surface_tension;
    float grain_friction;
};

// What all of a world's matter shares.
struct Medium {
    float inverse_cell_size;
    // A bucket of the grid with more particles than this is crowded.
    uint crowd;
    // The least density times squared spacing, which bounds the stiffness that is stable.
    float least_line_density;
    float widest_spacing;
};

// The constants of a fine step.
struct FinePace {
    float span;
    float inverse_span;
    // One over the fine step that stiffness goes by; see `Step`.
    float rate;
    float bulk_modulus;
    float least_viscosity;
    float most_viscosity;
    float units_per_impulse;
    float impulse_per_unit;
};

// The host works these out from the systems.
HOST_STRUCT(KindTables)
TABLE(Substance, substances, PER_SUBSTANCE, CACHED)
TABLE(Medium, media, PER_MEDIUM, CACHED)

// The most units in each component of a pair's impulse. It is about three times what the greatest pressure gives.
const float MAX_IMPULSE_UNITS = 4000000.0;

Substance substance_of(ParticleSystem system) {
    // A ball of the grains' mean size.
    float filling = has_bits(system.flags, PARTICLES_GRAINS) ? 0.45 : 1.0;
    float volume = filling * system.spacing * system.spacing * system.spacing;
    float mass = system.density * volume;
    return Substance(
        system.spacing, reciprocal(system.spacing), volume, mass, reciprocal(mass), system.viscosity,
        system.surface_tension, system.grain_friction);
}

FinePace fine_pace_of(Step tick, Medium medium) {
    float steps = float(tick.fine_steps);
    float rate = tick.inverse_reference * steps;
    float viscous = (COURANT_NUMBER * COURANT_NUMBER) * medium.least_line_density * rate;
    float unit = viscous * (medium.widest_spacing * medium.widest_spacing) * (1.0 / 8388608.0);
    return FinePace(
        fine_span_of(tick), tick.inverse_substep * steps, rate, viscous * rate, LEAST_VISCOSITY * viscous,
        MOST_VISCOSITY * viscous, reciprocal(unit), unit);
}

uint system_slot_of(MatterPoint point) { return point.tag & MATTER_SYSTEM; }
uint particle_slot_of(MatterRecord record) { return record.identity & ((1u << MATTER_SLOT_BITS) - 1u); }
bool is_grain(MatterPoint point) { return has_bits(point.tag, MATTER_GRAIN); }
bool is_newborn(float excess) { return excess < 0.0; }
float pressure_of(MatterPoint point) { return exact_max(point.bulk, 0.0); }

MatterPoint matter_point_of(ParticleSystem system, uint system_slot, Particle particle) {
    MatterTag tag = system_slot | (has_bits(system.flags, PARTICLES_GRAINS) ? MATTER_GRAIN : 0u);
    return MatterPoint(particle.position, tag, particle.velocity, 0.0);
}

// Fields act all through a step as they do at its start. `phase` is that of the system's turbulence.
MatterRecord matter_record_of(
    Step tick, ParticleSystem system, float phase, Particle particle, uint slot, float pressure, float excess
) {
    float span = fine_span_of(tick);
    ParticleEnvironment drift = ParticleEnvironment(tick.gravity * system.gravity_scale, 1.0, vec3(0.0), 0.0);
    vec3 force = vec3(0.0);
    for (uint field = 0u; field < system.fields; field++) {
        add_wind(drift, fields[system.first_field + field]);
        force += field_force(fields[system.first_field + field], particle.position, phase);
    }
    float span_per_mass = span * inverse_mass_of(particle);
    float kept = drift.drag > 0.0 ? reciprocal(1.0 + drift.drag * span_per_mass) : 1.0;
    vec3 kick = (drift.gravity * span + (force + drift.weighted_wind) * span_per_mass) * kept;
    return MatterRecord(
        clamped3(flush_to_zero3(kick, TINY), MAX_SPEED), flush_to_zero(decay(system.damping * span) * kept, TINY),
        excess, slot | system.matter_number << MATTER_SLOT_BITS, particle.radius, -1.0 - pressure);
}

void predict_matter(inout MatterPoint point, MatterRecord record, FinePace pace) {
    point.velocity = point.velocity * record.decay + record.kick;
    point.position += point.velocity * pace.span;
}

// Changes a particle's velocity in a fine step that has been predicted.
void correct_matter(inout MatterPoint point, vec3 change, FinePace pace) {
    point.velocity += change;
    point.position += change * pace.span;
}

// Leaves a particle as it may be stored.
void end_fine_step(inout MatterPoint point) {
    point.position = clamped3(flush_to_zero3(point.position, TINY), MAX_COORDINATE);
    point.velocity = flush_to_zero3(point.velocity, TINY);
    if (rarely(squared_length(point.velocity) > MAX_SPEED * MAX_SPEED)) {
        point.velocity = shortened(clamped3(point.velocity, MAX_LOAD), MAX_SPEED);
    }
}

// The change of a particle's velocity by the sum of its pairs' impulses.
vec3 change_by_units(uvec3 sum, Substance own, FinePace pace) {
    return from_signed_words(sum) * (pace.impulse_per_unit * own.inverse_mass);
}

// Displaces a particle in a direction of its own, which changes now and then. Its velocity stays as it is.
void displace(inout MatterPoint point, MatterRecord record, Step tick, float distance) {
    uint stream = hash(record.identity) ^ (tick.number >> 4u);
    for (int axis = 0; axis < 3; axis++) {
        point.position[axis] += random_within(stream, vec2(-distance, distance));
    }
}

// Readies a particle whose neighbours have been listed for a substep's first fine step.
//
// One that is far too crowded is jammed. Pressure would blow it away, so it is moved aside instead, and meets its
// neighbours anew. A newborn moves a little, or grains in a lattice would stand in columns for ever.
void begin_matter(
    inout MatterPoint point, inout MatterRecord record, Substance own, Step tick, FinePace pace, bool is_crowded
) {
    bool is_jammed = is_crowded || record.excess > (is_grain(point) ? JAMMED_GRAIN : JAMMED_LIQUID);
    if (rarely(is_jammed || is_newborn(record.excess))) {
        displace(point, record, tick, (is_jammed ? JAMMED_HOP : BIRTH_JITTER) * own.spacing);
        record.excess = NEWBORN;
    }
    predict_matter(point, record, pace);
}

// An excess after `span` seconds.
float less_forgiven(float excess, float span) {
    return exact_max(excess - (FORGIVENESS_RATE + FORGIVENESS_DECAY * excess) * span, 0.0);
}
