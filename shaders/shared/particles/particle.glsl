// Particles, their systems, and one step of their flight.

#include "shared/body/integrate.glsl"
#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/step/step.glsl"

// A system's slots come in pages, each with an array for every component.
const uint PAGE_SLOTS = 256u;
const uint COLUMN_POSITION = 0u;
const uint COLUMN_VELOCITY = 3u;
const uint COLUMN_RADIUS = 6u;
const uint COLUMN_MASS = 7u;
const uint COLUMN_LIFE = 8u;
// The life that a particle was born with.
const uint COLUMN_LIFETIME = 9u;
const uint PAGE_COLUMNS = 10u;
// A system with any of PARTICLES_WITH_EXTRAS has a second page after each, with these columns.
const uint COLUMN_ROTATION = 0u;
const uint COLUMN_SPIN = 4u;
const uint COLUMN_HEAT = 7u;
const uint COLUMN_PRESSURE = 8u;
const uint COLUMN_EXCESS = 9u;

// The optional behaviours of a system's particles.
#define ParticleFlags FLAGS
const ParticleFlags PARTICLES_COLLIDE = 1u;
const ParticleFlags PARTICLES_DIE_ON_IMPACT = 2u;
const ParticleFlags PARTICLES_FLAKES = 4u;
const ParticleFlags PARTICLES_HOT = 8u;
const ParticleFlags PARTICLES_LIQUID = 16u;
const ParticleFlags PARTICLES_GRAINS = 32u;
const ParticleFlags PARTICLES_GRAVITATE = 64u;
const ParticleFlags PARTICLES_PULL_BODIES = 128u;
const ParticleFlags PARTICLES_MATTER = PARTICLES_LIQUID | PARTICLES_GRAINS;
const ParticleFlags PARTICLES_WITH_EXTRAS = PARTICLES_FLAKES | PARTICLES_HOT | PARTICLES_MATTER;

// The excess of matter that has yet to meet its neighbours.
const float NEWBORN = -1.0;

struct Particle {
    vec3 position;
    float radius;
    vec3 velocity;
    float mass;
    // Rotation and spin are stored for flakes alone.
    vec4 rotation;
    vec3 spin;
    // Seconds left, or HUGE; zero in a free slot.
    float life;
};

// What only some systems' particles have. It is zero for the others.
struct ParticleExtras {
    float heat;
    // In pascals.
    float pressure;
    // How much too crowded matter was at birth, and is still forgiven: a share of a liquid's density, or of a grain's
    // radius.
    float excess;
};

// A particle system's settings. All zeros is an empty slot.
struct ParticleSystem {
    // The corners of the box that confines its particles.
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
    ParticleFlags flags;
    float restitution;
    float friction;
    float air_density;
    float gravity_scale;
    float lift;
    float cooling;
    float growth;
    // Of a liquid or of grains, whose diameter is their spacing.
    float spacing;
    float density;
    float viscosity;
    float surface_tension;
    float grain_friction;
    // No other liquid or grains have the same.
    uint matter_number;
    uint first_grain;
    // Of mutual gravity.
    float gravity_constant;
    float softening;
    float opening_angle;
    uint unused_0;
    uint unused_1;
};

// What a step does to every particle of a system.
struct ParticleEnvironment {
    vec3 gravity;
    // The share of a velocity that damping leaves after a step.
    float decay;
    // The sum of the system's winds, each weighted by its drag, and the sum of that drag.
    vec3 weighted_wind;
    float drag;
};

// A system's drift before any wind is added.
ParticleEnvironment environment_of(Step tick, ParticleSystem system) {
    return ParticleEnvironment(tick.gravity * system.gravity_scale, decay(system.damping * tick.dt), vec3(0.0), 0.0);
}

bool is_alive(float life) { return life > 0.0; }
uint page_stride(ParticleSystem system) { return has_bits(system.flags, PARTICLES_WITH_EXTRAS) ? 2u : 1u; }
bool is_matter(ParticleSystem system) { return has_bits(system.flags, PARTICLES_MATTER); }

ParticleExtras extras_at_birth(ParticleSystem system) {
    return ParticleExtras(has_bits(system.flags, PARTICLES_HOT) ? 1.0 : 0.0, 0.0, is_matter(system) ? NEWBORN : 0.0);
}

float inverse_mass_of(Particle particle) { return unguarded_reciprocal(exact_max(particle.mass, TINY)); }

// Semi-implicit Euler over `span` seconds. Drag is implicit, so that any amount of it is stable.
void accelerate(inout Particle particle, ParticleEnvironment drift, vec3 force, float inverse_mass, float span) {
    float span_per_mass = span * inverse_mass;
    vec3 velocity = particle.velocity * drift.decay + (drift.gravity * span + force * span_per_mass);
    if (drift.drag > 0.0) {
        velocity = (velocity + drift.weighted_wind * span_per_mass) * reciprocal(1.0 + drift.drag * span_per_mass);
    }
    if (rarely(dot3(velocity, velocity) > MAX_SPEED * MAX_SPEED)) {
        velocity = shortened(clamped3(velocity, MAX_LOAD), MAX_SPEED);
    }
    particle.velocity = velocity;
}

// The seconds of a step that are left once this share of it has passed.
float span_after(float dt, float time) { return dt * (1.0 - time); }

void coast(inout Particle particle, float span) { particle.position += particle.velocity * span; }

// A flake is thin, and so comes closer to surfaces than its radius.
float contact_radius(ParticleSystem system, float radius) {
    return radius * (has_bits(system.flags, PARTICLES_FLAKES) ? FLAKE_THICKNESS : 1.0);
}

// The part of a speed toward a surface that restitution acts on: at most twice the `earlier` speed, from before this
// step's acceleration. A particle that was not yet approaching then has none, and so can come to rest.
float bouncing_speed(float speed, float earlier) {
    float most = earlier + earlier;
    return clamped(speed, exact_min(most, 0.0), exact_max(most, 0.0));
}

// Sets a flake spinning so that it comes to lie flat on a surface.
void lay_flat(inout Particle particle, vec3 normal) {
    vec3 flake_normal = axes_of(particle.rotation).y;
    particle.spin = flush_to_zero3(
        cross3(flake_normal, normal) * (sign_of(dot3(flake_normal, normal)) * FLAKE_SETTLING_RATE), TINY);
}

// One axis of `confine`.
void confine_axis(inout float position, inout float velocity, float earlier, float low, float high, float restitution) {
    float confined = clamped(position, low, high);
    float reflected = -restitution * bouncing_speed(velocity, earlier);
    velocity = (confined - position) * velocity < 0.0 ? reflected : velocity;
    position = confined;
}

// Keeps a particle within its system's box, off whose walls it bounces. `radius` is its contact radius, and `earlier`
// the velocity with which it entered the step.
void confine(inout Particle particle, ParticleSystem system, float radius, vec3 earlier) {
    vec3 low = system.low + vec3(radius);
    vec3 high = system.high - vec3(radius);
    confine_axis(particle.position.x, particle.velocity.x, earlier.x, low.x, high.x, system.bounds_restitution);
    confine_axis(particle.position.y, particle.velocity.y, earlier.y, low.y, high.y, system.bounds_restitution);
    confine_axis(particle.position.z, particle.velocity.z, earlier.z, low.z, high.z, system.bounds_restitution);
}

// Confines a flake, and lays it flat if it has met the box's floor.
void confine_flake(inout Particle flake, ParticleSystem system, vec3 earlier) {
    float height = flake.position.y;
    confine(flake, system, contact_radius(system, flake.radius), earlier);
    if (flake.position.y > height) {
        lay_flat(flake, vec3(0.0, 1.0, 0.0));
    }
}

// Takes `span` seconds off a particle's life, and leaves it as it may be stored.
void grow_older(inout Particle particle, float span) {
    particle.velocity = flush_to_zero3(particle.velocity, TINY);
    float left = particle.life - span;
    particle.life = particle.life > span * LAST_MOMENT ? left : 0.0;
}

// Twice a particle's kinetic energy, and its squared speed; zeros for a free slot.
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
    return ParticleTotal(
        a.alive + b.alive, a.twice_energy + b.twice_energy, exact_max(a.top_speed_squared, b.top_speed_squared));
}
