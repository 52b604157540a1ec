// When emitters give birth, and to what.

// In its body's frame if it has one.
struct Emitter {
    vec3 position;
    float per_second;
    // The middle of its directions, and the cosine of their widest angle from it.
    vec3 axis;
    float spread;
    // Births lie within this box, or this ball.
    vec3 half_extents;
    float ball_radius;
    vec2 speeds;
    vec2 radii;
    vec2 lifetimes;
    float mass;
    uint seed;
    // A slot, or NONE.
    uint body;
    uint body_generation;
    // All that its bursts have ever asked for.
    uint burst_total;
    uint unused;
};

struct EmitterState {
    // The part of a birth that is due and not yet whole.
    float remainder;
    uint owed;
    uint burst_seen;
    uint born;
    // This step's births: where they start among the system's, how many there are, and how many of
    // them are spread over the step rather than at its start.
    uint first_birth;
    uint births;
    uint spread_births;
};

// What steps have made of a system.
struct SystemState {
    ParticleTotal total;
    float phase;
    // The length of the last step.
    float dt;
    // Steps in which an emitter had to wait, and spawned particles that found no room.
    uint waits;
    uint dropped;
    // In this pass.
    uint births;
    uint first_spawn;
};

uint saturated_sum(uint a, uint b) { return a + lesser_word(b, ~a); }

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
bool plan_births(Step tick, ParticleSystem system, inout SystemState state, Emitter emitter, inout EmitterState progress) {
    float due = progress.remainder + (progress.owed == 0u ? emitter.per_second * tick.dt : 0.0);
    uint whole = uint(due);
    progress.remainder = snapped(due - float(whole), TINY);
    uint owed = saturated_sum(progress.owed + whole, emitter.burst_total - progress.burst_seen);
    progress.burst_seen = emitter.burst_total;
    progress.first_birth = state.births;
    progress.births = lesser_word(owed, system.capacity - state.total.alive - state.births);
    progress.spread_births = lesser_word(whole, progress.births);
    progress.owed = owed - progress.births;
    progress.born += progress.births;
    state.births += progress.births;
    return progress.owed != 0u;
}

// Makes room for particles that the user gave.
void plan_spawns(ParticleSystem system, inout SystemState state, uint first, uint count) {
    state.first_spawn = first;
    state.births = lesser_word(count, system.capacity - state.total.alive);
    state.dropped = saturated_sum(state.dropped, count - state.births);
}

bool is_carried(Emitter emitter, Pose pose, Identity identity) {
    return kind_of(pose) != KIND_NONE && identity.generation == emitter.body_generation;
}

// In [0, 1).
float next_random(inout uint stream) {
    stream = scrambled(stream + 0x9E3779B9u);
    return float(stream >> 8u) * (1.0 / 16777216.0);
}

float random_within(inout uint stream, vec2 range) { return range.x + (range.y - range.x) * next_random(stream); }

// Uniform over the directions whose cosine with `axis` is at least `spread`.
vec3 random_direction(inout uint stream, vec3 axis, float spread) {
    float height = random_within(stream, vec2(1.0, spread));
    float turns = next_random(stream);
    vec3 across = perpendicular(axis);
    return axis * height + (across * sine(turns) + cross3(axis, across) * sine(turns + 0.25)) * root(1.0 - height * height);
}

// The share of the step that passes before the emitter's birth number `index` of this step.
float birth_time(EmitterState progress, uint index) {
    return index < progress.spread_births ? (float(index) + 0.5) * reciprocal(float(progress.spread_births)) : 0.0;
}

Particle newborn(Emitter emitter, EmitterState progress, uint index) {
    const vec3 UP = vec3(0.0, 1.0, 0.0);
    uint stream = scrambled(emitter.seed) ^ scrambled(progress.born - progress.births + index + 1u);
    vec3 in_box = vec3(0.0);
    // The greatest of three is distributed as a distance within a ball is.
    float in_ball = 0.0;
    for (int axis = 0; axis < 3; axis++) {
        in_box[axis] = random_within(stream, vec2(-1.0, 1.0));
        in_ball = greater(in_ball, next_random(stream));
    }
    Particle particle;
    particle.position = emitter.position + in_box * emitter.half_extents;
    particle.position += random_direction(stream, UP, -1.0) * (in_ball * emitter.ball_radius);
    particle.velocity = random_direction(stream, emitter.axis, emitter.spread);
    particle.velocity *= random_within(stream, emitter.speeds);
    particle.radius = random_within(stream, emitter.radii);
    particle.life = random_within(stream, emitter.lifetimes);
    particle.mass = emitter.mass;
    particle.rotation = turned(vec4(0.0, 0.0, 0.0, 1.0), random_direction(stream, UP, -1.0) * 2.0);
    particle.rotation = turned(particle.rotation, random_direction(stream, UP, -1.0) * 2.0);
    return particle;
}

// Takes a newborn from the frame of a body, which moved from `start` to `end`, to world space.
void carry_newborn(Step tick, inout Particle particle, Pose start, Pose end, float time) {
    vec3 first = start.position + rotate(start.rotation, particle.position);
    vec3 travel = end.position + rotate(end.rotation, particle.position) - first;
    particle.position = snapped3(first + travel * time, TINY);
    particle.velocity = rotate(start.rotation, particle.velocity) + travel * reciprocal(tick.dt);
}
