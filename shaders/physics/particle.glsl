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

// The sum of what fields do at one place.
struct Air {
    vec3 force;
    // Newtons for each metre a second, and each wind weighted by its share of that.
    float drag;
    vec3 dragging_wind;
    float unused;
};

// What a step does to every particle of a system.
struct Drift {
    vec3 gravity;
    float decay;
};

Drift drift_of(Step tick, ParticleSystem system) {
    return Drift(tick.gravity * system.gravity_scale, decay(system.damping * tick.dt));
}

bool is_alive(float life) { return life > 0.0; }
uint page_stride(ParticleSystem system) { return has_bits(system.traits, TRAIT_FLAKES) ? 2u : 1u; }

// Semi-implicit Euler over `span` seconds. Drag is implicit, so that any amount of it is stable.
void accelerate(inout Particle particle, Drift drift, Air air, float span) {
    float yielding = span * reciprocal(particle.mass);
    vec3 velocity = particle.velocity * drift.decay + (drift.gravity * span + air.force * yielding);
    if (air.drag > 0.0) {
        velocity = (velocity + air.dragging_wind * yielding) * reciprocal(1.0 + air.drag * yielding);
    }
    if (dot3(velocity, velocity) > MAX_SPEED * MAX_SPEED) {
        velocity = shortened(clamped3(velocity, MAX_LOAD), MAX_SPEED);
    }
    particle.velocity = velocity;
}

void coast(inout Particle particle, float span) { particle.position += particle.velocity * span; }

// A flake is thin, and so comes closer to surfaces than its radius.
float contact_radius(ParticleSystem system, float radius) {
    return radius * (has_bits(system.traits, TRAIT_FLAKES) ? FLAKE_THICKNESS : 1.0);
}

// A particle that was not approaching before this step's acceleration does not rebound, and so can rest.
float particle_rebound(float approach, float earlier_approach, float restitution) {
    return restitution * greater(lesser(approach, 2.0 * earlier_approach), 0.0);
}

// Turns a flake to lie on a surface.
void lay_flat(inout Particle particle, vec3 normal) {
    vec3 facing = axes_of(particle.rotation).y;
    particle.spin = snapped3(cross3(facing, normal) * (sign_of(dot3(facing, normal)) * FLAKE_SETTLING_RATE), TINY);
}

// `earlier` is the velocity with which it entered the step.
void confine(inout Particle particle, ParticleSystem system, vec3 earlier) {
    float radius = contact_radius(system, particle.radius);
    vec3 below = (system.low + vec3(radius)) - particle.position;
    vec3 above = particle.position - (system.high - vec3(radius));
    if (greatest_of(greater3(below, above)) > 0.0) {
        for (int axis = 0; axis < 3; axis++) {
            float inward = below[axis] > above[axis] ? 1.0 : -1.0;
            float wall = below[axis] > above[axis] ? system.low[axis] : system.high[axis];
            float parting = particle.velocity[axis] * inward;
            float rebound = particle_rebound(-parting, -earlier[axis] * inward, system.bounds_restitution);
            float room = lesser(radius, 0.5 * (system.high[axis] - system.low[axis]));
            if (greater(below[axis], above[axis]) > 0.0) {
                particle.position[axis] = wall + room * inward;
                particle.velocity[axis] = (parting < 0.0 ? rebound : parting) * inward;
            }
        }
        if (has_bits(system.traits, TRAIT_FLAKES) && below.y > 0.0) {
            lay_flat(particle, vec3(0.0, 1.0, 0.0));
        }
    }
}

// Leaves the particle as it may be stored.
void grow_older(inout Particle particle, float span) {
    particle.velocity = snapped3(particle.velocity, TINY);
    particle.life = particle.life > span * LAST_MOMENT ? particle.life - span : 0.0;
}

// Twice its kinetic energy, and its squared speed; zeros for a free slot.
vec2 particle_motion(Particle particle) {
    float squared = is_alive(particle.life) ? dot3(particle.velocity, particle.velocity) : 0.0;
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
