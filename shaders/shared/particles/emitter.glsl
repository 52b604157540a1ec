// When emitters give birth, and to what.

#include "shared/body/body.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/particles/particle.glsl"
#include "shared/step/step.glsl"

// An emitter's settings, in its body's frame if it has a body.
struct Emitter {
    vec3 position;
    float per_second;
    // The axis of the cone of directions, and the cosine of its half angle.
    vec3 axis;
    float spread;
    // Births lie within this box, or this ball.
    vec3 half_extents;
    float ball_radius;
    // The least and greatest value of each property of a newborn.
    vec2 speeds;
    vec2 radii;
    vec2 lifetimes;
    float mass;
    uint seed;
    // The slot of the body that carries the emitter, or NONE.
    uint body;
    uint body_generation;
    // The number of particles that its bursts have ever asked for.
    uint burst_total;
    uint unused;
};

struct EmitterState {
    // The part of a birth that is due and not yet whole.
    float remainder;
    // Births that wait for free slots.
    uint owed;
    // The `burst_total` that has been planned for, and the number of births so far.
    uint burst_seen;
    uint born;
    // This step's births: where they start among the system's, how many there are, and how many of
    // them are spread over the step rather than at its start.
    uint first_birth;
    uint births;
    uint spread_births;
};

// The part of a particle system that steps change.
struct SystemState {
    ParticleTotal total;
    // The share of TURBULENCE_PERIOD that has passed.
    float phase;
    // The length of the last step.
    float dt;
    // Steps in which an emitter had to wait, and spawned particles that found no room.
    uint waits;
    uint dropped;
    // This pass's number of births or spawns, and the index of its first spawn.
    uint births;
    uint first_spawn;
};

uint saturated_sum(uint a, uint b) { return a + min_word(b, ~a); }

// Starts a system's step: advances its turbulence, and clears its births.
void begin_births(Step tick, inout SystemState state) {
    float phase = state.phase + tick.dt * (1.0 / TURBULENCE_PERIOD);
    state.phase = phase < 1.0 ? phase : phase - 1.0;
    state.dt = tick.dt;
    state.births = 0u;
}

// Emitters take turns at being first, so that none is starved.
uint emitter_in_turn(Step tick, ParticleSystem system, uint turn) {
    return system.first_emitter + (tick.number % system.emitters + turn) % system.emitters;
}

// Gives an emitter its share of the free slots, and returns whether it must wait for more. Its clock
// stands still while it waits, so that no backlog builds up.
bool plan_births(
    Step tick, ParticleSystem system, inout SystemState state, Emitter emitter, inout EmitterState emitter_state
) {
    float due = emitter_state.remainder + (emitter_state.owed == 0u ? emitter.per_second * tick.dt : 0.0);
    uint whole = uint(due);
    emitter_state.remainder = flush_to_zero(due - float(whole), TINY);
    uint owed = saturated_sum(emitter_state.owed + whole, emitter.burst_total - emitter_state.burst_seen);
    emitter_state.burst_seen = emitter.burst_total;
    emitter_state.first_birth = state.births;
    emitter_state.births = min_word(owed, system.capacity - state.total.alive - state.births);
    emitter_state.spread_births = min_word(whole, emitter_state.births);
    emitter_state.owed = owed - emitter_state.births;
    emitter_state.born += emitter_state.births;
    state.births += emitter_state.births;
    return emitter_state.owed != 0u;
}

// Makes room for particles that the user gave.
void plan_spawns(ParticleSystem system, inout SystemState state, uint first, uint count) {
    state.first_spawn = first;
    state.births = min_word(count, system.capacity - state.total.alive);
    state.dropped = saturated_sum(state.dropped, count - state.births);
}

// Whether the body that an emitter was attached to still exists.
bool is_carried(Emitter emitter, Pose pose, Identity identity) {
    return body_type_of(pose) != BODY_NONE && identity.generation == emitter.body_generation;
}

// The stream's next random number, in [0, 1).
float next_random(inout uint stream) {
    stream = hash(stream + 0x9E3779B9u);
    return float(stream >> 8u) * (1.0 / 16777216.0);
}

float random_within(inout uint stream, vec2 range) { return range.x + (range.y - range.x) * next_random(stream); }

// Uniform over the directions whose cosine with `axis` is at least `spread`.
vec3 random_direction(inout uint stream, vec3 axis, float spread) {
    float height = random_within(stream, vec2(1.0, spread));
    float turns = next_random(stream);
    vec3 across = perpendicular(axis);
    vec3 radial = across * sine(turns) + cross3(axis, across) * sine(turns + 0.25);
    return axis * height + radial * exact_sqrt(1.0 - height * height);
}

// The share of the step that passes before the emitter's birth number `index` of this step.
float birth_time(EmitterState emitter_state, uint index) {
    uint count = emitter_state.spread_births;
    return index < count ? (float(index) + 0.5) * reciprocal(float(count)) : 0.0;
}

// The particle of the emitter's birth number `index` of this step. Its random numbers depend only on the seed and on
// the number of births before it.
Particle newborn(Emitter emitter, EmitterState emitter_state, uint index) {
    const vec3 UP = vec3(0.0, 1.0, 0.0);
    uint stream = hash(emitter.seed) ^ hash(emitter_state.born - emitter_state.births + index + 1u);
    vec3 in_box = vec3(0.0);
    // The greatest of three uniform numbers is below r with probability r^3, as is a radius within the unit ball.
    float in_ball = 0.0;
    for (int axis = 0; axis < 3; axis++) {
        in_box[axis] = random_within(stream, vec2(-1.0, 1.0));
        in_ball = exact_max(in_ball, next_random(stream));
    }
    Particle particle;
    particle.position = emitter.position + in_box * emitter.half_extents;
    particle.position += random_direction(stream, UP, -1.0) * (in_ball * emitter.ball_radius);
    particle.velocity = random_direction(stream, emitter.axis, emitter.spread);
    particle.velocity *= random_within(stream, emitter.speeds);
    particle.radius = random_within(stream, emitter.radii);
    particle.life = random_within(stream, emitter.lifetimes);
    particle.mass = emitter.mass;
    particle.rotation = turned(no_rotation(), random_direction(stream, UP, -1.0) * 2.0);
    particle.rotation = turned(particle.rotation, random_direction(stream, UP, -1.0) * 2.0);
    return particle;
}

// Takes a newborn from the frame of a body, which moved from `start` to `end`, to world space.
void carry_newborn(Step tick, inout Particle particle, Pose start, Pose end, float time) {
    vec3 first = start.position + rotate(start.rotation, particle.position);
    vec3 travel = end.position + rotate(end.rotation, particle.position) - first;
    particle.position = flush_to_zero3(first + travel * time, TINY);
    particle.velocity = rotate(start.rotation, particle.velocity) + travel * reciprocal(tick.dt);
}
