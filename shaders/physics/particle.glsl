// Particles, their systems, and one step of their flight.

// A system's slots come in pages, each with an array for every component.
const uint PAGE_SLOTS = 256u;
const uint COLUMN_POSITION = 0u;
const uint COLUMN_VELOCITY = 3u;
const uint COLUMN_RADIUS = 6u;
const uint COLUMN_MASS = 7u;
const uint COLUMN_LIFE = 8u;
// The life that it was born with.
const uint COLUMN_LIFETIME = 9u;
const uint PAGE_COLUMNS = 10u;
// Flakes have a second page after each, with these.
const uint COLUMN_ROTATION = 0u;
const uint COLUMN_SPIN = 4u;

const uint TRAIT_COLLIDES = 1u;
const uint TRAIT_DIES_ON_IMPACT = 2u;
const uint TRAIT_FLAKES = 4u;

struct Particle {
    vec3 position;
    float radius;
    vec3 velocity;
    float mass;
    // These two are kept for flakes alone.
    vec4 rotation;
    vec3 spin;
    // Seconds left, or HUGE; zero in a free slot.
    float life;
};

// What the user said of a system. All zeros is an empty slot.
struct ParticleSystem {
    vec3 low;
    float bounds_restitution;
    vec3 high;
    float damping;
    uint capacity;
    uint first_page;
    uint first_segment;
    uint generation;
    uint first_field;
    uint fields;
    uint first_emitter;
    uint emitters;
    uint traits;
    float restitution;
    float friction;
    float air_density;
    float gravity_scale;
    uint unused_0;
    uint unused_1;
    uint unused_2;
};

// What a step does to every particle of a system.
struct Drift {
    vec3 gravity;
    float decay;
    // Its winds, each weighted by its drag, and the sum of that drag.
    vec3 dragging_wind;
    float drag;
};

// In still air.
Drift drift_of(Step tick, ParticleSystem system) {
    return Drift(tick.gravity * system.gravity_scale, decay(system.damping * tick.dt), vec3(0.0), 0.0);
}

bool is_alive(float life) { return life > 0.0; }
uint page_stride(ParticleSystem system) { return has_bits(system.traits, TRAIT_FLAKES) ? 2u : 1u; }

// Semi-implicit Euler over `span` seconds. Drag is implicit, so that any amount of it is stable.
void accelerate(inout Particle particle, Drift drift, vec3 force, float span) {
    float yielding = span * unguarded_reciprocal(greater(particle.mass, TINY));
    vec3 velocity = particle.velocity * drift.decay + (drift.gravity * span + force * yielding);
    if (drift.drag > 0.0) {
        velocity = (velocity + drift.dragging_wind * yielding) * reciprocal(1.0 + drift.drag * yielding);
    }
    if (dot3(velocity, velocity) > MAX_SPEED * MAX_SPEED) {
        velocity = shortened(clamped3(velocity, MAX_LOAD), MAX_SPEED);
    }
    particle.velocity = velocity;
}

// The seconds of a step that are left once this share of it has passed.
float span_after(float dt, float time) { return dt * (1.0 - time); }

void coast(inout Particle particle, float span) { particle.position += particle.velocity * span; }

// A flake is thin, and so comes closer to surfaces than its radius.
float contact_radius(ParticleSystem system, float radius) {
    return radius * (has_bits(system.traits, TRAIT_FLAKES) ? FLAKE_THICKNESS : 1.0);
}

// The part of a speed toward a surface that rebounds. A particle that was not yet approaching before
// this step's acceleration has none, and so can rest.
float rebounding(float speed, float earlier) {
    float most = earlier + earlier;
    return clamped(speed, lesser(most, 0.0), greater(most, 0.0));
}

// Turns a flake to lie on a surface.
void lay_flat(inout Particle particle, vec3 normal) {
    vec3 facing = axes_of(particle.rotation).y;
    particle.spin = snapped3(cross3(facing, normal) * (sign_of(dot3(facing, normal)) * FLAKE_SETTLING_RATE), TINY);
}

// One axis of `confine`.
void turn_back(inout float position, inout float velocity, float earlier, float low, float high, float restitution) {
    float confined = clamped(position, low, high);
    float reflected = -restitution * rebounding(velocity, earlier);
    velocity = (confined - position) * velocity < 0.0 ? reflected : velocity;
    position = confined;
}

// `radius` is its contact radius, and `earlier` the velocity with which it entered the step.
void confine(inout Particle particle, ParticleSystem system, float radius, vec3 earlier) {
    vec3 low = system.low + vec3(radius);
    vec3 high = system.high - vec3(radius);
    turn_back(particle.position.x, particle.velocity.x, earlier.x, low.x, high.x, system.bounds_restitution);
    turn_back(particle.position.y, particle.velocity.y, earlier.y, low.y, high.y, system.bounds_restitution);
    turn_back(particle.position.z, particle.velocity.z, earlier.z, low.z, high.z, system.bounds_restitution);
}

void confine_flake(inout Particle flake, ParticleSystem system, vec3 earlier) {
    float height = flake.position.y;
    confine(flake, system, contact_radius(system, flake.radius), earlier);
    if (flake.position.y > height) {
        lay_flat(flake, vec3(0.0, 1.0, 0.0));
    }
}

// Leaves the particle as it may be stored.
void grow_older(inout Particle particle, float span) {
    particle.velocity = snapped3(particle.velocity, TINY);
    float left = particle.life - span;
    particle.life = particle.life > span * LAST_MOMENT ? left : 0.0;
}

// Twice its kinetic energy, and its squared speed; zeros for a free slot.
vec2 particle_motion(Particle particle) {
    float squared = dot3(particle.velocity, particle.velocity);
    bool alive = is_alive(particle.life);
    squared = alive ? squared : 0.0;
    return vec2(particle.mass * squared, squared);
}

struct ParticleTotal {
    uint alive;
    float twice_energy;
    float top_speed_squared;
};

ParticleTotal total_of_both(ParticleTotal a, ParticleTotal b) {
    return ParticleTotal(a.alive + b.alive, a.twice_energy + b.twice_energy, greater(a.top_speed_squared, b.top_speed_squared));
}
